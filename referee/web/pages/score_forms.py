"""Forms that enter a result or fix the score."""

from collections.abc import Sequence
from typing import Any

from flask import Blueprint, Response, request

from referee.assist.tap_moves import Tap
from referee.matches.loaded_match import LoadedMatch
from referee.rules.grammar import capitalize_first
from referee.rules.messages.amounts import format_amount
from referee.rules.messages.reasons import ENDING_LABELS
from referee.rules.model import moves
from referee.rules.model.base_types import Ending
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.state import Match
from referee.rules.play.overrides import ENDINGS_THAT_BEAT_A_DROP, require_zero_sum
from referee.rules.refusals import Invalid
from referee.web.context import match_service
from referee.web.pages import form_fields
from referee.web.pages.move_form import MoveForm
from referee.web.pages.typed_amounts import as_typed, parse_amount
from referee.web.request_body import parse_int
from referee.web.responses import as_json

pages = Blueprint("score_forms", __name__)

MAX_TYPED_BALANCE = 10**7


def endings_with_dropper(rules: HouseRules) -> tuple[Ending, ...]:
    """Returns the endings for which the form asks who dropped."""
    return ENDINGS_THAT_BEAT_A_DROP if rules.final_turns else ("caught",)


def read_result(players: Sequence[int]) -> moves.DeclareResult:
    ending = form_fields.read_choice("ending", ENDING_LABELS)
    if ending is None:
        raise Invalid("ending", "choose how the hand ended.")
    winners = {*form_fields.read_choices("winners", players), *form_fields.read_choices("sharing", players)}
    dropper = form_fields.read_choice("dropper", players)
    others = [player for player in players if player != dropper and player not in winners]
    also_lower = form_fields.read_choices("also_lower", others)
    return moves.DeclareResult(ending, tuple(sorted(winners)), dropper, tuple(also_lower))


def result_tap(move: moves.DeclareResult | moves.AmendResult) -> Tap:
    """The form asks who else was lower only if it has a dropper, so only then is that marked as answered."""
    return Tap((move,), answered=() if move.dropper is None else ("also_lower",))


def _read_declared_result(table: LoadedMatch) -> Tap:
    return result_tap(read_result(table.match.order))


def _read_scores(table: LoadedMatch) -> Tap:
    """Sets the scores that the form sent, which are only those that the user changed."""
    match, points, chips = table.match, {}, {}
    for player, name in enumerate(match.names):
        if (field := f"points{player}") in request.form:
            entered, allowed = parse_int(request.form[field]) or 0, range(moves.MAX_ADJUSTED_POINTS + 1)
            wins = form_fields.check_int(field, f"{name}'s wins", entered, allowed)
            points[player] = wins - match.points[player]
        if (field := f"chips{player}") in request.form:
            chips[player] = _read_balance(field, match) - match.chips[player]
    if not any((*points.values(), *chips.values())):
        raise Invalid("points", "change a score first.")
    require_zero_sum(chips.values(), match.rules, match.currency)
    return Tap((moves.AdjustScores(match.by_player(points), match.by_player(chips)),))


def _read_balance(field: str, match: Match) -> int:
    typed = request.form[field].strip() or "0"
    balance = parse_amount(field, typed, match.rules.stake_unit, match.currency)
    if abs(balance) > MAX_TYPED_BALANCE:
        limit = format_amount(MAX_TYPED_BALANCE, match.rules, match.currency)
        raise Invalid(field, f"Nobody can be up or down by more than {limit}.")
    return balance


@pages.post("/matches/<match_id>/scores/read")
def read_back(match_id: str) -> Response:
    """Says how each changed balance is read, as the user types it. It stores nothing."""
    match, readings = match_service().table(match_id).match, {}
    for player, name in enumerate(match.names):
        if (field := f"chips{player}") not in request.form:
            continue
        try:
            balance = _read_balance(field, match)
        except Invalid as invalid:
            readings[field] = capitalize_first(invalid.problem)
            continue
        if balance != match.chips[player]:
            amount = format_amount(abs(balance), match.rules, match.currency)
            standing = f"{'up' if balance > 0 else 'down'} {amount}" if balance else "even"
            readings[field] = f"{name} is {standing}."
    return as_json(readings)


def _balances_as_typed(table: LoadedMatch) -> dict[str, Any]:
    return {"balances": [as_typed(each, table.match.rules.stake_unit) for each in table.match.chips]}


FORMS = {
    "result": MoveForm(_read_declared_result, lambda _: moves.DeclareResult("redeal", ())),
    "scores": MoveForm(_read_scores, lambda _: moves.CancelMatch(), "any_time", _balances_as_typed),
}
