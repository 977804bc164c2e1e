"""The routes of a phone that plays with no connection. Installed phones use these URLs, so they must stay."""

import msgspec
from flask import Blueprint, Response, request, url_for

from referee.matches import start_match
from referee.matches.offline_sync import BaseVersion, SyncRequest, sync_hands
from referee.matches.steps import Submission
from referee.rules.refusals import Invalid
from referee.store.records import MAX_REQUEST_ID_LENGTH
from referee.web import own_table
from referee.web.access import caller
from referee.web.context import badges, household, match_service
from referee.web.pages import offline_view, table_view
from referee.web.request_body import json_body
from referee.web.responses import as_json, form_success

pages = Blueprint("offline", __name__)


@pages.get("/offline/game")
def current_game() -> Response:
    """Returns this phone's game, which the app reopens to with no connection, or null."""
    table = own_table.overview().default
    return as_json(_game(table.current.id) if table else None)


@pages.post("/matches/<match_id>/queued")
def sync(match_id: str) -> Response:
    try:
        queue = msgspec.convert(json_body(), SyncRequest)
    except msgspec.ValidationError as error:
        raise Invalid("queue", "the app couldn't read the hands that were saved on this phone.") from error
    with match_service().locked():  # The reply describes the match as the sync left it.
        outcome = sync_hands(household(), match_id, queue, caller().device)
        return as_json(msgspec.structs.asdict(outcome) | {"game": _game(match_id)})


@pages.post("/matches/<match_id>/rematch")
def rematch(match_id: str) -> Response:
    request_id = request.form.get("queued_as", "")[:MAX_REQUEST_ID_LENGTH] or None
    submission = Submission(caller().device, request_id=request_id, digest=request_id)
    if not request_id:
        return form_success(
            url_for("table.page", match_id=start_match.rematch(household(), match_id, submission))
        )
    version = request.form.get("basis_version", type=int)
    basis = None if version is None else BaseVersion(request.form["basis_match"], version)
    seconds_ago = request.form.get("seconds_ago", type=float)
    rematch_id = start_match.sync_offline_rematch(household(), match_id, submission, basis, seconds_ago)
    # Release 1.1's pages append paths to this URL, and name the household in a header.
    url = url_for("table.page", match_id=rematch_id, household=None)
    return as_json({"next": url, "game": _game(rematch_id)})


def _game(match_id: str) -> dict[str, object]:
    table = match_service().table(match_id)
    return table_view.script_state(table, badges(table.match.players)) | offline_view.script_state(table)
