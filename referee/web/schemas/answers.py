"""The answers, as the OpenAPI document describes them. A test holds the real ones to it."""

from typing import Any, get_args

from marshmallow import Schema, fields

from referee.rules.kinds import Ending, Phase
from referee.store.records import EntryKind, Kind
from referee.web.schemas.fields import RulesSchema
from referee.web.schemas.moves import SCHEMAS, MoveField


def _int(null: bool = False) -> fields.Integer:
    return fields.Integer(required=True, allow_none=null)


def _text(null: bool = False) -> fields.String:
    return fields.String(required=True, allow_none=null)


def _flag() -> fields.Boolean:
    return fields.Boolean(required=True)


def _time() -> fields.DateTime:
    return fields.DateTime(required=True)


def _list(item: fields.Field[Any] | type[Schema], null: bool = False) -> fields.List[Any]:
    return fields.List(
        fields.Nested(item) if isinstance(item, type) else item, required=True, allow_none=null
    )


def _growing(choices: object) -> fields.String:
    return fields.String(required=True, metadata={"description": f"So far: {', '.join(get_args(choices))}."})


class SpreadSchema(Schema):
    kind = _text()
    cards = _list(_text())


class LaidSpreadSchema(SpreadSchema):
    owner = _int()
    accepts = _list(_text())


class ScoreSchema(Schema):
    id = _text()
    name = _text()
    points = _int()


class SeatSchema(ScoreSchema):
    card_count = _int()
    known = _list(_text())
    wait = _int()
    can_drop = _flag()


class ResultSchema(Schema):
    hand = _int()
    ending = _growing(Ending)
    dropper = _int(null=True)
    winners = _list(_int())
    points = _int()
    totals = _list(_int(null=True), null=True)
    shown = _list(_list(_text(), null=True))
    declared = _flag()
    house = _flag()
    rule = _text()
    reason = _text()


class TimerSchema(Schema):
    deadline = fields.DateTime(required=True, allow_none=True)
    paused_seconds = fields.Float(required=True, allow_none=True)


class _Listed(Schema):
    id = _text()
    version = _int()
    created_at = _time()
    note = _text()
    hand = _int()
    winner = _int(null=True)


class StateSchema(_Listed):
    kind = _growing(Kind)
    rules = fields.Nested(RulesSchema, required=True)
    order = _list(_int())
    phase = _growing(Phase)
    dealer = _int()
    turn = _int(null=True)
    drawn = _flag()
    dropper = _int(null=True)
    stock = _int(null=True)
    timer = fields.Nested(TimerSchema, required=True, allow_none=True)
    players = _list(SeatSchema)
    spreads = _list(LaidSpreadSchema)
    moves = _list(MoveField(SCHEMAS))
    results = _list(ResultSchema)


class ListedMatchSchema(_Listed):
    over = _flag()
    players = _list(ScoreSchema)


class MatchListSchema(Schema):
    matches = _list(ListedMatchSchema)
    next = _text(null=True)


class EntrySchema(Schema):
    version = _int()
    kind = _growing(EntryKind)
    at = _time()
    moves = _list(MoveField(SCHEMAS))


class LogSchema(Schema):
    entries = _list(EntrySchema)


class HandCheckSchema(Schema):
    cards = _list(_text())
    total = _int()
    opening_tonk = _flag()
    spreads = _list(SpreadSchema)


class HitCheckSchema(Schema):
    valid = _flag()
    reason = _text()


class SpreadCheckSchema(HitCheckSchema):
    kind = _text(null=True)


class WaitCheckSchema(Schema):
    may_drop = _flag()
    wait = _int()
    reason = _text()


class SeenCardSchema(Schema):
    card = _text()
    confidence = fields.Float(required=True)
    doubtful = _flag()
    alternatives = _list(_text())
    corners = _list(_list(fields.Float()))


class GroupSchema(Schema):
    cards = _list(_text())
    box = _list(fields.Float())


class ReadingSchema(Schema):
    sure = _flag()
    advice = _text(null=True)
    cards = _list(SeenCardSchema)
    groups = _list(GroupSchema)


class FaultSchema(Schema):
    code = _text()
    message = _text()
    details = fields.Dict(required=True)


class RefusalSchema(Schema):
    error = fields.Nested(FaultSchema, required=True)
