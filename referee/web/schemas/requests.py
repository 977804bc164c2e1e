"""Schemas for request bodies and query strings."""

from typing import Annotated

import msgspec
from marshmallow import Schema, fields, validate

from referee.assist.tap_moves import Tap
from referee.rules.model.base_types import MAX_PLAYERS, MAX_SEATS, MIN_SEATS, InputLimits
from referee.rules.model.cards import DECK
from referee.rules.model.house_rules import DEFAULT_RULES
from referee.rules.model.moves import MAX_MOVES, Move
from referee.store.records import MAX_REQUEST_ID_LENGTH
from referee.web.schemas.fields import BoundedList, CardField, CardsField, PlayerField, RulesSchema, integer
from referee.web.schemas.moves import field_for

MAX_TURN = 9999
MAX_SEAT_OFFSET = 100


class _IdempotentSchema(Schema):
    request_id = fields.String(validate=validate.Length(1, MAX_REQUEST_ID_LENGTH))


class _WithRulesSchema(Schema):
    rules = fields.Nested(RulesSchema, load_default=lambda: DEFAULT_RULES, allow_none=False)


class NewMatchSchema(_IdempotentSchema, _WithRulesSchema):
    players = BoundedList(PlayerField(), MIN_SEATS, MAX_SEATS, required=True)
    dealer = integer(0, MAX_PLAYERS - 1)


class VersionedSchema(_IdempotentSchema):
    version = fields.Integer(strict=True)


class StepSchema(VersionedSchema):
    moves = field_for(Annotated[tuple[Move, ...], InputLimits(1, MAX_MOVES)], required=True)


class TapSchema(VersionedSchema):
    """A tap from a page's script."""

    class Meta:
        include = {field.name: field_for(field.type) for field in msgspec.structs.fields(Tap)}  # noqa: RUF012


class MatchListQuerySchema(Schema):
    after = fields.String(metadata={"description": "The `next` of the page before."})


class CardsCheckSchema(_WithRulesSchema):
    cards = CardsField(required=True)


class HitQuestionSchema(_WithRulesSchema):
    spread = CardsField(required=True)
    card = CardField(required=True)


class WaitQuestionSchema(_WithRulesSchema):
    turn = integer(1, MAX_TURN, required=True)
    hits = BoundedList(integer(0, MAX_TURN), 0, len(DECK))
    spreads = BoundedList(integer(0, MAX_TURN), 0, len(DECK))


class DropQuestionSchema(_WithRulesSchema):
    hands = BoundedList(CardsField(or_total=True), MIN_SEATS, MAX_SEATS, required=True)
    dropper = integer(0, MAX_PLAYERS - 1, required=True)


class PhotoFieldsSchema(Schema):
    expect = integer(0, len(DECK))
    player = integer(0, MAX_PLAYERS - 1)
    jokers = fields.Boolean(load_default=False, error_messages={"invalid": "must be true or false."})


class PhotoCatchUpSchema(Schema):
    version = fields.Integer(strict=True, required=True)
    groups = BoundedList(CardsField(), 0, len(DECK), required=True)
    answers = BoundedList(integer(0, MAX_PLAYERS - 1), 0, required=True)


class CameraSeatsSchema(Schema):
    """Each player's point in the camera's image, in fractions of its size. It may lie beside the image."""

    seats = fields.Dict(
        fields.Integer(),
        fields.Tuple([fields.Float(validate=validate.Range(-MAX_SEAT_OFFSET, MAX_SEAT_OFFSET))] * 2),
        load_default=dict,
    )
    fix_order = fields.Boolean(load_default=False)


class NewHouseholdSchema(Schema):
    name = fields.String(required=True)
    invite = fields.String(load_default="")
