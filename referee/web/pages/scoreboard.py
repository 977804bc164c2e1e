"""The large read-only scoreboard, for a TV or a spectator."""

from flask import Blueprint, Response, render_template

from referee.matches.last_event import describe_last_entry
from referee.web.context import household, match_service
from referee.web.polling import poll_response

pages = Blueprint("scoreboard", __name__, url_prefix="/watch")


@pages.get("")
def page() -> str:
    return _render("watch.html")


@pages.get("/now")
def board() -> Response:
    return poll_response("board", lambda: _render("partials/board.html"))


def _render(template: str) -> str:
    shown = household().matches.current()
    table = match_service().table(shown.id) if shown else None
    return render_template(template, table=table, news=describe_last_entry(table) if table else "")
