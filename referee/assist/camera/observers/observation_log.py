"""The observations of one hand, each with the arms and camera gaps since the discard before it."""

import math
from collections import deque
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from card_vision.video.snapshot import angle_between
from referee.assist.camera.observations import LaidCardsObservation, Observation, PileObservation
from referee.assist.camera.observers.config import CARDS, HANDS


class ObservationLog:
    def __init__(self, ids: Iterator[int], unseen_until: float) -> None:
        self._ids, self._unseen_until = ids, unseen_until
        self.observations: dict[int, Observation] = {}
        self.joined_late = False
        """The hand was under way when the camera started."""
        self._arms: deque[tuple[float, float]] = deque(maxlen=HANDS.max_observations)
        """The time and bearing of each arm at the stock or the pile."""
        self._gaps: deque[tuple[float, float]] = deque(maxlen=HANDS.max_observations)
        self._turn_ends: deque[float] = deque(maxlen=HANDS.max_observations)

    def chronological(self) -> list[Observation]:
        return sorted(self.observations.values(), key=lambda each: (each.timestamp, each.id))

    def laid(self) -> list[LaidCardsObservation]:
        return [each for each in self.observations.values() if isinstance(each, LaidCardsObservation)]

    def discards(self) -> list[PileObservation]:
        """Returns the observations of a whole new card on the pile."""
        on_pile = (each for each in self.observations.values() if isinstance(each, PileObservation))
        return [each for each in on_pile if each.face.fresh and each.whole]

    def predates_camera(self, since: float) -> bool:
        return since <= self._unseen_until

    def record_arm(self, at: float, bearing: float) -> None:
        self._arms.append((at, bearing))

    def record_gap(self, start: float, end: float) -> None:
        """Records a time in which the camera saw nothing."""
        self._gaps.append((start, end))

    def record_turn_end(self, at: float) -> None:
        self._turn_ends.append(at)

    def add(self, observation: Observation) -> int:
        """Adds the observation, unless the log is full, and returns its new id.

        It goes by the observation's own time, since a card may be read long after it was put down.
        """
        observation_id, at = next(self._ids), observation.timestamp
        # Whatever is found at the end of a gap has the same time, so it all counts as one turn's.
        earlier = (end for end in self._turn_ends if end < at - HANDS.together_seconds)
        start = max(earlier, default=-math.inf) + HANDS.withdraw_seconds
        if len(self.observations) < HANDS.max_observations:
            self.observations[observation_id] = replace(
                observation,
                id=observation_id,
                predates_camera=self.predates_camera(at),
                arm_bearings=self._bearings_between(start, at + HANDS.withdraw_seconds),
                unwatched_seconds=sum(
                    max(0.0, min(end, at) - max(began, start)) for began, end in self._gaps
                ),
            )
        return observation_id

    def revise(self, observation_id: int, **changes: Any) -> None:
        if observation_id in self.observations:
            self.observations[observation_id] = replace(self.observations[observation_id], **changes)

    def _bearings_between(self, start: float, end: float) -> tuple[float, ...]:
        found: list[float] = []
        for at, bearing in self._arms:
            if start < at <= end and all(
                abs(angle_between(bearing, b)) > CARDS.same_arm_degrees for b in found
            ):
                found.append(bearing)
        return tuple(found)
