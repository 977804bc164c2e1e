"""Past games, and each game's history: its score sheet, its hands and its steps."""

from collections.abc import Sequence

from flask import Blueprint, Response, render_template, request, url_for

from referee.history import hand_history
from referee.history.score_chart import build_score_chart
from referee.history.score_sheet import build_score_sheet
from referee.matches.camera_referee import CAMERA_DEVICE
from referee.matches.submit_tap import enter_tap
from referee.rules.grammar import pluralize
from referee.rules.messages import share_text
from referee.rules.messages.rule_summaries import describe_rules_briefly
from referee.rules.model.moves import AmendResult
from referee.web.context import client_time_zone, household, match_service
from referee.web.pages import form_fields
from referee.web.pages.score_forms import read_result, result_tap
from referee.web.responses import form_success

pages = Blueprint("match_history", __name__, url_prefix="/matches")


@pages.app_template_global()
def best_first(scores: Sequence[int]) -> list[tuple[int, int]]:
    """Returns (player, score) pairs, from the highest score to the lowest."""
    return sorted(enumerate(scores), key=lambda pair: -pair[1])


@pages.get("")
def matches() -> str:
    queries = household().matches
    found, cursor = queries.page(request.args.get("after"))
    return render_template(
        "history/games.html",
        matches=found,
        cursor=cursor,
        is_first_page=not request.args.get("after"),
        deleted=queries.deleted(),
        deleted_ids=queries.deleted_ids(),
        damaged_notice=queries.damaged_notice(),
    )


@pages.post("/erase")
def erase() -> Response:
    """Erases only the ids that the page showed, so a match that another phone deleted since is kept."""
    erased = household().matches.erase(request.form.get("match_ids", "").split())
    notice = f"Erased {pluralize(erased, 'game')} for good."
    if not erased:
        notice = "Nothing was erased. Those games were already erased or restored."
    return form_success(url_for("match_history.matches"), notice)


@pages.get("/<match_id>/record")
def page(match_id: str) -> str:
    table = match_service().table(match_id)
    match, is_current = table.match, household().matches.tables.overview().is_current(match_id)
    return render_template(
        "history/game.html",
        table=table,
        match=match,
        is_past=table.is_real and match.over and not is_current,
        sheet=build_score_sheet(match),
        chart=build_score_chart(match) if match.finished else None,
        shared=share_text.summarize_match(match),
        outcome="".join(share_text.match_outcome(match)) if match.over else "",
        payments=share_text.describe_settling_up(match),
        brief_rules=describe_rules_briefly(match.rules),
    )


@pages.get("/<match_id>/hands/<int:number>")
def hand(match_id: str, number: int) -> str:
    table = match_service().table(match_id)
    record, names = hand_history.get_recorded_hand(table.match, table.timeline, number), table.match.names
    return render_template(
        "history/hand.html",
        table=table,
        match=table.match,
        record=record,
        shared=share_text.summarize_ruling(record.hand, names, currency=table.match.currency),
        text=hand_history.format_hand(record, names, client_time_zone(), table.match.currency),
    )


@pages.get("/<match_id>/steps")
def steps(match_id: str) -> str:
    table = match_service().table(match_id)
    entries = match_service().entries(match_id)
    return render_template("history/steps.html", table=table, entries=entries, camera_device=CAMERA_DEVICE)


@pages.get("/<match_id>/hands/<int:number>/amend")
def amend_page(match_id: str, number: int) -> str:
    table = match_service().table(match_id)
    hand = hand_history.get_finished_hand(table.match, number)
    return render_template("move_forms/amend.html", table=table, match=table.match, number=number, hand=hand)


@pages.post("/<match_id>/hands/<int:number>/amend")
def amend(match_id: str, number: int) -> Response:
    result = read_result(hand_history.get_finished_hand(match_service().table(match_id).match, number).order)
    amend = AmendResult(number, result.ending, result.winners, result.dropper, result.also_lower)
    enter_tap(household(), match_id, result_tap(amend), form_fields.submission())
    return form_success(url_for("match_history.page", match_id=match_id), f"Hand {number} is fixed.")


@pages.post("/<match_id>/note")
def note(match_id: str) -> Response:
    household().matches.set_note(match_id, request.form.get("note", ""))
    return form_success(url_for("match_history.page", match_id=match_id), "Note saved.")


@pages.post("/<match_id>/delete")
def delete(match_id: str) -> Response:
    household().matches.set_deleted(match_id, True)
    is_listed = any(match.id == match_id for match in household().matches.deleted())
    notice = "Game deleted. You can restore it at the bottom of this page."
    return form_success(
        url_for("match_history.matches"), notice if is_listed else "The damaged game is deleted."
    )


@pages.post("/<match_id>/restore")
def restore(match_id: str) -> Response:
    household().matches.set_deleted(match_id, False)
    return form_success(url_for("match_history.page", match_id=match_id), "Game restored.")
