"""Takes the hands that a phone tallied with no signal. An installed phone relies on this route for good."""

import msgspec
from flask import Blueprint, Response

from referee.matches import queued
from referee.rules.refusals import Invalid
from referee.web.access import caller
from referee.web.bodies import json_body
from referee.web.context import household
from referee.web.responses import as_json

pages = Blueprint("tally", __name__)


@pages.post("/matches/<match_id>/queued")
def hand_in(match_id: str) -> Response:
    try:
        queue = msgspec.convert(json_body(), queued.Queue)
    except msgspec.ValidationError as error:
        raise Invalid("queue", "the referee could not read the hands that this phone kept.") from error
    return as_json(queued.hand_in(household(), match_id, queue, caller().device))
