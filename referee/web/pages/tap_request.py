"""Parses a tap that a page's script sent."""

from marshmallow import ValidationError

from referee.assist.tap_moves import Tap
from referee.matches.steps import Submission
from referee.rules.model.state import Match
from referee.web.context import match_service
from referee.web.errors import first_validation_error
from referee.web.pages import form_fields
from referee.web.request_body import json_body, json_submission
from referee.web.schemas.requests import TapSchema

_SCHEMA = TapSchema()


def read_tap(match_id: str) -> tuple[Tap, Submission]:
    try:
        body = _SCHEMA.load(json_body())
    except ValidationError as error:
        _explain_bad_total(match_service().table(match_id).match, error)
        raise
    return Tap(**{name: body[name] for name in Tap.__struct_fields__ if name in body}), json_submission(body)


def _explain_bad_total(match: Match, error: ValidationError) -> None:
    """Raises a readable refusal for a bad total, because it is the only part of a tap that a user types."""
    match first_validation_error(error.messages).field.split("."):
        case ["moves", index, "total"]:
            move = json_body()["moves"][int(index)]
            if move.get("player") in match.order:
                form_fields.check_total("total", match.name(move["player"]), move["total"], match.rules)
