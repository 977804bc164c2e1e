"""The rarer moves, each with a form of its own, behind the menu."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from flask import Blueprint, Response, render_template, request, url_for
from msgspec.structs import replace

from referee.assist.tap_moves import Tap
from referee.matches.seat_changes import changes_nothing, reseating
from referee.matches.submit_tap import enter
from referee.matches.table import Table
from referee.rules.model import moves
from referee.rules.model.state import Match
from referee.rules.model.waits import MAX_CORRECTED_WAIT
from referee.rules.play.decide import refusal_of
from referee.rules.play.guards import hand_in
from referee.rules.play.hand_setup import stock_left
from referee.rules.play.overrides import possible_counts
from referee.rules.refusals import Invalid
from referee.web.context import household, referee
from referee.web.pages import form_fields, result_form
from referee.web.pages.rules_form import rules_sent
from referee.web.request_body import number
from referee.web.responses import done

pages = Blueprint("move_forms", __name__, url_prefix="/matches/<match_id>")


@dataclass(frozen=True)
class MoveForm:
    read: Callable[[Table], Tap]
    trial: Callable[[Match], moves.Move]
    """A harmless move of its kind. Where the rules refuse that, the page gives their reason instead."""
    belongs_to: Literal["this_hand", "any_time", "between_hands"] = "this_hand"
    """Sent in the middle of a hand, one that belongs between them asks whether to abandon it."""


def _deal(table: Table) -> Tap:
    match, hands = table.match, form_fields.named_cards(form_fields.hands(table.match))
    deal = moves.Deal(
        form_fields.chosen("dealer", match.order),
        form_fields.card("upcard"),
        match.by_player(hands) if hands else None,
    )
    return Tap((deal,), replace=form_fields.chosen("replace", [0]))


def _claims(table: Table) -> Tap:
    hands = form_fields.named_cards(form_fields.hands(table.match))
    if not hands:
        raise Invalid("claims", "enter the hand of each player who claims an opening tonk.")
    return Tap((moves.OpeningTonk(tuple(moves.Claim(*claim) for claim in hands.items())),))


def _result(table: Table) -> Tap:
    return result_form.as_tap(result_form.result_sent(table.match.order))


def _correct(table: Table) -> Tap:
    """Only what was changed on the page is sent, so another phone's taps since then stand."""
    match, hand = table.match, hand_in(table.match, "playing", "showdown")
    waits = {player: seat.wait for player, seat in hand.seats.items()}
    counts = {player: seat.count for player, seat in hand.seats.items()}
    new_waits = {
        player: form_fields.whole(
            f"wait{player}", f"{match.name(player)}'s wait", range(MAX_CORRECTED_WAIT + 1)
        )
        for player in match.order
        if _was_changed(f"wait{player}")
    }
    new_counts = {
        player: form_fields.whole(
            f"count{player}", f"{match.name(player)}'s cards", possible_counts(match, player)
        )
        for player in match.order
        if _was_changed(f"count{player}")
    }
    correction = moves.Correct(
        form_fields.chosen("turn", match.order) if _was_changed("turn") else None,
        match.by_player(waits | new_waits) if new_waits else None,
        match.by_player(counts | new_counts) if new_counts else None,
    )
    if correction == moves.Correct():
        raise Invalid("corrections", "nothing has been changed. Change what the referee has wrong.")
    return Tap((correction,))


def _was_changed(field: str) -> bool:
    return request.form.get(field) != request.form.get(f"shown_{field}")


def _seats(table: Table) -> Tap:
    move = reseating(household(), table, *form_fields.seats())
    stock_left(len(move.order), table.match.rules)
    if changes_nothing(table.match, move):
        raise Invalid("players", "nothing has been changed.")
    return Tap((move,))


def _house_rules(table: Table) -> Tap:
    rules, save_as = rules_sent()
    stock_left(len(table.match.order), rules)
    if rules == table.match.rules:
        if not save_as:
            raise Invalid("rule_book", "nothing has been changed.")
        household().rule_books.save(save_as, rules)
        raise Invalid("rule_book", "they are saved, and are the rules already.")
    return Tap((moves.SetRules(rules),), save_as=save_as)


def _scores(table: Table) -> Tap:
    """The scores become what the page shows."""
    match, points, chips = table.match, {}, {}
    for player, name in enumerate(match.names):
        if (wins := request.form.get(f"points{player}")) is not None:
            points[player] = (
                form_fields.checked(
                    f"points{player}", f"{name}'s wins", number(wins) or 0, range(moves.MAX_ADJUSTED + 1)
                )
                - match.points[player]
            )
        if f"chips{player}" in request.form:
            chips[player] = form_fields.balance(f"chips{player}", name, match.rules) - match.chips[player]
    return Tap((moves.Adjust(match.by_player(points), match.by_player(chips)),))


_FORMS = {
    "deal": MoveForm(_deal, lambda match: moves.Rewrite((moves.Deal(),)) if match.hand else moves.Deal()),
    "claims": MoveForm(_claims, lambda _: moves.OpeningTonk(())),
    "result": MoveForm(_result, lambda _: moves.Declare("redeal", ())),
    "correct": MoveForm(_correct, lambda _: moves.Correct()),
    "scores": MoveForm(_scores, lambda _: moves.End(), "any_time"),
    "seats": MoveForm(_seats, lambda match: moves.Reseat(match.order), "between_hands"),
    "house_rules": MoveForm(_house_rules, lambda match: moves.SetRules(match.rules), "between_hands"),
}
_FORM_ROUTE = f"/<any({', '.join(_FORMS)}):form>"


@pages.get("/hand", endpoint="moves")
def moves_page(match_id: str) -> str:
    table = referee().table(match_id)
    return render_template("move_forms/moves.html", table=table, match=table.match)


@pages.get(_FORM_ROUTE)
def page(match_id: str, form: str) -> str:
    table, asked = referee().table(match_id), _FORMS[form]
    match = table.match
    first = [moves.Abandon()] if asked.belongs_to == "between_hands" and match.hand else []
    return render_template(
        f"move_forms/{form}.html",
        table=table,
        match=match,
        not_now=refusal_of(match, *first, asked.trial(match)),
        is_mid_hand=bool(first),
        for_hand=match.hand_number if asked.belongs_to == "this_hand" else None,
        books=household().rule_books.all(),
        members=household().players.everyone(),
        why_turn_stays=refusal_of(match, moves.Correct(turn=match.dealer)),
    )


@pages.post(_FORM_ROUTE)
def send(match_id: str, form: str) -> Response:
    tap = _FORMS[form].read(referee().table(match_id))
    tap = replace(tap, hand=request.form.get("hand", type=int))
    enter(household(), match_id, tap, form_fields.submission())
    return done(url_for("table.page", match_id=match_id))
