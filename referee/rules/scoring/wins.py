"""Computes the points (wins) that a hand is worth."""

from collections.abc import Sequence

from referee.rules.model.base_types import Ending
from referee.rules.model.house_rules import HouseRules, is_house_rule
from referee.rules.model.results import Result, Rule

POINTS_SETTING: dict[Ending, str] = {
    "opening_tonk": "opening_points",
    "tonk_out": "tonk_out_points",
    "caught": "catch_points",
}


def points_for(ending: Ending, rules: HouseRules) -> int:
    if ending in POINTS_SETTING:
        return int(getattr(rules, POINTS_SETTING[ending]))
    return 0 if ending == "redeal" else 1


def make_result(
    ending: Ending, winners: Sequence[int], rule: Rule, rules: HouseRules, settings: Sequence[str] = ()
) -> Result:
    """Builds a result with its points. `settings` names the `HouseRules` fields that decided it."""
    if ending in POINTS_SETTING:
        settings = [*settings, POINTS_SETTING[ending]]
    house = tuple(name for name in settings if is_house_rule(rules, name))
    return Result(ending, tuple(sorted(winners)), points_for(ending, rules), rule, house=house)


def wins_for(player: int, result: Result) -> int:
    return result.points if player in result.winners else 0


def add_points(scores: Sequence[int], result: Result, sign: int = 1) -> tuple[int, ...]:
    return tuple(score + sign * wins_for(player, result) for player, score in enumerate(scores))
