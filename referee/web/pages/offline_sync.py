"""Syncs hands that were scored offline. Installed phones depend on this route, so it must not change."""

import msgspec
from flask import Blueprint, Response

from referee.matches import offline_sync
from referee.rules.refusals import Invalid
from referee.web.access import caller
from referee.web.context import household
from referee.web.request_body import json_body
from referee.web.responses import as_json

pages = Blueprint("offline_sync", __name__)


@pages.post("/matches/<match_id>/queued")
def sync(match_id: str) -> Response:
    try:
        queue = msgspec.convert(json_body(), offline_sync.SyncRequest)
    except msgspec.ValidationError as error:
        raise Invalid("queue", "the referee could not read the hands that this phone kept.") from error
    return as_json(offline_sync.sync_hands(household(), match_id, queue, caller().device))
