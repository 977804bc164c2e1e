"""Who sits where, as learnt from where arms come from."""

import math
from collections.abc import Mapping, Sequence

from msgspec import Struct

from card_vision.video.snapshot import angle_between

_ONE_PLAYERS_ARMS, _SIDEWAYS = 16.0, 23.0
"""How far they stray, in degrees."""
_ROUND_THE_TABLE = 50.0
_SOMEONE_ELSE = 0.025
"""How often a card is put down from another side than its player's."""
_REMEMBERED = 6


class SeatModel(Struct, frozen=True):
    order: tuple[int, ...]
    bearings: Mapping[int, tuple[float, ...]] = {}

    def with_arm(self, player: int, bearing: float | None) -> "SeatModel":
        if bearing is None:
            return self
        own = (*self.bearings.get(player, ()), bearing)[-_REMEMBERED:]
        return SeatModel(self.order, {**self.bearings, player: own})

    def cost(self, player: int, bearing: float | None, sideways: bool = False) -> float:
        """Of an arm from there being this player's. One that reaches `sideways` strays further."""
        if bearing is None:
            return 0.0
        own = self.bearings.get(player, ())
        likeness = _likeness(own, bearing, _SIDEWAYS if sideways else _ONE_PLAYERS_ARMS) if own else 0.0
        if len(own) < 2:
            likeness = max(likeness, self._by_the_others(player, bearing) * (0.15 if own else 1))
        return -math.log(_SOMEONE_ELSE + (1 - _SOMEONE_ELSE) * likeness)

    def _by_the_others(self, player: int, bearing: float) -> float:
        """Players sit clockwise, about evenly, and never in each other's place."""
        others = {each: seen for each, seen in self.bearings.items() if each != player}
        if not others:
            return 1.0
        step = 360 / len(self.order)
        expected = [
            seen[-1] + step * (self.order.index(player) - self.order.index(each))
            for each, seen in others.items()
        ]
        taken = max(_likeness(seen, bearing) for seen in others.values())
        return (0.15 + 0.85 * _likeness(expected, bearing, _ROUND_THE_TABLE)) * (1 - 0.9 * taken)


def _likeness(seen: Sequence[float], bearing: float, spread: float = _ONE_PLAYERS_ARMS) -> float:
    each = [math.exp(-0.5 * (angle_between(one, bearing) / spread) ** 2) for one in seen]
    mean = sum(each) / len(each)
    return min(1.0, 1.2 * mean) if len(seen) < 3 else min(1.0, 1.5 * mean**1.5)
