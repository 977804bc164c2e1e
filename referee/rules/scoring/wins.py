"""What a hand is worth, and the tally that the hands add up to."""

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


def scored(
    ending: Ending, winners: Sequence[int], rule: Rule, rules: HouseRules, rests_on: Sequence[str] = ()
) -> Result:
    """A result with its points. `rests_on` names the settings that decided it."""
    if ending in POINTS_SETTING:
        rests_on = [*rests_on, POINTS_SETTING[ending]]
    house = tuple(name for name in rests_on if is_house_rule(rules, name))
    return Result(ending, tuple(sorted(winners)), points_for(ending, rules), rule, house=house)


def wins_for(player: int, result: Result) -> int:
    return result.points * (player in result.winners)


def credited(tally: Sequence[int], result: Result, sign: int = 1) -> tuple[int, ...]:
    return tuple(had + sign * wins_for(player, result) for player, had in enumerate(tally))
