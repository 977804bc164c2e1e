"""The indices on the table, and those that were there and may be uncovered again."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from card_vision.indices import Array
from card_vision.sightings import Sighting
from card_vision.tracking.corners import Corner, State, belief_in

_GLIMPSED = 0.25
_REMEMBERED = 80
_SETTLED_AFTER = 1.5
"""A card that drifts sooner had only paused in somebody's hand."""


class Ledger:
    def __init__(self, marks: Iterator[int]) -> None:
        self.corners: list[Corner] = []
        self._gone: deque[Corner] = deque(maxlen=_REMEMBERED)
        self._marks = marks

    def check(self, picture: Array, at: float, is_disturbed: Callable[[Corner], bool]) -> list[Corner]:
        """Looks whether each is still there. Gives those that drifted before they had settled."""
        drifted = []
        for corner in list(self.corners):
            if corner.lying and corner.hidden_at is None and not is_disturbed(corner):
                continue
            state = corner.state_in(picture)
            if state is State.THERE:
                corner.hidden_at = None
            elif not corner.lying:
                self.corners.remove(corner)
                drifted += [corner] * (state is State.DRIFTED)
            elif state is State.DRIFTED and at - corner.since < _SETTLED_AFTER:
                self.forget(corner)
                drifted.append(corner)
            elif corner.hidden_at is None:
                corner.hidden_at = at
        return drifted

    def is_settled(self, pose: Array) -> bool:
        """Whether an index here has been read well enough already."""
        return any(each.hidden_at is None and each.lies_at(pose) and each.is_plain for each in self.corners)

    def take(self, sightings: Iterable[Sighting], picture: Array) -> list[Corner]:
        """Adds a look's sightings. Gives the corners that are new, or newly uncovered."""
        arrived = []
        for seen in sorted(sightings, key=belief_in, reverse=True):
            showing = [each for each in self.corners if each.hidden_at is None]
            if same := next((each for each in showing if each.lies_at(seen.pose)), None):
                if _is_another_card(same, seen):
                    self.forget(same)
                else:
                    same.add(seen)
                    continue
            elif belief_in(seen) < _GLIMPSED or any(_overlap(each, seen) for each in showing):
                continue
            corner = self._earlier(seen) or Corner(next(self._marks), seen.pose)
            if corner not in self.corners:
                self.corners.append(corner)
                arrived.append(corner)
            corner.add(seen)
            corner.pin(picture)
        return arrived

    def forget(self, corner: Corner) -> None:
        self.corners.remove(corner)
        if corner.lying:
            corner.lying = False
            self._gone.append(corner)

    def move(self, knock: Array) -> None:
        for corner in (*self.corners, *self._gone):
            corner.move(knock)

    def _earlier(self, seen: Sighting) -> Corner | None:
        hidden = [each for each in self.corners if each.hidden_at is not None]
        known = [each for each in (*hidden, *reversed(self._gone)) if each.could_be(seen)]
        found = max(known, key=lambda each: float(each.chances @ seen.chances), default=None)
        if found and found in self._gone:
            self._gone.remove(found)
        return found


def _is_another_card(corner: Corner, seen: Sighting) -> bool:
    """On a tidy pile an 8 can land on a 3, and look almost the same."""
    clear = min(belief_in(seen), seen.whole, seen.clarity, corner.chances.max()) > 0.9
    return bool(clear and corner.chances @ seen.chances < 0.02)


def _overlap(corner: Corner, seen: Sighting) -> bool:
    small, large = sorted((corner.unit, seen.unit))
    apart = float(abs(complex(*(corner.centre - seen.centre))))
    return corner.belief > belief_in(seen) and apart < large * (0.45 if large < 1.3 * small else 0.8)
