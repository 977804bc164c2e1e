"""The tracker's steps in order: steady the frame, see what moved, read what came to rest, gather cards."""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from card_vision.indices import CARDS, Array
from card_vision.networks import Networks
from card_vision.tracking import aiming
from card_vision.tracking.arms import Arms
from card_vision.tracking.changes import Changes, Region
from card_vision.tracking.corners import Corner
from card_vision.tracking.gathering import BELIEVED, GatheredCard, gather
from card_vision.tracking.holding import Holding
from card_vision.tracking.ledger import Ledger
from card_vision.tracking.looking import Look, look
from card_vision.tracking.shapes import CardShape, are_opposite
from card_vision.tracking.steadying import Steadier
from card_vision.tracking.thumbnails import cell_at, grown
from card_vision.tracking.views import Aim, Arm, LyingCard, Point, View, bearing

_USUAL_UNIT = 0.01
"""Of the picture's long side, until a card has been read."""
_SCALES, _SCALES_WHILE_SEARCHING = (1.0, 0.75, 1.25), (1.0, 0.55, 2.0)
"""Each look at a region expects indices of another size."""
_ARM_AT_REST, _LONGEST_HIDDEN = 2.0, 8.0
_TOO_STILL_FOR_A_HAND = 6.0
_TO_THE_SHOULDER = 0.2
"""From the picture's edge, as a share of its long side."""
_BROUGHT_WITHIN = 2.5
_MOST_CHANCES, _LEAST_CHANCE = 6, 0.001


