"""A tap as a page's script sends it."""

from marshmallow import ValidationError

from referee.assist.tap_moves import Tap
from referee.matches.steps import Submission
from referee.rules.model.state import Match
from referee.web.context import referee
from referee.web.errors import first_fault
from referee.web.pages import form_fields
from referee.web.request_body import json_body, submission_of
from referee.web.schemas.requests import TapSchema

_SCHEMA = TapSchema()


def tap_sent(match_id: str) -> tuple[Tap, Submission]:
    try:
        body = _SCHEMA.load(json_body())
    except ValidationError as error:
        _refuse_a_typed_total(referee().table(match_id).match, error)
        raise
    return Tap(**{name: body[name] for name in Tap.__struct_fields__ if name in body}), submission_of(body)


def _refuse_a_typed_total(match: Match, error: ValidationError) -> None:
    """A total is the only part of a tap that a person types."""
    match first_fault(error.messages).field.split("."):
        case ["moves", place, "total"]:
            move = json_body()["moves"][int(place)]
            if move.get("player") in match.order:
                form_fields.total("total", match.name(move["player"]), move["total"])
