"""Renaming, merging and separating player records."""

from flask import Blueprint, Response, render_template, request, url_for

from referee.rules.model.base_types import Player
from referee.store.name_validation import MAX_NAME_LENGTH
from referee.web.context import badges, household
from referee.web.responses import form_success

pages = Blueprint("players", __name__, url_prefix="/players")


@pages.get("")
def page() -> str:
    records = household().players.all()
    players = [Player(record.id, record.name) for record in records if not record.merged_into]
    return render_template(
        "settings/players.html",
        max_name_length=MAX_NAME_LENGTH,
        players=list(zip(players, badges(players), strict=True)),
        merged=household().players.merged(record.id for record in records if record.merged_into),
    )


@pages.post("/<player_id>/rename")
def rename(player_id: str) -> Response:
    household().players.rename(player_id, request.form.get("name", ""))
    return form_success(url_for("players.page"), "The name is changed in every game.")


@pages.post("/merge")
def merge() -> Response:
    household().players.merge(request.form.get("player", ""), request.form.get("into", ""))
    return form_success(url_for("players.page"), "Merged. You can separate them again below.")


@pages.post("/<player_id>/unmerge")
def unmerge(player_id: str) -> Response:
    """Returns to the import report if it came from there, because the report may list other merges."""
    name = household().players.unmerge(player_id)
    if offered := request.args.getlist("merged"):
        return form_success(
            url_for("import_export.page", differs=request.args.get("differs"), merged=offered),
            f"They're two players now. The one from the file is {name}. You can rename them under Players.",
        )
    return form_success(url_for("players.page"), "They're two players again.")