class Watch:
    """All that is known while the picture keeps its size."""

    def __init__(self, picture: Array, at: float, networks: Networks, marks: Iterator[int]) -> None:
        self._networks, self._steadier = networks, Steadier()
        self._ledger, self._shape = Ledger(marks), CardShape()
        self._units: deque[float] = deque(maxlen=30)
        self._reaches: deque[tuple[float, Arm]] = deque(maxlen=60)
        self._to_table = np.eye(3) / max(picture.shape)
        self._middle = self._on_table(np.array(picture.shape[1::-1]) / 2)
        self.frame = self._steadier.steady(picture, at)
        self.changes, self._arms = Changes(self.frame.small, at), Arms(self.frame.small)
        self._covered = self._arms.cover
        self._holding = Holding(self.changes.moving.shape)
        self._faces, self._played_on = np.zeros_like(self.changes.moving), np.zeros_like(self.changes.moving)

    def see(self, picture: Array, at: float) -> None:
        self.frame = frame = self._steadier.steady(picture, at)
        if frame.knock is not None:
            self._ledger.move(frame.knock)
            self._to_table = self._to_table @ np.linalg.inv(np.vstack([frame.knock, (0, 0, 1)]))
            in_thumbnail = frame.knock * (1, 1, frame.small.shape[1] / picture.shape[1])
            self.changes.move(in_thumbnail, frame.small)
            self._arms.move(in_thumbnail, frame.small)
        self.changes.see(frame.small, at)
        stirred = grown(self.changes.moving, 1) | (frame.knock is not None)
        drifted = self._ledger.check(frame.picture, at, lambda corner: stirred[self._cell(corner.centre)])
        self._holding.swayed([self._cell(corner.centre) for corner in drifted], at)

    def view(self, at: float) -> View:
        arms = self._see_arms(at)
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
        aim = aiming.advice(self.frame.picture, cards, self._shape, self._faces)
        waiting = [corner for corner in self._ledger.corners if not corner.lying and corner.belief > BELIEVED]
        if any(corner.runs_off and at - corner.since > _TOO_STILL_FOR_A_HAND for corner in waiting):
            aim = Aim.CUT_OFF if aim in (None, Aim.NO_CARDS) else aim
        settling = any(not corner.runs_off for corner in waiting) or self.changes.is_unread(at)
        lying = tuple(map(self._as_lying, cards))
        return View(at, lying, arms, self._middle, self._shape.squash, aim, settling)

    def _see_arms(self, at: float) -> tuple[Arm, ...]:
        self._arms.see(self.frame.small, at - self.changes.moved_at, at)
        size = self.frame.picture.shape[1::-1]
        arms = tuple(self._as_arm(entry * size, tip * size) for entry, tip in self._arms.reaching)
        self._reaches.extend((at, arm) for arm in arms)
        return arms

    def _as_arm(self, entry: Array, tip: Array) -> Arm:
        """One player's arm crosses the edge in many places, but points back to one shoulder."""
        back = (entry - tip) / (np.hypot(*entry - tip) + 1) * _TO_THE_SHOULDER * max(self.frame.picture.shape)
        return Arm(bearing(self._on_table(entry + back), self._middle), self._on_table(tip))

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
        row, column = self._cell(corner.centre)
        corner.since = self.changes.moved_at[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].max()
        place = self._on_table(right if corner.mirrored else left)
        size = self._shape.size(corner.pose) / max(self.frame.picture.shape)
        # The latest arm to end near the card, unless an earlier one ended much nearer.
        reaches = [
            (apart + 0.6 * abs(corner.since - when), arm.bearing)
            for when, arm in self._reaches
            if (apart := float(np.hypot(*np.subtract(arm.tip, place))) / size) < 1.3
            and -0.1 < corner.since - when < _BROUGHT_WITHIN
        ]
        corner.brought_from = min(reaches)[1] if reaches else None

    def _has_come_to_lie(self, corner: Corner, at: float) -> bool:
        cell, middle = self._cell(corner.centre), self._shape.middle(corner.pose, corner.mirrored)
        from_edge = aiming.from_edge(middle, self.frame.picture) / self._shape.size(corner.pose)
        in_an_arm = bool(self._covered[cell])
        needed = self._holding.stillness_needed(cell, at, in_an_arm=in_an_arm, from_edge=from_edge)
        corner.runs_off = math.isinf(needed)
        return at - corner.since >= needed

    def _not_worth_reading(self, at: float) -> Array:
        """A fan, and an arm, except where cards have lain: one may be put there and snatched up."""
        arms = self._covered & ~self._played_on
        return np.asarray(arms | self._holding.not_worth_reading(self.changes.moved_at, at))

    def _measure(self, corner: Corner) -> None:
        if corner.belief < BELIEVED or not corner.whole > 0.5:
            return
        self._units.append(corner.unit)
        row, column = self._cell(corner.centre)
        self._played_on[max(row - 3, 0) : row + 4, max(column - 3, 0) : column + 4] = True
        for other in self._ledger.corners:
            if other.lying and other.chances @ corner.chances > 0.8 and are_opposite(corner.pose, other.pose):
                self._shape.learn(corner.pose, other.pose)

    def _as_lying(self, card: GatheredCard) -> LyingCard:
        chances = card.chances
        likeliest = np.argsort(-chances)[:_MOST_CHANCES]
        first = min(card.own_corners, key=lambda corner: (corner.hidden_at is not None, corner.since))
        bearings = (corner.brought_from for corner in (first, *card.corners))
        return LyingCard(
            marks=frozenset(corner.mark for corner in card.own_corners),
            chances=tuple(
                (CARDS[at], round(float(chances[at]), 3)) for at in likeliest if chances[at] > _LEAST_CHANCE
            ),
            belief=round(card.belief, 2),
            place=self._on_table(card.middle),
            size=card.size / max(self.frame.picture.shape),
            since=float(first.since),
            whole=card.whole,
            hidden=not card.showing,
            brought_from=next((each for each in bearings if each is not None), None),
            has_company=any(
                not (other.lying or other.runs_off)
                and other.belief > BELIEVED
                and self._shape.apart(other.centre, card.middle) < card.size
                for other in self._ledger.corners
            ),
        )

    def _cell(self, point: Array) -> tuple[int, int]:
        return cell_at(self._faces, point, self.frame.picture)

    def _on_table(self, point: Array) -> Point:
        x, y, _ = self._to_table @ (point[0], point[1], 1)
        return float(x), float(y)
