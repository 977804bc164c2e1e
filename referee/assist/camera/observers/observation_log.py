"""The observations of one hand, each with the arms and camera gaps that came before it."""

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
        self._arm_bearings: list[float] = []
        self._unwatched_seconds = 0.0
        self._last_gap = 0.0, 0.0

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

    def record_arm(self, bearing: float) -> None:
        if all(abs(angle_between(bearing, other)) > CARDS.same_arm_degrees for other in self._arm_bearings):
            self._arm_bearings.append(bearing)

    def record_gap(self, start: float, end: float) -> None:
        """Records a time in which the camera saw nothing."""
        self._unwatched_seconds += end - start
        self._last_gap = start, end

    def reset_turn_context(self) -> None:
        self._arm_bearings, self._unwatched_seconds = [], 0.0

    def add(self, observation: Observation) -> int:
        """Adds the observation, unless the log is full, and returns its new id."""
        observation_id, (start, end) = next(self._ids), self._last_gap
        # Whatever came during a gap is found at once, and may be read after the discard that ends the turn.
        gap = end - start if start <= observation.timestamp <= end + HANDS.catch_up_seconds else 0.0
        if len(self.observations) < HANDS.max_observations:
            self.observations[observation_id] = replace(
                observation,
                id=observation_id,
                predates_camera=self.predates_camera(observation.timestamp),
                arm_bearings=tuple(self._arm_bearings),
                unwatched_seconds=max(self._unwatched_seconds, gap),
            )
        return observation_id

    def revise(self, observation_id: int, **changes: Any) -> None:
        if observation_id in self.observations:
            self.observations[observation_id] = replace(self.observations[observation_id], **changes)
