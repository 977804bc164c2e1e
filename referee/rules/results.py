"""How a hand ended, and what it was worth."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from referee.rules.cards import Cards
from referee.rules.house import HouseRules, is_house_rule
from referee.rules.kinds import Count, Ending, Index

Rule = Literal[
    "dropper_lowest",
    "tie_goes_to_dropper",
    "opponent_lower",
    "tie_is_caught",
    "lowest_at_stock_out",
    "out_by_laying",
    "out_by_discard",
    "opening_total",
    "declared",
    "amended",
]
POINTS_SETTING: dict[Ending, str] = {
    "opening_tonk": "opening_points",
    "tonk_out": "tonk_out_points",
    "caught": "catch_points",
}


class Result(Struct, frozen=True, omit_defaults=True):
    """A ruling as it is stored. `rule` is its reason's code, and the other fields are its parameters."""

    ending: Ending
    winners: tuple[Index, ...]
    points: Count
    rule: Rule
    dropper: Index | None = None
    totals: tuple[Count | None, ...] | None = None
    shown: tuple[Cards | None, ...] = ()
    tied: tuple[Index, ...] = ()
    """Those who had an equal claim to win, if there were several."""
    declared: bool = False
    house: tuple[str, ...] = ()
    """The house decisions that it rests on: settings by name, or `stock_out_in_final_turn`."""

    @property
    def who_dropped(self) -> int | None:
        """A tallied drop names no dropper, but it was its winner."""
        return self.winners[0] if self.ending == "drop" and self.winners else self.dropper


def points_for(ending: Ending, rules: HouseRules) -> int:
    if ending in POINTS_SETTING:
        return int(getattr(rules, POINTS_SETTING[ending]))
    return 0 if ending == "redeal" else 1


def scored(
    ending: Ending, winners: Sequence[int], rule: Rule, rules: HouseRules, rests_on: Sequence[str] = ()
) -> Result:
    """A result with its points. `rests_on` names the settings that decided it."""
    if ending in POINTS_SETTING:
        rests_on = [*rests_on, POINTS_SETTING[ending]]
    house = tuple(name for name in rests_on if is_house_rule(rules, name))
    return Result(ending, tuple(sorted(winners)), points_for(ending, rules), rule, house=house)


def match_winner(points: Sequence[int], rules: HouseRules) -> int | None:
    best = max(points)
    return points.index(best) if best >= rules.target and points.count(best) == 1 else None
