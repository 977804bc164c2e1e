"""Request schemas for moves, generated from the move structs' type annotations."""

from collections.abc import Iterable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from marshmallow import Schema, ValidationError, fields, post_load, validate

from referee.rules.grammar import join_words
from referee.rules.model import moves
from referee.rules.model.base_types import MAX_PLAYERS, SERVER_ONLY, InputLimits, Player
from referee.rules.model.cards import Card, Cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.refusals import Refusal
from referee.web.schemas.fields import (
    BoundedList,
    CardField,
    CardsField,
    PlayerField,
    RulesSchema,
    integer,
)

API_MOVES: tuple[type, ...] = get_args(moves.ApiMove)
_SIMPLE_FIELDS: dict[type, type[fields.Field[Any]]] = {
    Card: CardField,
    bool: fields.Boolean,
    str: fields.String,
}


def move_type(move: Any) -> str:
    return str(move.__struct_config__.tag)


def schema_name(struct: type) -> str:
    return move_type(struct).title().replace("_", "") + "Move" if struct in API_MOVES else struct.__name__


def schema_refs(allowed: Iterable[type]) -> list[dict[str, str]]:
    return [{"$ref": f"#/components/schemas/{schema_name(move)}"} for move in allowed if move in API_MOVES]


class MoveField(fields.Field[moves.Move]):
    def __init__(self, allowed: Iterable[type]) -> None:
        self._allowed = {move_type(move): move for move in allowed if move in API_MOVES}
        super().__init__(metadata={"oneOf": schema_refs(self._allowed.values())})

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> moves.Move:
        if not isinstance(value, dict):
            raise ValidationError("a move is an object with a type.")
        if not isinstance(value.get("type"), str) or value["type"] not in self._allowed:
            raise ValidationError({"type": [f"must be {join_words(self._allowed, 'or')}."]})
        move: moves.Move = schema_for(self._allowed[value["type"]]).load(value)
        if isinstance(move, moves.Reveal) and (move.cards is None) == (move.total is None):
            raise ValidationError({"cards": ["give either cards or a total."]})
        if move == moves.AdjustScores():
            raise ValidationError({"points": ["give points, chips or both."]})
        if move == moves.CorrectTracking():
            raise ValidationError({"turn": ["give at least one of turn, waits and card_counts."]})
        return move


class _MoveList(BoundedList):
    """A list of moves. Adds the move's index to a refusal, such as a bad card, raised during parsing."""

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> Any:
        try:
            return super()._deserialize(value, attr, data, **options)
        except Refusal as refusal:
            refusal.details["move"] = next(
                index for index, move in enumerate(value) if self._is_refused(move)
            )
            raise

    def _is_refused(self, move: object) -> bool:
        try:
            self.inner.deserialize(move)
        except (Refusal, ValidationError) as error:
            return isinstance(error, Refusal)
        return False


@cache
def schema_for(struct: Any) -> Schema:
    """Returns a schema that loads a struct. A field with a default may be omitted, but not null."""

    class StructSchema(Schema):
        @post_load
        def _build(self, data: dict[str, Any], **_options: Any) -> Any:
            data.pop("type", None)
            return struct(**data)

    struct_fields = {
        field.name: field_for(field.type, required=field.required, data_key=field.encode_name)
        for field in msgspec.structs.fields(struct)
        if SERVER_ONLY not in get_args(field.type)
    }
    tag = {}
    if struct in API_MOVES:
        tag["type"] = fields.String(required=True, validate=validate.OneOf([move_type(struct)]))
    return StructSchema.from_dict({**tag, **struct_fields}, name=schema_name(struct))()


def union_members(type_hint: Any) -> list[Any]:
    """Returns the members of a union type, or the type itself."""
    return list(get_args(type_hint)) if get_origin(type_hint) in (Union, UnionType) else [type_hint]


def field_for(type_hint: Any, **options: Any) -> fields.Field[Any]:
    kinds = [member for member in union_members(type_hint) if member is not NoneType]
    if Cards in kinds:
        return CardsField(or_total=len(kinds) > 1, **options)
    if len(kinds) > 1:
        return PlayerField() if Player in kinds else MoveField(kinds)
    kind, *annotations = get_args(kinds[0]) if get_origin(kinds[0]) is Annotated else kinds
    if get_origin(kind) is tuple:
        item = get_args(kind)[0]
        item_field = field_for(item, allow_none=True) if NoneType in union_members(item) else field_for(item)
        list_field = _MoveList if item == moves.Move else BoundedList
        return list_field(item_field, *_bounds(annotations, 1, MAX_PLAYERS), **options)
    if get_origin(kind) is Literal:
        return fields.String(validate=validate.OneOf(get_args(kind)), **options)
    if kind is int:  # An int with no declared bounds is an index into the players or spreads.
        return integer(*_bounds(annotations, 0, MAX_PLAYERS - 1), **options)
    if kind in _SIMPLE_FIELDS:
        return _SIMPLE_FIELDS[kind](**options)
    return fields.Nested(RulesSchema if kind is HouseRules else schema_for(kind), **options)


def _bounds(annotations: Iterable[object], minimum: int, maximum: int) -> InputLimits:
    return next(
        (annotation for annotation in annotations if isinstance(annotation, InputLimits)),
        InputLimits(minimum, maximum),
    )
