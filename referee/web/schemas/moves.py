"""The schemas that read moves, derived from the moves' own declarations."""

from collections.abc import Iterable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from marshmallow import Schema, ValidationError, fields, post_load, validate

from referee.rules.model import moves
from referee.rules.model.base_types import MAX_PLAYERS, Bounds, Player
from referee.rules.model.cards import Card, Cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.refusals import Refusal
from referee.rules.text_format import listing
from referee.web.schemas.fields import BoundedList, CardField, CardsField, PlayerField, RulesSchema, whole

MOVES: tuple[type, ...] = get_args(moves.ApiMove)
_SIMPLE_FIELDS: dict[type, type[fields.Field[Any]]] = {
    Card: CardField,
    bool: fields.Boolean,
    str: fields.String,
}


def type_of(move: Any) -> str:
    return str(move.__struct_config__.tag)


def schema_name(shape: type) -> str:
    return type_of(shape).title().replace("_", "") + "Move" if shape in MOVES else shape.__name__


def references(allowed: Iterable[type]) -> list[dict[str, str]]:
    return [{"$ref": f"#/components/schemas/{schema_name(move)}"} for move in allowed if move in MOVES]


class MoveField(fields.Field[moves.Move]):
    def __init__(self, allowed: Iterable[type]) -> None:
        self._allowed = {type_of(move): move for move in allowed if move in MOVES}
        super().__init__(metadata={"oneOf": references(self._allowed.values())})

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> moves.Move:
        if not isinstance(value, dict):
            raise ValidationError("a move is an object with a type.")
        if not isinstance(value.get("type"), str) or value["type"] not in self._allowed:
            raise ValidationError({"type": [f"must be {listing(self._allowed, 'or')}."]})
        move: moves.Move = schema_for(self._allowed[value["type"]]).load(value)
        if isinstance(move, moves.Reveal) and (move.cards is None) == (move.total is None):
            raise ValidationError({"cards": ["give either cards or a total."]})
        if move == moves.Adjust():
            raise ValidationError({"points": ["give points, chips or both."]})
        if move == moves.Correct():
            raise ValidationError({"turn": ["give at least one of turn, waits and card_counts."]})
        return move


class _Moves(BoundedList):
    """A bad card is refused while it is read, and that refusal names its move as any other does."""

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> Any:
        try:
            return super()._deserialize(value, attr, data, **options)
        except Refusal as refusal:
            refusal.details["move"] = next(number for number, move in enumerate(value) if self._refuses(move))
            raise

    def _refuses(self, move: object) -> bool:
        try:
            self.inner.deserialize(move)
        except (Refusal, ValidationError) as error:
            return isinstance(error, Refusal)
        return False


def step_of_moves() -> fields.Field[Any]:
    return field_for(Annotated[tuple[moves.Move, ...], Bounds(1, moves.MAX_MOVES)], required=True)


@cache
def schema_for(shape: Any) -> Schema:
    """Loads a struct. A field with a default may be left out, but is never null."""

    class Loads(Schema):
        @post_load
        def _build(self, data: dict[str, Any], **_options: Any) -> Any:
            data.pop("type", None)
            return shape(**data)

    parts = {
        each.name: field_for(each.type, required=each.required) for each in msgspec.structs.fields(shape)
    }
    if shape in MOVES:
        parts = {"type": fields.String(required=True, validate=validate.OneOf([type_of(shape)])), **parts}
    return Loads.from_dict({**parts}, name=schema_name(shape))()


def alternatives(hint: Any) -> list[Any]:
    return list(get_args(hint)) if get_origin(hint) in (Union, UnionType) else [hint]


def field_for(hint: Any, **options: Any) -> fields.Field[Any]:
    kinds = [each for each in alternatives(hint) if each is not NoneType]
    if Cards in kinds:
        return CardsField(or_total=len(kinds) > 1, **options)
    if len(kinds) > 1:
        return PlayerField() if Player in kinds else MoveField(kinds)
    kind, *notes = get_args(kinds[0]) if get_origin(kinds[0]) is Annotated else kinds
    if get_origin(kind) is tuple:
        item = get_args(kind)[0]
        each = field_for(item, allow_none=True) if NoneType in alternatives(item) else field_for(item)
        return (_Moves if item == moves.Move else BoundedList)(
            each, *_bounds(notes, 1, MAX_PLAYERS), **options
        )
    if get_origin(kind) is Literal:
        return fields.String(validate=validate.OneOf(get_args(kind)), **options)
    if kind is int:  # With no bounds of its own, a number is a place in a list of players or spreads.
        return whole(*_bounds(notes, 0, MAX_PLAYERS - 1), **options)
    if kind in _SIMPLE_FIELDS:
        return _SIMPLE_FIELDS[kind](**options)
    return fields.Nested(RulesSchema if kind is HouseRules else schema_for(kind), **options)


def _bounds(notes: Iterable[object], *otherwise: int) -> Bounds:
    return next((note for note in notes if isinstance(note, Bounds)), Bounds(*otherwise))
