"""What the table says about a hand, over the referee's head."""

from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from referee.rules.messages.amounts import amount
from referee.rules.model.base_types import Ending
from referee.rules.model.cards import distinct
from referee.rules.model.facts import Adjusted, Corrected, Finished, HandRemoved, LateHandEnded, ResultAmended
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Adjust, Amend, Correct, Declare, LateResult, RemoveHand, Settle
from referee.rules.model.results import Result, Rule
from referee.rules.model.state import Match
from referee.rules.play import guards
from referee.rules.play.step_builder import StepBuilder
from referee.rules.refusals import Invalid
from referee.rules.scoring.hand_winner import judge
from referee.rules.scoring.match_winner import first_to_win, leader
from referee.rules.scoring.payments import priced
from referee.rules.scoring.wins import scored
from referee.rules.text_format import count

SHARED_ENDINGS: tuple[Ending, ...] = ("caught", "stock_out")
OUTLIVE_A_DROP: tuple[Ending, ...] = ("caught", "tonk_out", "last_card")
"""The ways in which somebody else wins after a drop."""


def declare(draft: StepBuilder, move: Declare) -> None:
    match = draft.match
    guards.unfinished(match)
    for player in move.winners:
        guards.seated(match, player, "winners")
    if move.dropper is not None:
        guards.seated(match, move.dropper, "dropper")
    elif match.hand and move.ending in OUTLIVE_A_DROP and match.hand.dropper not in move.winners:
        move = replace(move, dropper=match.hand.dropper)
    draft.end_hand(_as_told(move, "declared", match.order, match.rules))


def settle(draft: StepBuilder, move: Settle) -> None:
    match = draft.match
    guards.unfinished(match)
    guards.seated(match, move.dropper, "dropper")
    guards.by_player(match, move.hands, "hands")
    distinct(chain(*(hand for hand in move.hands if isinstance(hand, tuple))))
    draft.end_hand(
        replace(judge(move.hands, move.dropper, match.order, match.dealer, match.rules), declared=True)
    )


def amend(draft: StepBuilder, move: Amend) -> None:
    match = draft.match
    if not 1 <= move.hand <= len(match.finished):
        raise Invalid("hand", f"there is no hand {move.hand}: {count(len(match.finished), 'hand')} played.")
    for player in move.winners:
        guards.in_match(match, player, "winners")
    if move.dropper is not None:
        guards.in_match(match, move.dropper, "dropper")
    old = match.finished[move.hand - 1]
    told = priced(_as_told(move, "amended", old.order, old.rules), old.order, old.rules)
    draft.record(ResultAmended(move.hand, replace(told, totals=old.result.totals, shown=old.result.shown)))
    _recount_from_start(draft)


def late_result(draft: StepBuilder, move: LateResult) -> None:
    match = draft.match
    guards.unfinished(match)
    if move.rules.stake is not None and move.rules.stake_unit != match.rules.stake_unit:
        raise Invalid(
            "stake_unit",
            f"that hand was played for {move.rules.stake_unit}, and the match no longer is. "
            "Change the rules back, then try again.",
        )
    for player in (*move.result.winners, move.result.dropper):
        if player is not None and player not in move.order:
            raise Invalid("winners", f"{match.name(player)} was sitting out.")
    result = priced(_as_told(move.result, "declared", move.order, move.rules), move.order, move.rules)
    dealer = match.dealer if match.dealer in move.order else move.order[-1]
    next_dealer = draft.dealer_after(result) if _is_dealt_like(match, move.order) else match.dealer
    draft.record(LateHandEnded(result, next_dealer, move.order, move.rules, dealer))
    draft.recount()


def remove_hand(draft: StepBuilder, move: RemoveHand) -> None:
    """Takes a finished hand off the score sheet. If it was the last, the deal goes back to its dealer."""
    match = draft.match
    removed = match.finished[move.hand - 1]
    deal_returns = move.hand == len(match.finished) and _is_dealt_like(match, removed.order)
    draft.record(HandRemoved(move.hand, removed.dealer if deal_returns else match.dealer))
    _recount_from_start(draft)


