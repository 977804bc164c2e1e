"""Handles moves that bypass turn-by-turn play: declared results, amendments and corrections."""

from collections.abc import Iterable, Sequence
from itertools import chain

from msgspec.structs import replace

from referee.rules.grammar import pluralize
from referee.rules.messages.amounts import format_amount, stake_noun
from referee.rules.model.base_types import Ending
from referee.rules.model.cards import require_distinct
from referee.rules.model.currencies import DOLLARS, Currency
from referee.rules.model.facts import (
    Adjusted,
    BackdatedHandAdded,
    HandRemoved,
    MatchAwardedToLeader,
    ResultAmended,
    TrackingCorrected,
)
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import (
    AdjustScores,
    AmendResult,
    BackdatedResult,
    CorrectTracking,
    DeclareResult,
    JudgeDrop,
    RemoveHand,
)
from referee.rules.model.results import ReasonCode, Result
from referee.rules.model.state import Match
from referee.rules.play import guards
from referee.rules.play.step_builder import StepBuilder
from referee.rules.refusals import Invalid
from referee.rules.scoring.hand_winner import judge_showdown, make_result
from referee.rules.scoring.match_winner import first_to_win, leader
from referee.rules.scoring.payments import with_payments

SHARED_ENDINGS: tuple[Ending, ...] = ("caught", "stock_out")
ENDINGS_THAT_BEAT_A_DROP: tuple[Ending, ...] = ("caught", "tonk_out", "last_card")
"""The endings in which another player wins after a drop."""


def declare(builder: StepBuilder, move: DeclareResult) -> None:
    match = builder.match
    guards.require_not_over(match)
    for player in move.winners:
        guards.require_seated(match, player, "winners")
    if move.dropper is not None:
        guards.require_seated(match, move.dropper, "dropper")
    elif match.hand and move.ending in ENDINGS_THAT_BEAT_A_DROP and match.hand.dropper not in move.winners:
        move = replace(move, dropper=match.hand.dropper)
    builder.end_hand(_declared_result(move, "declared", match.order, match.rules))


def judge_drop(builder: StepBuilder, move: JudgeDrop) -> None:
    match = builder.match
    guards.require_not_over(match)
    guards.require_seated(match, move.dropper, "dropper")
    guards.require_per_player(match, move.hands, "hands")
    require_distinct(chain(*(hand for hand in move.hands if isinstance(hand, tuple))))
    for hand in move.hands:
        if isinstance(hand, int):
            guards.require_total(hand, match.rules, "hands")
    result = judge_showdown(move.hands, move.dropper, match.order, match.dealer, match.rules)
    builder.end_hand(replace(result, declared=True))


def amend(builder: StepBuilder, move: AmendResult) -> None:
    match = builder.match
    if not 1 <= move.hand <= len(match.finished):
        raise Invalid(
            "hand", f"there is no hand {move.hand}. This game has {pluralize(len(match.finished), 'hand')}."
        )
    for player in move.winners:
        guards.require_player(match, player, "winners")
    if move.dropper is not None:
        guards.require_player(match, move.dropper, "dropper")
    old = match.finished[move.hand - 1]
    result = with_payments(_declared_result(move, "amended", old.order, old.rules), old.order, old.rules)
    result = replace(result, totals=old.result.totals, shown=old.result.shown)
    if result.payments != old.result.payments:
        _require_same_unit(match, old.rules, "Use Fix the score instead.")
    builder.record(ResultAmended(move.hand, result))
    _recompute_winner(builder)


def add_backdated_result(builder: StepBuilder, move: BackdatedResult) -> None:
    """Adds a hand that was played earlier. The players may have ended the match since."""
    match = builder.match
    if not match.was_ended_by_players:
        guards.require_not_over(match)
    _require_same_unit(match, move.rules, "Change the rules back, then try again.")
    for player in (*move.result.winners, move.result.dropper):
        if player is not None and player not in move.order:
            raise Invalid("winners", f"{match.name(player)} was sitting out.")
    result = _declared_result(move.result, "declared", move.order, move.rules)
    result = with_payments(result, move.order, move.rules)
    dealer = match.dealer if match.dealer in move.order else move.order[-1]
    next_dealer = builder.dealer_after(result) if _is_between_hands_with(match, move.order) else match.dealer
    builder.record(BackdatedHandAdded(result, next_dealer, move.order, move.rules, dealer))
    if match.over:
        _recompute_winner(builder)
    else:
        builder.update_winner()


def remove_hand(builder: StepBuilder, move: RemoveHand) -> None:
    """Removes a finished hand from the score sheet. If it was the last one, its dealer deals again."""
    match = builder.match
    removed = match.finished[move.hand - 1]
    _require_same_unit(match, removed.rules, "Use Fix the score instead.")
    deal_returns = move.hand == len(match.finished) and _is_between_hands_with(match, removed.order)
    builder.record(HandRemoved(move.hand, removed.dealer if deal_returns else match.dealer))
    _recompute_winner(builder)


