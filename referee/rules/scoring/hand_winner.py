"""Who won a hand, from the cards that were shown."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.rules.model.base_types import Ending, Shown
from referee.rules.model.cards import MAX_TOTAL, Cards, total
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.results import Result, Rule
from referee.rules.model.state import clockwise, total_of
from referee.rules.scoring.wins import scored


def is_opening_tonk(cards: Cards, rules: HouseRules) -> bool:
    return len(cards) == rules.hand_size and total(cards) in rules.opening_totals


def judge_claims(
    claims: Sequence[Cards | None], order: Sequence[int], dealer: int, rules: HouseRules
) -> Result:
    """Rules on claimed opening tonks, given by player. A claim that is no tonk counts for nothing."""
    good = tuple(
        player for player in clockwise(order, dealer) if is_opening_tonk(claims[player] or (), rules)
    )
    tied = good if len(good) > 1 else ()
    winners = () if tied and rules.opening_tie == "redeal" else good[:1]
    result = scored(
        "opening_tonk" if winners else "redeal", winners, "opening_total", rules, ["opening_totals"]
    )
    return replace(result, tied=tied, shown=tuple(claims))


def judge(
    hands: Sequence[Shown | None], dropper: int | None, order: Sequence[int], dealer: int, rules: HouseRules
) -> Result:
    """Compares hands, given by player, after a drop or, with no dropper, when the stock is out."""
    totals = {player: total_of(hand) for player, hand in enumerate(hands) if hand is not None}
    rivals = [
        player for player in clockwise(order, dealer if dropper is None else dropper) if player != dropper
    ]
    lowest = min(totals[player] for player in rivals)
    best = tuple(player for player in rivals if totals[player] == lowest)
    if dropper is None:
        result = _between(best, "stock_out", "lowest_at_stock_out", rules)
    elif totals[dropper] <= lowest and totals[dropper] > (rules.drop_limit or MAX_TOTAL):
        result = _between(best, "caught", "over_drop_limit", rules, "drop_limit")
        result = replace(result, limit=rules.drop_limit)
    elif totals[dropper] < lowest:
        result = scored("drop", [dropper], "dropper_lowest", rules)
    elif totals[dropper] > lowest:
        result = _between(best, "caught", "opponent_lower", rules)
    elif rules.drop_tie == "dropper":
        result = scored("drop", [dropper], "tie_goes_to_dropper", rules, ["drop_tie"])
    else:
        result = _between(best, "caught", "tie_is_caught", rules)
    as_low = (player for player in rivals if dropper is not None and totals[player] <= totals[dropper])
    return replace(
        result,
        dropper=dropper,
        also_lower=tuple(sorted(set(as_low) - set(result.winners))) if result.ending == "caught" else (),
        totals=tuple(map(totals.get, range(len(hands)))),
        shown=tuple(hand if isinstance(hand, tuple) else None for hand in hands),
    )


def _between(best: tuple[int, ...], ending: Ending, rule: Rule, rules: HouseRules, *rests_on: str) -> Result:
    if len(best) == 1:
        return scored(ending, best, rule, rules, rests_on)
    winners = {"share": best, "first": best[:1], "redeal": ()}[rules.tied_winners]
    return replace(
        scored(ending if winners else "redeal", winners, rule, rules, [*rests_on, "tied_winners"]), tied=best
    )
