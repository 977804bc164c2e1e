"""Decides who won a hand, and how many points (wins) it is worth."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.rules.model.base_types import Ending, ShownHand
from referee.rules.model.cards import JOKER, MAX_TOTAL, Cards
from referee.rules.model.house_rules import HouseRules, is_house_rule
from referee.rules.model.results import ReasonCode, Result
from referee.rules.model.state import clockwise, total_of

POINTS_SETTING: dict[Ending, str] = {
    "opening_tonk": "opening_points",
    "tonk_out": "tonk_out_points",
    "caught": "catch_points",
}
"""The setting that says how many wins each ending is worth. A redeal is worth 0, and any other ending 1."""


def points_for(ending: Ending, rules: HouseRules) -> int:
    if ending in POINTS_SETTING:
        return int(getattr(rules, POINTS_SETTING[ending]))
    return 0 if ending == "redeal" else 1


def make_result(
    ending: Ending, winners: Sequence[int], rule: ReasonCode, rules: HouseRules, settings: Sequence[str] = ()
) -> Result:
    """Builds a result with its points. `settings` names the `HouseRules` fields that decided it."""
    if ending in POINTS_SETTING:
        settings = [*settings, POINTS_SETTING[ending]]
    house = tuple(name for name in settings if is_house_rule(rules, name))
    return Result(ending, tuple(sorted(winners)), points_for(ending, rules), rule, house=house)


def is_opening_tonk(cards: Cards, rules: HouseRules) -> bool:
    return len(cards) == rules.hand_size and rules.total(cards) in rules.opening_totals


def judge_opening_tonks(
    claims: Sequence[Cards | None], order: Sequence[int], dealer: int, rules: HouseRules
) -> Result:
    """Decides between opening tonk claims, indexed by player. Invalid claims are ignored."""
    valid = [player for player in clockwise(order, dealer) if is_opening_tonk(claims[player] or (), rules)]
    tied = tuple(valid) if len(valid) > 1 else ()
    winners = [] if tied and rules.opening_tie == "redeal" else valid[:1]
    ending: Ending = "opening_tonk" if winners else "redeal"
    result = make_result(ending, winners, "opening_total", rules, ["opening_totals"])
    result = _note_jokers(result, claims)
    joker_value = rules.joker_value if "joker_value" in result.house else 0
    return replace(result, tied=tied, shown=tuple(claims), joker_value=joker_value)


def judge_showdown(
    hands: Sequence[ShownHand | None],
    dropper: int | None,
    order: Sequence[int],
    dealer: int,
    rules: HouseRules,
) -> Result:
    """Compares hands, indexed by player, after a drop or (with no dropper) when the stock runs out."""
    totals = {player: total_of(hand, rules) for player, hand in enumerate(hands) if hand is not None}
    start = dealer if dropper is None else dropper
    opponents = [player for player in clockwise(order, start) if player != dropper]
    lowest = min(totals[player] for player in opponents)
    best = tuple(player for player in opponents if totals[player] == lowest)
    if dropper is None:
        result = _break_tie(best, "stock_out", "lowest_at_stock_out", rules)
    elif totals[dropper] <= lowest and totals[dropper] > (rules.drop_limit or MAX_TOTAL):
        result = _break_tie(best, "caught", "over_drop_limit", rules, "drop_limit")
        result = replace(result, limit=rules.drop_limit)
    elif totals[dropper] < lowest:
        result = make_result("drop", [dropper], "dropper_lowest", rules)
    elif totals[dropper] > lowest:
        result = _break_tie(best, "caught", "opponent_lower", rules)
    elif rules.drop_tie == "dropper":
        result = make_result("drop", [dropper], "tie_goes_to_dropper", rules, ["drop_tie"])
    else:
        result = _break_tie(best, "caught", "tie_is_caught", rules)
    as_low = (player for player in opponents if dropper is not None and totals[player] <= totals[dropper])
    return replace(
        _note_jokers(result, hands),
        dropper=dropper,
        also_lower=tuple(sorted(set(as_low) - set(result.winners))) if result.ending == "caught" else (),
        totals=tuple(map(totals.get, range(len(hands)))),
        shown=tuple(hand if isinstance(hand, tuple) else None for hand in hands),
    )


def _note_jokers(result: Result, hands: Sequence[ShownHand | None]) -> Result:
    """Adds the joker's value to the result's house rules, if a joker was counted."""
    has_joker = any(isinstance(hand, tuple) and JOKER in hand for hand in hands)
    return replace(result, house=(*result.house, "joker_value")) if has_joker else result


def _break_tie(
    best: tuple[int, ...], ending: Ending, rule: ReasonCode, rules: HouseRules, *settings: str
) -> Result:
    if len(best) == 1:
        return make_result(ending, best, rule, rules, settings)
    winners = {"share": best, "first": best[:1], "redeal": ()}[rules.tied_winners]
    result = make_result(ending if winners else "redeal", winners, rule, rules, [*settings, "tied_winners"])
    return replace(result, tied=best)
