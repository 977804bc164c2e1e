"""Learns where each player sits from the bearings of their arms."""

import math
from collections.abc import Mapping, Sequence

from msgspec import Struct

from card_vision.video.snapshot import angle_between

_ARM_SIGMA_DEGREES = 16.0
_SIDEWAYS_SIGMA_DEGREES = 23.0
_SEATING_SIGMA_DEGREES = 50.0
_OUTLIER_PROBABILITY = 0.025  # That a card is put down from a side other than its player's.
_MAX_BEARINGS = 6


class SeatModel(Struct, frozen=True):
    order: tuple[int, ...]
    bearings: Mapping[int, tuple[float, ...]] = {}

    def with_arm(self, player: int, bearing: float | None) -> "SeatModel":
        if bearing is None:
            return self
        own = (*self.bearings.get(player, ()), bearing)[-_MAX_BEARINGS:]
        return SeatModel(self.order, {**self.bearings, player: own})

    def cost(self, player: int, bearing: float | None, sideways: bool = False) -> float:
        """Returns the cost of this arm being the player's. An arm that reaches `sideways` varies more."""
        if bearing is None:
            return 0.0
        own = self.bearings.get(player, ())
        sigma = _SIDEWAYS_SIGMA_DEGREES if sideways else _ARM_SIGMA_DEGREES
        likelihood = _likelihood(own, bearing, sigma) if own else 0.0
        if len(own) < 2:
            likelihood = max(likelihood, self._prior(player, bearing) * (0.15 if own else 1))
        return -math.log(_OUTLIER_PROBABILITY + (1 - _OUTLIER_PROBABILITY) * likelihood)

    def _prior(self, player: int, bearing: float) -> float:
        """Estimates from the other seats: players sit clockwise, about evenly, and never in one place."""
        others = {each: seen for each, seen in self.bearings.items() if each != player}
        if not others:
            return 1.0
        step = 360 / len(self.order)
        expected = [
            seen[-1] + step * (self.order.index(player) - self.order.index(each))
            for each, seen in others.items()
        ]
        taken = max(_likelihood(seen, bearing) for seen in others.values())
        return (0.15 + 0.85 * _likelihood(expected, bearing, _SEATING_SIGMA_DEGREES)) * (1 - 0.9 * taken)


def _likelihood(seen: Sequence[float], bearing: float, sigma: float = _ARM_SIGMA_DEGREES) -> float:
    each = [math.exp(-0.5 * (angle_between(one, bearing) / sigma) ** 2) for one in seen]
    mean = sum(each) / len(each)
    return min(1.0, 1.2 * mean) if len(seen) < 3 else min(1.0, 1.5 * mean**1.5)
