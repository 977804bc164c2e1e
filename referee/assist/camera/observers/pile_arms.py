"""Watches the arms at the stock and the pile, which show the turns even when no card can be read."""

import math
from typing import NamedTuple

from card_vision.video.snapshot import Point, TableSnapshot, angle_between
from referee.assist.camera.observers.config import CARDS, PILE
from referee.assist.camera.observers.observation_log import ObservationLog


class Touch(NamedTuple):
    """An arm at the pile."""

    at: float
    bearing: float
    distance: float


class PileArms:
    def __init__(self, log: ObservationLog) -> None:
        self._log = log
        self._latest: Touch | None = None
        self._left_at = -math.inf
        """When the arm before the latest one left the pile."""
        self.unexplained: Touch | None = None
        """The last touch, at its closest, if no card has been seen to come or go since."""

    def update(self, pile: Point, snapshot: TableSnapshot) -> Touch | None:
        """Returns an unexplained touch once there is another, or another player reaches in."""
        now, ended = snapshot.timestamp, None
        for arm in snapshot.arms:
            touch, last = Touch(now, arm.bearing, math.dist(arm.tip, pile)), self.unexplained
            if touch.distance >= PILE.stock_distance:
                continue
            self._log.record_arm(now, arm.bearing)
            if touch.distance < PILE.arm_distance:
                if self._latest and now - self._latest.at > PILE.same_card_seconds:
                    self._left_at = self._latest.at
                self._latest = touch
            is_same_reach = last is not None and now - last.at < PILE.same_card_seconds
            if (
                last
                and not is_same_reach
                and abs(angle_between(last.bearing, arm.bearing)) > CARDS.same_player_degrees
            ):
                ended, self.unexplained = last, None
            if touch.distance < (last.distance if last and is_same_reach else PILE.radius):
                ended = last if last and last.at <= self._left_at else ended
                self.unexplained = touch
        return ended

    def bearing_since(self, when: float) -> float | None:
        """Returns the bearing of the last arm that could have lifted a card, if it came that late."""
        return self._latest.bearing if self._latest and self._latest.at >= when else None

    def explain_until(self, when: float) -> None:
        if self.unexplained and self.unexplained.at <= when:
            self.unexplained = None