def _require_same_unit(match: Match, hand_rules: HouseRules, hint: str) -> None:
    """Refuses to change the balances by a hand that was played for chips, if they are now cents, or back."""
    if hand_rules.stake is not None and hand_rules.stake_unit != match.rules.stake_unit:
        problem = f"that hand was played for {stake_noun(hand_rules)}, and the game isn't anymore."
        raise Invalid("stake_unit", f"{problem} {hint}")


def _is_between_hands_with(match: Match, order: Sequence[int]) -> bool:
    """Returns whether the next hand has yet to be dealt, and will be dealt to the same seats."""
    return match.hand is None and match.order == order


def _recompute_winner(builder: StepBuilder) -> None:
    match = builder.match
    _require_no_negative_points(match, "winners", "Add some under Fix the score first.")
    if not match.went_to_leader:
        builder.set_winner(first_to_win(match))
    elif leader(match) != match.winner:
        builder.record(MatchAwardedToLeader(leader(match)))


def adjust(builder: StepBuilder, move: AdjustScores) -> None:
    match = builder.match
    guards.require_not_over(match)
    points = _amounts_by_player(match, move.points, "points")
    chips = _amounts_by_player(match, move.chips, "chips")
    if not any(points + chips):
        raise Invalid("points", "nothing was changed.")
    if any(chips) and not match.has_chips:
        raise Invalid("chips", "this game isn't being played for money or chips.")
    require_zero_sum(chips, match.rules, DOLLARS)  # The API's messages don't depend on the family.
    builder.record(Adjusted(points, chips))
    _require_no_negative_points(builder.match, "points", "Enter 0 or more.")
    builder.update_winner()


def require_zero_sum(chips: Iterable[int], rules: HouseRules, currency: Currency) -> None:
    if imbalance := sum(chips):
        difference = (
            f"{format_amount(abs(imbalance), rules, currency)} {'over' if imbalance > 0 else 'short'}"
        )
        raise Invalid("chips", f"winnings and losses have to add up to zero. These are {difference}.")


def _amounts_by_player(match: Match, amounts: Sequence[int | None] | None, field: str) -> tuple[int, ...]:
    if amounts is None:
        return (0,) * len(match.players)
    guards.require_entry_for_each_player(match, amounts, field)
    return tuple(each or 0 for each in amounts)


def _require_no_negative_points(match: Match, field: str, hint: str) -> None:
    if (lowest := min(match.points)) < 0:
        name = match.name(match.points.index(lowest))
        raise Invalid(field, f"{name} would end up with {lowest} wins. {hint}")


def correct(builder: StepBuilder, move: CorrectTracking) -> None:
    match = builder.match
    guards.require_phase(match, "playing", "showdown")
    if move.turn is not None:
        guards.require_seated(match, move.turn, "turn")
        guards.require_no_drop(match)
        turn = guards.require_hand(match, "playing").current_player
        guards.require_turn_start(match, turn, "change whose turn it is")
    if move.waits is not None:
        guards.require_per_player(match, move.waits, "waits")
    if move.card_counts is not None:
        for player, held in guards.require_per_player(match, move.card_counts, "card_counts").items():
            if held not in (sizes := possible_counts(match, player)):
                raise Invalid(
                    "card_counts", f"{match.name(player)} can hold 1 to {sizes[-1]} cards, not {held}."
                )
    builder.record(TrackingCorrected(move.turn, move.waits, move.card_counts))


def possible_counts(match: Match, player: int) -> range:
    has_drawn = match.hand is not None and match.hand.drawn and match.hand.turn == player
    return range(1, match.rules.hand_size + has_drawn + 1)


def _declared_result(
    move: DeclareResult | AmendResult, rule: ReasonCode, order: Sequence[int], rules: HouseRules
) -> Result:
    guards.require_unique(move.winners, "winners")
    if move.ending == "redeal":
        if move.winners:
            raise Invalid("winners", "nobody wins a redeal.")
    elif not move.winners:
        raise Invalid("winners", "choose who won.")
    elif len(move.winners) > 1 and move.ending not in SHARED_ENDINGS:
        raise Invalid("winners", "players can only share a win on a catch, or when the deck runs out.")
    if move.ending == "caught" and move.dropper in move.winners:
        raise Invalid("dropper", "a dropper who's caught can't be the winner.")
    if move.ending == "drop" and move.dropper not in (None, *move.winners):
        raise Invalid("dropper", "if the drop wasn't caught, the dropper is the winner.")
    guards.require_unique(move.also_lower, "also_lower")
    bystanders = set(order) - {move.dropper, *move.winners} if move.ending == "caught" else set()
    names_only_loser = bool(move.also_lower) and len(bystanders) == 1 and move.dropper is None
    if names_only_loser or not bystanders.issuperset(move.also_lower):
        raise Invalid("also_lower", "this is only for a catch, and for players who didn't win or drop.")
    result = make_result(move.ending, move.winners, rule, rules)
    return replace(result, dropper=move.dropper, also_lower=tuple(sorted(move.also_lower)), declared=True)
