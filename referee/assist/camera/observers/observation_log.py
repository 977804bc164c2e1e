"""The observations of one hand, each with the arms and camera gaps that came before it."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from card_vision.video.snapshot import angle_between
from referee.assist.camera.observations import LaidCardsObservation, Observation, PileObservation

_SAME_ARM_DEGREES = 15
_MAX_OBSERVATIONS = 400  # No real hand has this many, so someone is just playing with the cards.


class ObservationLog:
    def __init__(self, ids: Iterator[int], startup_until: float) -> None:
        self._ids, self._startup_until = ids, startup_until
        self.observations: dict[int, Observation] = {}
        self.joined_late = False
        """The hand was under way when the camera started."""
        self._arm_bearings: list[float] = []
        self.unwatched_seconds = 0.0

    def chronological(self) -> list[Observation]:
        return sorted(self.observations.values(), key=lambda each: (each.timestamp, each.id))

    def laid(self) -> list[LaidCardsObservation]:
        return [each for each in self.observations.values() if isinstance(each, LaidCardsObservation)]

    def discards(self) -> list[PileObservation]:
        """Returns the observations of a whole new card on the pile."""
        on_pile = (each for each in self.observations.values() if isinstance(each, PileObservation))
        return [each for each in on_pile if each.face.fresh and each.whole]

    def predates_camera(self, since: float) -> bool:
        return since <= self._startup_until

    def record_arm(self, bearing: float) -> None:
        if all(abs(angle_between(bearing, other)) > _SAME_ARM_DEGREES for other in self._arm_bearings):
            self._arm_bearings.append(bearing)

    def reset_turn_context(self) -> None:
        self._arm_bearings, self.unwatched_seconds = [], 0.0

    def add(self, observation: Observation) -> int:
        """Adds the observation, unless the log is full, and returns its new id."""
        observation_id = next(self._ids)
        if len(self.observations) < _MAX_OBSERVATIONS:
            self.observations[observation_id] = replace(
                observation,
                id=observation_id,
                predates_camera=self.predates_camera(observation.timestamp),
                arm_bearings=tuple(self._arm_bearings),
                unwatched_seconds=self.unwatched_seconds,
            )
        return observation_id

    def revise(self, observation_id: int, **changes: Any) -> None:
        if observation_id in self.observations:
            self.observations[observation_id] = replace(self.observations[observation_id], **changes)
