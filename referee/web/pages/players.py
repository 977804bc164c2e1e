"""The standings, and renaming or merging player records."""

from flask import Blueprint, Response, render_template, request, url_for

from referee.history.standings import PERIODS, compute_standings, period_start
from referee.web.context import household, local_now
from referee.web.responses import form_success

pages = Blueprint("players", __name__)


@pages.get("/standings")
def table() -> str:
    span = request.args.get("span", "all")
    rows = compute_standings(household(), period_start(span, local_now()))
    return render_template(
        "standings.html",
        standings=rows,
        span=span,
        spans=PERIODS,
        left_out=household().matches.damaged_notice(),
    )


@pages.get("/players")
def page() -> str:
    return render_template("players.html", members=household().players.all())


@pages.post("/players/<member_id>/rename")
def rename(member_id: str) -> Response:
    household().players.rename(member_id, request.form.get("name", ""))
    return form_success(url_for("players.page"), "Renamed, in every match.")


@pages.post("/players/merge")
def merge() -> Response:
    household().players.merge(request.form.get("player", ""), request.form.get("into", ""))
    return form_success(url_for("players.page"), "Merged. You can separate them again below.")


@pages.post("/players/<member_id>/unmerge")
def unmerge(member_id: str) -> Response:
    """Returns to the import report if it came from there, because the report may list other merges."""
    name = household().players.unmerge(member_id)
    if offered := request.args.getlist("merged"):
        return form_success(
            url_for("import_export.page", differs=request.args.get("differs"), merged=offered),
            f"They are two players. The one from the file is {name}, and can be renamed on the Players page.",
        )
    return form_success(url_for("players.page"), "They are two players again.")
