"""Forms for the less common moves, reached from the menu."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from flask import Blueprint, Response, render_template, request, url_for
from msgspec.structs import replace

from referee.assist.tap_moves import Tap
from referee.matches.loaded_match import LoadedMatch
from referee.matches.seat_changes import build_reseat, changes_nothing
from referee.matches.submit_tap import enter_tap
from referee.rules.messages.reasons import ENDING_LABELS
from referee.rules.model import moves
from referee.rules.model.base_types import Ending
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.state import Match
from referee.rules.model.waits import MAX_CORRECTED_WAIT
from referee.rules.play.decide import find_refusal
from referee.rules.play.guards import require_hand
from referee.rules.play.hand_setup import stock_after_deal
from referee.rules.play.overrides import ENDINGS_THAT_BEAT_A_DROP, possible_counts
from referee.rules.refusals import Invalid
from referee.web.context import household, match_service
from referee.web.pages import form_fields
from referee.web.pages.rules_form import read_rules
from referee.web.request_body import parse_int
from referee.web.responses import form_success

pages = Blueprint("move_forms", __name__, url_prefix="/matches/<match_id>")


@dataclass(frozen=True)
class MoveForm:
    read: Callable[[LoadedMatch], Tap]
    probe: Callable[[Match], moves.Move]
    """Returns a harmless move of this type. If the rules refuse it, the page shows why and no form."""
    timing: Literal["this_hand", "any_time", "between_hands"] = "this_hand"
    """A `between_hands` form that is sent during a hand asks whether to abandon that hand."""


def _read_deal(table: LoadedMatch) -> Tap:
    match, hands = table.match, form_fields.without_totals(form_fields.read_hands(table.match))
    deal = moves.Deal(
        form_fields.read_choice("dealer", match.order),
        form_fields.read_card("upcard"),
        match.by_player(hands) if hands else None,
    )
    return Tap((deal,), replace=form_fields.read_choice("replace", [0]))


def _read_claims(table: LoadedMatch) -> Tap:
    hands = form_fields.without_totals(form_fields.read_hands(table.match))
    if not hands:
        raise Invalid("claims", "enter the hand of each player who claims an opening tonk.")
    return Tap((moves.OpeningTonk(tuple(moves.OpeningTonkClaim(*claim) for claim in hands.items())),))


def endings_with_dropper(rules: HouseRules) -> tuple[Ending, ...]:
    """Returns the endings for which the form asks who dropped."""
    return ENDINGS_THAT_BEAT_A_DROP if rules.final_turns else ("caught",)


def read_result(players: Sequence[int]) -> moves.DeclareResult:
    ending = form_fields.read_choice("ending", ENDING_LABELS)
    if ending is None:
        raise Invalid("ending", "say how the hand ended.")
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


def _read_correction(table: LoadedMatch) -> Tap:
    """Sends only the fields that the user changed, so another phone's taps since then are kept."""
    match, hand = table.match, require_hand(table.match, "playing", "showdown")
    waits = {player: seat.wait for player, seat in hand.seats.items()}
    counts = {player: seat.count for player, seat in hand.seats.items()}
    new_waits, new_counts = {}, {}
    for player in match.order:
        if _was_changed(field := f"wait{player}"):
            allowed = range(MAX_CORRECTED_WAIT + 1)
            new_waits[player] = form_fields.read_int(field, f"{match.name(player)}'s wait", allowed)
    for player in match.order:
        if _was_changed(field := f"count{player}"):
            allowed = possible_counts(match, player)
            new_counts[player] = form_fields.read_int(field, f"{match.name(player)}'s cards", allowed)
    correction = moves.CorrectTracking(
        form_fields.read_choice("turn", match.order) if _was_changed("turn") else None,
        match.by_player(waits | new_waits) if new_waits else None,
        match.by_player(counts | new_counts) if new_counts else None,
    )
    if correction == moves.CorrectTracking():
        raise Invalid("corrections", "nothing has been changed. Change what the referee has wrong.")
    return Tap((correction,))


