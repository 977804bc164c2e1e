"""Parses a tap that a page's script sent."""

from typing import Any

from marshmallow import ValidationError

from referee.assist.tap_moves import Tap
from referee.matches.steps import Submission
from referee.rules.model.moves import Reveal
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
        match first_validation_error(error.messages).field.split("."):
            case ["moves", index, "total"]:
                typed = json_body()["moves"][int(index)]
                _check_total(match_id, typed.get("player"), typed["total"])
        raise
    for move in body.get("moves", ()):
        if isinstance(move, Reveal) and move.total is not None:
            _check_total(match_id, move.player, move.total)
    return Tap(**{name: body[name] for name in Tap.__struct_fields__ if name in body}), json_submission(body)


def _check_total(match_id: str, player: Any, total: object) -> None:
    """Raises a readable refusal for a bad total, because it is the only part of a tap that a user types."""
    match = match_service().table(match_id).match
    if player in match.order:
        form_fields.check_total("total", match.name(player), total, match.rules)
