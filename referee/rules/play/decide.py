"""Turns moves into facts, or refuses them. All questions of legality go through `decide`."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

from referee.rules.model import moves
from referee.rules.model.cards import Cards
from referee.rules.model.spreads import find_spreads, fitting_cards, require_in_deck
from referee.rules.model.state import Match
from referee.rules.play import cash, hand_setup, match_setup, overrides, showdown, turns
from referee.rules.play.step_builder import StepBuilder
from referee.rules.refusals import Invalid, Refusal


def decide(match: Match, step: Iterable[moves.Move]) -> StepBuilder:
    """Returns a step's facts and the resulting match. A refusal's `details` give the move's index."""
    builder = StepBuilder(match)
    _decide_each(builder, step, "move")
    return builder


def find_refusal(match: Match, *step: moves.Move) -> Refusal | None:
    try:
        decide(match, step)
    except Refusal as refusal:
        return refusal
    return None


def is_legal(match: Match, *step: moves.Move) -> bool:
    return find_refusal(match, *step) is None


def legal_moves(match: Match, player: int, cards: Cards = ()) -> list[moves.HandMove]:
    """Returns the player's legal next moves, by trying each candidate against `decide`.

    The referee does not know what players hold, so moves that name a card are listed only for `cards`.
    """
    return [move for move in _candidates(match, player, cards) if is_legal(match, move)]


def _candidates(match: Match, player: int, cards: Cards) -> Iterator[moves.HandMove]:
    if match.hand is None:
        return
    if cards:
        yield moves.OpeningTonk((moves.OpeningTonkClaim(player, cards),))
        yield moves.Reveal(player, cards)
    yield from (moves.Drop(player), moves.Draw(player, "stock"), moves.Draw(player, "discard"))
    yield moves.StockOut(player)
    yield from (moves.LaySpread(player, spread.cards) for spread in find_spreads(cards, match.rules))
    for index, laid in enumerate(match.hand.spreads):
        fits = fitting_cards(laid.spread, match.rules)
        yield from (moves.Hit(player, index, card) for card in dict.fromkeys(cards) if card in fits)
    yield from (moves.Discard(player, card) for card in dict.fromkeys((*cards, None)))


def _decide_each(
    builder: StepBuilder, step: Iterable[moves.Move], key: Literal["move", "rewritten_move"]
) -> None:
    for index, move in enumerate(step):
        try:
            require_in_deck(tuple(moves.cards_in_move(move)), builder.match.rules)
            _HANDLERS[type(move)](builder, move)
        except Refusal as refusal:
            refusal.details[key] = index
            raise


def _rewrite(builder: StepBuilder, move: moves.RewriteHand) -> None:
    hand_setup.abandon(builder, moves.AbandonHand())
    if not isinstance(move.moves[0], moves.Deal):
        raise Invalid("moves", "a rewrite starts with a deal.")
    _decide_each(builder, move.moves, "rewritten_move")


_HANDLERS: dict[type, Callable[[StepBuilder, Any], None]] = {
    moves.Deal: hand_setup.deal,
    moves.OpeningTonk: hand_setup.opening_tonk,
    moves.Draw: turns.draw,
    moves.LaySpread: turns.lay_spread,
    moves.Hit: turns.hit,
    moves.Discard: turns.discard,
    moves.PassTo: turns.pass_to,
    moves.Drop: turns.drop,
    moves.StockOut: turns.stock_out,
    moves.Reveal: showdown.reveal,
    moves.DeclareResult: overrides.declare,
    moves.JudgeDrop: overrides.judge_drop,
    moves.AmendResult: overrides.amend,
    moves.BackdatedResult: overrides.add_backdated_result,
    moves.RemoveHand: overrides.remove_hand,
    moves.CorrectTracking: overrides.correct,
    moves.RewriteHand: _rewrite,
    moves.AbandonHand: hand_setup.abandon,
    moves.Reseat: match_setup.reseat,
    moves.SetRules: match_setup.set_rules,
    moves.AdjustScores: overrides.adjust,
    moves.Pay: cash.pay,
    moves.Unpay: cash.unpay,
    moves.AwardToLeader: match_setup.award_to_leader,
    moves.CancelMatch: match_setup.cancel,
}
