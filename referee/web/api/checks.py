"""Rule checks and photo reading, which need no match."""

from collections.abc import Callable
from typing import Any, get_type_hints

from flask import Response
from marshmallow import Schema

from card_vision import Reading
from referee import rules
from referee.web.api.blueprint import ApiBlueprint
from referee.web.request_body import read_uploaded_photo
from referee.web.responses import as_json
from referee.web.schemas import requests
from referee.web.schemas.responses import response_schema

routes = ApiBlueprint("checks", __name__)

_PHOTO_FORM_SCHEMA = {
    "type": "object",
    "required": ["photo"],
    "properties": {
        "photo": {"type": "string", "format": "binary"},
        "expect": {"type": "integer", "minimum": 0, "maximum": 52, "description": "How many cards it shows."},
        "jokers": {
            "type": "boolean",
            "description": "Whether to look for jokers, and list them in `unread`.",
        },
    },
}


def _add_check(name: str, summary: str, schema: type[Schema], check: Callable[..., object]) -> None:
    @routes.route(f"/check/{name}", methods=["POST"], endpoint=name)
    @routes.doc(summary=summary)
    @routes.arguments(schema)
    @routes.response(200, response_schema(get_type_hints(check)["return"]))
    def view(body: dict[str, Any]) -> Response:
        return as_json(check(**body))


_add_check("hand", "Count a hand", requests.CardsCheckSchema, rules.check_hand)
_add_check("spread", "Check a spread", requests.CardsCheckSchema, rules.check_spread)
_add_check("hit", "Check a hit", requests.HitQuestionSchema, rules.check_hit)
_add_check("wait", "Check whether a player may drop yet", requests.WaitQuestionSchema, rules.check_wait)
_add_check("drop", "Rule on a drop", requests.DropQuestionSchema, rules.check_drop)


@routes.route("/photos", methods=["POST"])
@routes.doc(
    requestBody={"required": True, "content": {"multipart/form-data": {"schema": _PHOTO_FORM_SCHEMA}}}
)
@routes.response(200, response_schema(Reading))
def photo() -> Response:
    """Read the cards in a photo"""
    reading, _ = read_uploaded_photo()
    return as_json(reading.as_dict())
