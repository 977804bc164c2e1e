"""The match list, and each match's hand-by-hand record."""

from flask import Blueprint, Response, render_template, request, url_for

from referee.history import hand_history
from referee.history.score_chart import build_score_chart
from referee.matches.submit_tap import enter_tap
from referee.rules.model.moves import AmendResult
from referee.web.context import household, match_service
from referee.web.pages import form_fields
from referee.web.pages.score_forms import read_result, result_tap
from referee.web.responses import form_success

pages = Blueprint("match_history", __name__, url_prefix="/matches")


@pages.get("")
def matches() -> str:
    queries = household().matches
    found, cursor = queries.page(request.args.get("after"))
    return render_template(
        "matches.html",
        matches=found,
        cursor=cursor,
        deleted=queries.deleted(),
        deleted_ids=queries.deleted_ids(),
        left_out=queries.damaged_notice(),
    )


@pages.post("/erase")
def erase() -> Response:
    """Erases only the ids that the page showed, so a match that another phone deleted since is kept."""
    erased = household().matches.erase(request.form.get("match_ids", "").split())
    notice = {
        0: "Nothing was erased: those matches were already erased, or brought back.",
        1: "1 match is erased for good.",
    }.get(erased, f"{erased:,} matches are erased for good.")
    return form_success(url_for("match_history.matches"), notice)


@pages.get("/<match_id>/record")
def page(match_id: str) -> str:
    table = match_service().table(match_id)
    match, hands = table.match, hand_history.list_recorded_hands(table.match, table.timeline)
    return render_template(
        "record.html", table=table, match=match, hands=hands, race=build_score_chart(match)
    )


@pages.get("/<match_id>/hands/<int:number>")
def hand(match_id: str, number: int) -> str:
    table = match_service().table(match_id)
    hand_history.get_finished_hand(table.match, number)
    record = hand_history.list_recorded_hands(table.match, table.timeline)[number - 1]
    return render_template(
        "record.html", table=table, match=table.match, hands=[record], race=build_score_chart(table.match)
    )


@pages.get("/<match_id>/steps")
def steps(match_id: str) -> str:
    table = match_service().table(match_id)
    return render_template("steps.html", table=table, entries=match_service().entries(match_id))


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
    return form_success(url_for("match_history.page", match_id=match_id), f"Hand {number} is amended.")


@pages.post("/<match_id>/note")
def note(match_id: str) -> Response:
    household().matches.set_note(match_id, request.form.get("note", ""))
    return form_success(url_for("match_history.page", match_id=match_id), "The note is saved.")


@pages.post("/<match_id>/delete")
def delete(match_id: str) -> Response:
    household().matches.set_deleted(match_id, True)
    is_listed = any(match.id == match_id for match in household().matches.deleted())
    notice = "Deleted. You can bring it back from the foot of this page."
    return form_success(
        url_for("match_history.matches"), notice if is_listed else "The damaged match is deleted."
    )


@pages.post("/<match_id>/restore")
def restore(match_id: str) -> Response:
    household().matches.set_deleted(match_id, False)
    return form_success(url_for("match_history.page", match_id=match_id), "The match is back.")
