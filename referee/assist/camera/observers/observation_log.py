"""The clues of one hand, and what was going on around them."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from card_vision.video.snapshot import angle_between
from referee.assist.camera.observations import Observation

_ONE_ARM = 15
MAX_CLUES = 400
"""No hand leaves so many. Beyond them, the cards are being played with."""


class ObservationLog:
    def __init__(self, ids: Iterator[int], found_until: float) -> None:
        self._ids, self._found_until = ids, found_until
        self.clues: dict[int, Observation] = {}
        self.joined_late = False
        """The hand was under way when the camera started."""
        self._visitors: list[float] = []
        self._unwatched = 0.0

    def in_order(self) -> list[Observation]:
        return sorted(self.clues.values(), key=lambda clue: (clue.at, clue.id))

    def was_found(self, since: float) -> bool:
        return since <= self._found_until

    def visited_from(self, bearing: float) -> None:
        if all(abs(angle_between(bearing, other)) > _ONE_ARM for other in self._visitors):
            self._visitors.append(bearing)

    def unwatched_for(self, seconds: float) -> None:
        self._unwatched += seconds

    def turn_may_have_ended(self) -> None:
        self._visitors, self._unwatched = [], 0.0

    def write(self, clue: Observation) -> int:
        """Gives the clue its id."""
        number, found = next(self._ids), self.was_found(clue.at)
        if len(self.clues) < MAX_CLUES:
            around = {"visitors": tuple(self._visitors), "unwatched": self._unwatched}
            self.clues[number] = replace(clue, id=number, found=found, **around)
        return number

    def revise(self, number: int, **changes: Any) -> None:
        if number in self.clues:
            self.clues[number] = replace(self.clues[number], **changes)
