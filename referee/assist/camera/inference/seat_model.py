"""Knows where each player sits: from where a user placed them, and from the bearings of their arms."""

import math
from collections.abc import Mapping, Sequence
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from card_vision.video.snapshot import angle_between
from referee.assist.camera.config import SEATS
from referee.rules.model.state import clockwise


class SeatModel(Struct, frozen=True):
    order: tuple[int, ...]
    bearings: Mapping[int, tuple[float, ...]] = {}
    """Of each player's latest arms."""
    placed: Mapping[int, float] = {}
    """Where a user said that each player sits. It has everyone or nobody."""

    @property
    def sees_arms(self) -> bool:
        return len(self.bearings) > 1

    def known(self) -> dict[int, float]:
        """Returns the bearing of each seat that was placed or learned."""
        learned = {
            player: _seat_of(seen[-1] + median(angle_between(seen[-1], each) for each in seen))
            for player, seen in self.bearings.items()
        }
        return dict(self.placed) or learned

    def for_order(self, order: tuple[int, ...]) -> "SeatModel":
        """Returns what still holds once the players are seated in this order."""
        if is_same_circle(self.order, order):
            return replace(self, order=order)
        placed = {player: self.placed[player] for player in order if player in self.placed}
        return SeatModel(order, placed=placed if is_same_circle(seating_order(placed), order) else {})

    def without_arms(self) -> "SeatModel":
        return replace(self, bearings={})

    def with_arm(self, player: int, bearing: float | None) -> "SeatModel":
        if bearing is None or (self.placed and self.nearest(_seat_of(bearing)) != player):
            return self
        own = (*self.bearings.get(player, ()), bearing)[-SEATS.max_bearings :]
        return replace(self, bearings={**self.bearings, player: own})

    def nearest(self, bearing: float) -> int:
        known = self.known()
        return min(known, key=lambda player: abs(angle_between(known[player], bearing)))

    def cost(self, player: int, bearing: float | None, sideways: bool = False) -> float:
        """Returns the cost of this arm being the player's. An arm that reaches `sideways` varies more."""
        if bearing is None:
            return 0.0
        own = self.bearings.get(player, ())
        sigma = SEATS.sideways_sigma_degrees if sideways else SEATS.arm_sigma_degrees
        likelihood = _likelihood(own, bearing, sigma) if own else 0.0
        if len(own) < 2:
            prior = self._prior(player, bearing)
            likelihood = max(likelihood, prior * (SEATS.first_arm_doubt if own and not self.placed else 1))
        return -math.log(SEATS.outlier_probability + (1 - SEATS.outlier_probability) * likelihood)

    def place_cost(self, player: int, place: float) -> float:
        """Returns the cost of cards at this bearing lying in front of the player."""
        return self.cost(player, place - SEATS.shoulder_degrees, sideways=True)

    def laying_cost(self, player: int, arm: float | None, place: float) -> float:
        """Returns the cost of this player laying down a spread or a hand at this bearing, with this arm."""
        costs = {each: self.place_cost(each, place) for each in self.order}
        weight = SEATS.place_weight if arm is not None else SEATS.lone_place_weight
        return self.cost(player, arm, sideways=True) + weight * (costs[player] - min(costs.values()))

    def _prior(self, player: int, bearing: float) -> float:
        """Without a placed seat, it goes by the others: players sit clockwise, about evenly, and apart."""
        if self.placed:
            return _likelihood([self.placed[player]], _seat_of(bearing), SEATS.placed_sigma_degrees)
        others = {each: seen for each, seen in self.bearings.items() if each != player}
        if not others:
            return 1.0
        step = 360 / len(self.order)
        expected = [
            seen[-1] + step * (self.order.index(player) - self.order.index(each))
            for each, seen in others.items()
        ]
        even = _likelihood(expected, bearing, SEATS.seating_sigma_degrees)
        taken = max(_likelihood(seen, bearing, SEATS.arm_sigma_degrees) for seen in others.values())
        uneven = SEATS.uneven_probability
        return (uneven + (1 - uneven) * even) * (1 - (1 - SEATS.shared_side_probability) * taken)


def seating_order(bearings: Mapping[int, float]) -> tuple[int, ...]:
    """Returns the players clockwise."""
    return tuple(sorted(bearings, key=lambda player: bearings[player] % 360))


def is_same_circle(one: Sequence[int], other: Sequence[int]) -> bool:
    return set(one) == set(other) and clockwise(one, after=one[0]) == clockwise(other, after=one[0])


def _seat_of(arm: float) -> float:
    return (arm + SEATS.shoulder_degrees) % 360


def _likelihood(seen: Sequence[float], bearing: float, sigma: float) -> float:
    """A kernel density, scaled to be 1 near the bearings. With three or more, one stray counts for little."""
    each = [math.exp(-0.5 * (angle_between(one, bearing) / sigma) ** 2) for one in seen]
    mean = sum(each) / len(each)
    return min(1.0, 1.2 * mean) if len(seen) < 3 else min(1.0, 1.5 * mean**1.5)