def _is_dealt_like(match: Match, order: Sequence[int]) -> bool:
    """Whether the next hand is still to be dealt, to the same seats."""
    return match.hand is None and match.order == order


def _recount_from_start(draft: StepBuilder) -> None:
    match = draft.match
    _nobody_below_zero(match, "winners", "Raise them under Scores from paper first.")
    if not match.went_to_leader:
        draft.award(first_to_win(match))
    elif leader(match) != match.winner:
        draft.record(Finished(leader(match)))


def adjust(draft: StepBuilder, move: Adjust) -> None:
    match = draft.match
    guards.unfinished(match)
    points, chips = _to_add(match, move.points, "points"), _to_add(match, move.chips, "chips")
    if not any(points + chips):
        raise Invalid("points", "nothing has been changed.")
    if any(chips) and match.rules.stake is None:
        raise Invalid("chips", "this match has no stake, so there are no chips.")
    if over := sum(chips):
        up_or_down = f"{amount(abs(over), match.rules)} {'over' if over > 0 else 'short'}"
        raise Invalid("chips", f"what some are up, the others must be down, and these are {up_or_down}.")
    draft.record(Adjusted(points, chips))
    _nobody_below_zero(draft.match, "points", "Give 0 or more.")
    draft.recount()


def _to_add(match: Match, amounts: Sequence[int | None] | None, field: str) -> tuple[int, ...]:
    if amounts is not None and len(amounts) != len(match.players):
        raise Invalid(field, f"needs one entry for each of the {len(match.players)} players.")
    return tuple(each or 0 for each in amounts or [None] * len(match.players))


def _nobody_below_zero(match: Match, field: str, way_on: str) -> None:
    if (least := min(match.points)) < 0:
        raise Invalid(
            field, f"{match.name(match.points.index(least))} would be left with {least} wins. {way_on}"
        )


def correct(draft: StepBuilder, move: Correct) -> None:
    match = draft.match
    guards.in_phase(match, "playing", "showdown")
    if move.turn is not None:
        guards.seated(match, move.turn, "turn")
        guards.no_drop_yet(match)
        turn = guards.hand_in(match, "playing").turn
        assert turn is not None
        guards.at_start_of_turn(match, turn, "correcting the turn")
    if move.waits is not None:
        guards.by_player(match, move.waits, "waits")
    if move.card_counts is not None:
        for player, held in guards.by_player(match, move.card_counts, "card_counts").items():
            if held not in (sizes := possible_counts(match, player)):
                raise Invalid(
                    "card_counts", f"{match.name(player)} can hold 1 to {sizes[-1]} cards, not {held}."
                )
    draft.record(Corrected(move.turn, move.waits, move.card_counts))


def possible_counts(match: Match, player: int) -> range:
    has_drawn = match.hand is not None and match.hand.drawn and match.hand.turn == player
    return range(1, match.rules.hand_size + has_drawn + 1)


def _as_told(move: Declare | Amend, rule: Rule, order: Sequence[int], rules: HouseRules) -> Result:
    guards.each_once(move.winners, "winners")
    if move.ending == "redeal":
        if move.winners:
            raise Invalid("winners", "nobody wins a redeal.")
    elif not move.winners:
        raise Invalid("winners", "say who won.")
    elif len(move.winners) > 1 and move.ending not in SHARED_ENDINGS:
        raise Invalid("winners", "only a catch or a stock-out can be shared.")
    if move.ending == "caught" and move.dropper in move.winners:
        raise Invalid("dropper", "a dropper who is caught does not win.")
    if move.ending == "drop" and move.dropper not in (None, *move.winners):
        raise Invalid("dropper", "a drop that is not caught is won by the dropper.")
    guards.each_once(move.also_lower, "also_lower")
    bystanders = set(order) - {move.dropper, *move.winners} if move.ending == "caught" else set()
    if not bystanders.issuperset(move.also_lower) or (
        move.also_lower and len(bystanders) == 1 and move.dropper is None
    ):
        raise Invalid("also_lower", "in a catch, it names those who played, and neither won nor dropped.")
    result = scored(move.ending, move.winners, rule, rules)
    return replace(result, dropper=move.dropper, also_lower=tuple(sorted(move.also_lower)), declared=True)
