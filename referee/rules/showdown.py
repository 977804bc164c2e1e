"""Showing hands, and ruling on who is lowest."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.rules import guards
from referee.rules.cards import HIGHEST_VALUE, LOWEST_VALUE, total
from referee.rules.draft import Draft
from referee.rules.facts import Revealed
from referee.rules.house import HouseRules
from referee.rules.kinds import Ending, Shown
from referee.rules.knowledge import could_hold
from referee.rules.moves import Reveal, StockOut
from referee.rules.refusals import AlreadyShown, ImpossibleTotal
from referee.rules.results import Result, Rule, scored
from referee.rules.state import Seat, clockwise, total_of
from referee.rules.words import count


def reveal(draft: Draft, move: Reveal) -> None:
    match = draft.match
    guards.seated(match, move.player)
    if not (match.hand and match.hand.dropper == move.player):
        guards.in_phase(match, "showdown")
    seat, name = draft.hand.seats[move.player], match.name(move.player)
    if seat.shown is not None:
        raise AlreadyShown(f"{name}'s hand is already in, with {total_of(seat.shown)}.", player=move.player)
    if move.cards:
        could_hold(match, move.player, move.cards, whole_hand=True)
    elif move.total not in (possible := possible_totals(seat)):
        raise ImpossibleTotal(
            f"{name} holds {count(seat.count, 'card')}, so the total is "
            f"from {possible[0]} to {possible[-1]}, not {move.total}.",
            player=move.player,
        )
    draft.record(Revealed(move.player, move.cards, move.total))
    rule_if_all_shown(draft)


def possible_totals(seat: Seat) -> range:
    known = total(seat.known)
    return range(known + seat.unseen * LOWEST_VALUE, known + seat.unseen * HIGHEST_VALUE + 1)


def rule_if_all_shown(draft: Draft) -> None:
    match, hand = draft.match, draft.hand
    if hand.turn is not None or any(seat.shown is None for seat in hand.seats.values()):
        return
    hands = match.by_player({player: seat.shown for player, seat in hand.seats.items()})
    result = judge(hands, hand.dropper, match.order, match.dealer, match.rules)
    if hand.dropper is not None and any(isinstance(move, StockOut) for move in hand.moves):
        result = replace(result, house=(*result.house, "stock_out_in_final_turn"))
    draft.end_hand(result)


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
    elif totals[dropper] < lowest:
        result = scored("drop", [dropper], "dropper_lowest", rules)
    elif totals[dropper] > lowest:
        result = _between(best, "caught", "opponent_lower", rules)
    elif rules.drop_tie == "dropper":
        result = scored("drop", [dropper], "tie_goes_to_dropper", rules, ["drop_tie"])
    else:
        result = _between(best, "caught", "tie_is_caught", rules)
    return replace(
        result,
        dropper=dropper,
        totals=tuple(map(totals.get, range(len(hands)))),
        shown=tuple(hand if isinstance(hand, tuple) else None for hand in hands),
    )


def _between(best: tuple[int, ...], ending: Ending, rule: Rule, rules: HouseRules) -> Result:
    if len(best) == 1:
        return scored(ending, best, rule, rules)
    winners = {"share": best, "first": best[:1], "redeal": ()}[rules.tied_winners]
    return replace(scored(ending if winners else "redeal", winners, rule, rules, ["tied_winners"]), tied=best)
