"""Forms for the less common moves, reached from the menu."""

from flask import Blueprint, Response, render_template, request, url_for
from msgspec.structs import replace

from referee.matches.submit_tap import enter_tap
from referee.rules.model import moves
from referee.rules.play.decide import find_refusal
from referee.web.context import household, match_service
from referee.web.pages import form_fields, hand_forms, score_forms, setup_forms
from referee.web.responses import form_success

pages = Blueprint("move_forms", __name__, url_prefix="/matches/<match_id>")


_FORMS = hand_forms.FORMS | score_forms.FORMS | setup_forms.FORMS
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
        **move_form.context(table),
    )


@pages.post(_FORM_ROUTE)
def send(match_id: str, form: str) -> Response:
    tap = _FORMS[form].read(match_service().table(match_id))
    table_url = url_for("table.page", match_id=match_id)
    if isinstance(tap, str):
        return form_success(table_url, tap)
    tap = replace(tap, hand=request.form.get("hand", type=int))
    enter_tap(household(), match_id, tap, form_fields.submission())
    return form_success(table_url, f"Saved as {tap.save_as}." if tap.save_as else "")