def _was_changed(field: str) -> bool:
    return request.form.get(field) != request.form.get(f"shown_{field}")


def _read_seats(table: LoadedMatch) -> Tap:
    move = build_reseat(household(), table, *form_fields.read_seats())
    stock_after_deal(len(move.order), table.match.rules)
    if changes_nothing(table.match, move):
        raise Invalid("players", "nothing has been changed.")
    return Tap((move,))


def _read_house_rules(table: LoadedMatch) -> Tap:
    rules, save_as = read_rules()
    stock_after_deal(len(table.match.order), rules)
    if rules == table.match.rules:
        if not save_as:
            raise Invalid("rule_book", "nothing has been changed.")
        household().rule_books.save(save_as, rules)
        raise Invalid("rule_book", "they are saved, and are the rules already.")
    return Tap((moves.SetRules(rules),), save_as=save_as)


def _read_scores(table: LoadedMatch) -> Tap:
    """Adjusts the scores to the values in the form, whatever was scored in the meantime."""
    match, points, chips = table.match, {}, {}
    for player, name in enumerate(match.names):
        if (field := f"points{player}") in request.form:
            entered, allowed = parse_int(request.form[field]) or 0, range(moves.MAX_ADJUSTED_POINTS + 1)
            wins = form_fields.check_int(field, f"{name}'s wins", entered, allowed)
            points[player] = wins - match.points[player]
        if (field := f"chips{player}") in request.form:
            chips[player] = form_fields.read_balance(field, name, match.rules) - match.chips[player]
    return Tap((moves.AdjustScores(match.by_player(points), match.by_player(chips)),))


_FORMS = {
    "deal": MoveForm(
        _read_deal, lambda match: moves.RewriteHand((moves.Deal(),)) if match.hand else moves.Deal()
    ),
    "claims": MoveForm(_read_claims, lambda _: moves.OpeningTonk(())),
    "result": MoveForm(_read_declared_result, lambda _: moves.DeclareResult("redeal", ())),
    "correct": MoveForm(_read_correction, lambda _: moves.CorrectTracking()),
    "scores": MoveForm(_read_scores, lambda _: moves.CancelMatch(), "any_time"),
    "seats": MoveForm(_read_seats, lambda match: moves.Reseat(match.order), "between_hands"),
    "house_rules": MoveForm(_read_house_rules, lambda match: moves.SetRules(match.rules), "between_hands"),
}
_FORM_ROUTE = f"/<any({', '.join(_FORMS)}):form>"


@pages.get("/hand", endpoint="moves")
def moves_page(match_id: str) -> str:
    table = match_service().table(match_id)
    return render_template("move_forms/moves.html", table=table, match=table.match)


@pages.get(_FORM_ROUTE)
def page(match_id: str, form: str) -> str:
    table, move_form = match_service().table(match_id), _FORMS[form]
    match = table.match
    abandon = [moves.AbandonHand()] if move_form.timing == "between_hands" and match.hand else []
    return render_template(
        f"move_forms/{form}.html",
        table=table,
        match=match,
        not_now=find_refusal(match, *abandon, move_form.probe(match)),
        is_mid_hand=bool(abandon),
        for_hand=match.hand_number if move_form.timing == "this_hand" else None,
        books=household().rule_books.all(),
        members=household().players.all(),
        why_turn_stays=find_refusal(match, moves.CorrectTracking(turn=match.dealer)),
    )


@pages.post(_FORM_ROUTE)
def send(match_id: str, form: str) -> Response:
    tap = _FORMS[form].read(match_service().table(match_id))
    tap = replace(tap, hand=request.form.get("hand", type=int))
    enter_tap(household(), match_id, tap, form_fields.submission())
    return form_success(url_for("table.page", match_id=match_id))
