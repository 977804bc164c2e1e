"""The settings page."""

from flask import Blueprint, render_template, request, url_for

from referee.web.access import caller
from referee.web.pages.phones import phones_by_name

pages = Blueprint("settings", __name__)


@pages.get("/settings")
def page() -> str:
    """With `?match=`, Back returns to that match."""
    match_id = request.args.get("match")
    names = (name for name, phone in phones_by_name().items() if phone.id == caller().device)
    return render_template(
        "settings/index.html",
        phone_name=next(names, None),
        back_url=url_for("table.page", match_id=match_id) if match_id else url_for("home.page"),
    )
