"""The tracker's steps in order: steady the frame, see what moved, read what came to rest, gather cards."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from card_vision.indices import Array
from card_vision.networks import Networks
from card_vision.tracking import aiming
from card_vision.tracking.arms import Arms
from card_vision.tracking.changes import Changes, Region
from card_vision.tracking.corners import Corner
from card_vision.tracking.gathering import BELIEVED, GatheredCard, gather
from card_vision.tracking.holding import Holding
from card_vision.tracking.ledger import Ledger
from card_vision.tracking.looking import Look, look
from card_vision.tracking.placing import Placer
from card_vision.tracking.shapes import CardShape, are_opposite
from card_vision.tracking.steadying import Steadier
from card_vision.tracking.thumbnails import cell_at, cells_around, grown, knocked_cells
from card_vision.tracking.views import View

_USUAL_UNIT = 0.01
"""Of the picture's long side, until a card has been read."""
_SCALES, _SCALES_WHILE_SEARCHING = (1.0, 0.75, 1.25), (1.0, 0.55, 2.0)
"""Each look at a region expects indices of another size."""
_ARM_AT_REST, _LONGEST_HIDDEN = 2.0, 8.0
_TOGETHER = 0.5


class Watch:
    """All that is known while the picture keeps its size."""

    def __init__(self, picture: Array, at: float, networks: Networks, marks: Iterator[int]) -> None:
        self._networks, self._steadier = networks, Steadier()
        self._ledger, self._shape = Ledger(marks), CardShape()
        self._units: deque[float] = deque(maxlen=30)
        self._placer = Placer(picture)
        self.frame = self._steadier.steady(picture, at)
        self.changes, self._arms = Changes(self.frame.small, at), Arms(self.frame.small)
        self._covered = self._arms.cover
        self._holding = Holding(self.changes.moving.shape)
        self._faces, self._played_on = np.zeros_like(self.changes.moving), np.zeros_like(self.changes.moving)

    def see(self, picture: Array, at: float) -> None:
        self.frame = frame = self._steadier.steady(picture, at)
        if frame.knock is not None:
            self._move(frame.knock)
        self.changes.see(frame.small, at)
        stirred = grown(self.changes.moving, 1) | (frame.knock is not None)
        drifted = self._ledger.check(frame.picture, at, lambda corner: stirred[self._cell(corner.centre)])
        self._holding.swayed([self._cell(corner.centre) for corner in drifted], at)

    def view(self, at: float) -> View:
        self._arms.see(self.frame.small, at - self.changes.moved_at, at)
        arms = self._placer.arms(self._arms.reaching, at)
        # What stays quite still is no arm, though it looked like one: the light or the camera has moved.
        self._covered = self._arms.cover & (self.changes.moved_at > at - _ARM_AT_REST)
        for corner in list(self._ledger.corners):
            if corner.hidden_at is not None and at - corner.hidden_at > _LONGEST_HIDDEN:
                self._ledger.forget(corner)
            elif corner.hidden_at is not None and not self._covered[cell := self._cell(corner.centre)]:
                self.changes.ask_for(cell, at)
        for region in self.changes.regions(at, self._not_worth_reading(at)):
            self._read(region, at)
        self._holding.see_faces(self._faces)
        for corner in self._ledger.corners:
            if not corner.lying and self._has_come_to_lie(corner, at):
                corner.lying = True
                self._measure(corner)
        cards = gather([corner for corner in self._ledger.corners if corner.lying], self._shape)
        aim = aiming.advice(self.frame.picture, cards, self._shape, self._faces, at)
        lying = tuple(self._placer.lying(card, self._has_company(card)) for card in cards)
        return View(at, lying, arms, self._placer.middle, self._shape.squash, aim, not self.is_idle(at))

    @property
    def fans(self) -> Array:
        """The cells in which cards are held, face up or not."""
        return np.asarray(self._holding.fans | grown(self._arms.lingering, 2))

    def is_idle(self, at: float) -> bool:
        """Whether all that there is to read has been read, and all that lies is in plain view."""
        corners = (each for each in self._ledger.corners if each.belief > BELIEVED and not each.runs_off)
        is_settled = all(corner.lying and corner.hidden_at is None for corner in corners)
        return is_settled and not self.changes.is_unread(at, self.fans)

    def _move(self, knock: Array) -> None:
        small = self.frame.small
        self._ledger.move(knock)
        self._placer.move(knock)
        in_thumbnail = knock * (1, 1, small.shape[1] / self.frame.picture.shape[1])
        self.changes.move(in_thumbnail, small)
        self._arms.move(in_thumbnail, small)
        self._holding.move(in_thumbnail)
        self._faces, self._played_on = (
            knocked_cells(each, in_thumbnail) for each in (self._faces, self._played_on)
        )

    def _read(self, region: Region, at: float) -> None:
        cells = region.cells
        self._faces[cells] = False
        if (inked := cells & self.frame.inked).any():
            self._look(cells & grown(inked, 3), self._unit(region.look))
        bare = cells & ~self._covered
        for corner in list(self._ledger.corners):
            if corner.hidden_at is not None and bare[self._cell(corner.centre)]:
                self._ledger.forget(corner)
        self.changes.was_read(cells, (self._faces if self._units else bare & inked), region.look, at)

    def _look(self, cells: Array, unit: float) -> None:
        picture = self.frame.picture
        cell = np.array(picture.shape[1::-1]) / cells.shape[::-1]
        places = np.argwhere(cells)[:, ::-1] * cell
        (left, top), (right, bottom) = places.min(axis=0).astype(int), (places.max(axis=0) + cell).astype(int)

        def wanted(pose: Array) -> bool:
            return cells[self._cell(pose)] and not self._ledger.is_settled(pose)

        seen = look(picture, (left, top, right, bottom), unit, wanted, self._networks)
        for corner in self._ledger.take(seen.sightings, picture):
            self._welcome(corner, seen)
        self._faces[cells] = seen.on_face(places + cell / 2) > 0.6

    def _unit(self, look: int) -> float:
        if not self._units or not any(corner.lying for corner in self._ledger.corners):
            usual = np.median(self._units or _USUAL_UNIT * max(self.frame.picture.shape))
            return float(usual * _SCALES_WHILE_SEARCHING[look % 3])
        return float(np.median(self._units) * _SCALES[look % 3])

    def _welcome(self, corner: Corner, seen: Look) -> None:
        left, right = (self._shape.middle(corner.pose, mirrored) for mirrored in (False, True))
        usual, other = seen.on_face(np.array([left, right]))
        corner.mirrored = bool(other > 0.7 and usual < 0.3)
        corner.since = self.changes.still_since(self._cell(corner.centre))
        middle, size = right if corner.mirrored else left, self._shape.size(corner.pose)
        corner.brought_from = self._placer.brought_from(middle, size, corner.since)

    def _has_come_to_lie(self, corner: Corner, at: float) -> bool:
        cell, middle = self._cell(corner.centre), self._shape.middle(corner.pose, corner.mirrored)
        from_edge = aiming.from_edge(middle, self.frame.picture) / self._shape.size(corner.pose)
        in_an_arm = bool(self._covered[cell])
        needed = self._holding.stillness_needed(cell, at, in_an_arm=in_an_arm, from_edge=from_edge)
        corner.runs_off = self._holding.is_cut_off(cell, at, from_edge)
        return at - corner.since >= needed

    def _not_worth_reading(self, at: float) -> Array:
        """A fan, and an arm, except where cards have lain: one may be put there and snatched up."""
        arms = self._covered & ~self._played_on
        return np.asarray(arms | self._holding.not_worth_reading(self.changes.moved_at, at))

    def _measure(self, corner: Corner) -> None:
        if corner.belief < BELIEVED or corner.whole < 0.5 or corner.runs_off:
            return
        self._units.append(corner.unit)
        self._played_on[cells_around(self._cell(corner.centre), 3)] = True
        for other in self._ledger.corners:
            if other.lying and other.chances @ corner.chances > 0.8 and are_opposite(corner.pose, other.pose):
                self._shape.learn(corner.pose, other.pose)

    def _has_company(self, card: GatheredCard) -> bool:
        return any(
            (not other.runs_off or abs(other.since - card.first_corner.since) < _TOGETHER)
            and self._shape.apart(other.centre, card.middle) < card.size
            for other in self._ledger.corners
            if not other.lying and other.belief > BELIEVED
        )

    def _cell(self, point: Array) -> tuple[int, int]:
        return cell_at(self._faces, point, self.frame.picture)
