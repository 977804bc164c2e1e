"""The bodies and queries of requests."""

import msgspec
from marshmallow import Schema, fields, validate

from referee.assist.tap_moves import Tap
from referee.rules.model.base_types import MAX_SEATS, MIN_SEATS
from referee.rules.model.cards import DECK
from referee.store.records import MAX_REQUEST_ID_LENGTH
from referee.web.schemas.fields import (
    BoundedList,
    CardField,
    CardsField,
    PlayerField,
    index,
    optional_rules,
    whole,
)
from referee.web.schemas.moves import field_for, step_of_moves

LAST_TURN = 9999


class _Repeatable(Schema):
    request_id = fields.String(validate=validate.Length(1, MAX_REQUEST_ID_LENGTH))


class NewMatchSchema(_Repeatable):
    players = BoundedList(PlayerField(), MIN_SEATS, MAX_SEATS, required=True)
    rules = optional_rules()
    dealer = index()


class VersionedSchema(_Repeatable):
    version = fields.Integer(strict=True)


class StepSchema(VersionedSchema):
    moves = step_of_moves()


class TapSchema(VersionedSchema):
    """The pages' own step."""

    class Meta:
        include = {each.name: field_for(each.type) for each in msgspec.structs.fields(Tap)}  # noqa: RUF012


class PageSchema(Schema):
    after = fields.String(metadata={"description": "The `next` of the page before."})


class _Check(Schema):
    rules = optional_rules()


class CardsCheckSchema(_Check):
    cards = CardsField(required=True)


class HitQuestionSchema(_Check):
    spread = CardsField(required=True)
    card = CardField(required=True)


class WaitQuestionSchema(_Check):
    turn = whole(1, LAST_TURN, required=True)
    hits = BoundedList(whole(0, LAST_TURN), 0, len(DECK))
    spreads = BoundedList(whole(0, LAST_TURN), 0, len(DECK))


class DropQuestionSchema(_Check):
    hands = BoundedList(CardsField(or_total=True), MIN_SEATS, MAX_SEATS, required=True)
    dropper = index(required=True)


class PhotoFieldsSchema(Schema):
    expect = whole(0, len(DECK))
    player = index()


class CatchUpSchema(Schema):
    version = fields.Integer(strict=True, required=True)
    groups = BoundedList(CardsField(), 0, len(DECK), required=True)
    answers = BoundedList(index(), 0, required=True)


class NewHouseholdSchema(Schema):
    name = fields.String(required=True)
    invite = fields.String(load_default="")
