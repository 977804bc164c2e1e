"""Questions that need no match."""

from typing import Any

from flask import Response

from card_vision import Reading
from referee import rules
from referee.web.api.blueprint import Blueprint
from referee.web.photo_upload import read_upload
from referee.web.responses import as_json
from referee.web.schemas import requests
from referee.web.schemas.responses import describing

routes = Blueprint("checks", __name__)
Body = dict[str, Any]

_UPLOAD = {
    "type": "object",
    "required": ["photo"],
    "properties": {
        "photo": {"type": "string", "format": "binary"},
        "expect": {"type": "integer", "minimum": 0, "maximum": 52, "description": "How many cards it shows."},
    },
}


@routes.route("/check/hand", methods=["POST"])
@routes.arguments(requests.CardsCheckSchema)
@routes.response(200, describing(rules.HandCheck))
def hand(body: Body) -> Response:
    """Count a hand"""
    return as_json(rules.check_hand(**body))


@routes.route("/check/spread", methods=["POST"])
@routes.arguments(requests.CardsCheckSchema)
@routes.response(200, describing(rules.SpreadCheck))
def spread(body: Body) -> Response:
    """Check a spread"""
    return as_json(rules.check_spread(**body))


@routes.route("/check/hit", methods=["POST"])
@routes.arguments(requests.HitQuestionSchema)
@routes.response(200, describing(rules.HitCheck))
def hit(body: Body) -> Response:
    """Check a hit"""
    return as_json(rules.check_hit(**body))


@routes.route("/check/wait", methods=["POST"])
@routes.arguments(requests.WaitQuestionSchema)
@routes.response(200, describing(rules.WaitCheck))
def wait(body: Body) -> Response:
    """Check whether a player may drop yet"""
    return as_json(rules.check_wait(**body))


@routes.route("/check/drop", methods=["POST"])
@routes.arguments(requests.DropQuestionSchema)
@routes.response(200, describing(rules.Ruling))
def drop(body: Body) -> Response:
    """Rule on a drop"""
    return as_json(rules.check_drop(**body))


@routes.route("/photos", methods=["POST"])
@routes.doc(requestBody={"required": True, "content": {"multipart/form-data": {"schema": _UPLOAD}}})
@routes.response(200, describing(Reading))
def photo() -> Response:
    """Read the cards in a photo"""
    reading, _ = read_upload()
    return as_json(reading.as_dict())
