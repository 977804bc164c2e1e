"""Turns moves into facts, or refuses them. Legality is written here and nowhere else."""

from collections.abc import Callable, Iterable
from typing import Any

from referee.rules.model import moves
from referee.rules.model.cards import DECK
from referee.rules.model.spreads import in_deck
from referee.rules.model.state import Match
from referee.rules.play import hand_setup, match_setup, overrides, showdown, turns
from referee.rules.play.step_builder import StepBuilder
from referee.rules.refusals import Invalid, Refusal


def decide(match: Match, step: Iterable[moves.Move]) -> StepBuilder:
    """The facts of a whole step and the match after them. A refusal's details name the move."""
    draft = StepBuilder(match)
    _decide_each(draft, step, "move")
    return draft


def refusal_of(match: Match, *step: moves.Move) -> Refusal | None:
    try:
        decide(match, step)
    except Refusal as refusal:
        return refusal
    return None


def allows(match: Match, *step: moves.Move) -> bool:
    return refusal_of(match, *step) is None


def _decide_each(draft: StepBuilder, step: Iterable[moves.Move], detail: str) -> None:
    for number, move in enumerate(step):
        try:
            if draft.match.rules.deck != len(DECK):
                in_deck(tuple(moves.cards_named(move)), draft.match.rules)
            _RULES[type(move)](draft, move)
        except Refusal as refusal:
            refusal.details[detail] = number
            raise


def _rewrite(draft: StepBuilder, move: moves.Rewrite) -> None:
    hand_setup.abandon(draft, moves.Abandon())
    if not isinstance(move.moves[0], moves.Deal):
        raise Invalid("moves", "a rewrite starts with a deal.")
    _decide_each(draft, move.moves, "rewritten_move")


_RULES: dict[type, Callable[[StepBuilder, Any], None]] = {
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
    moves.Declare: overrides.declare,
    moves.Settle: overrides.settle,
    moves.Amend: overrides.amend,
    moves.LateResult: overrides.late_result,
    moves.RemoveHand: overrides.remove_hand,
    moves.Correct: overrides.correct,
    moves.Rewrite: _rewrite,
    moves.Abandon: hand_setup.abandon,
    moves.Reseat: match_setup.reseat,
    moves.SetRules: match_setup.set_rules,
    moves.Adjust: overrides.adjust,
    moves.Finish: match_setup.finish,
    moves.End: match_setup.end,
}
