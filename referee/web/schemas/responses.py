"""The schemas by which the OpenAPI document describes answers, derived from the answers' own declarations.

All are open, since a later release may add a field, a move or a value.
"""

from datetime import datetime
from functools import cache
from types import NoneType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from marshmallow import INCLUDE, Schema, fields

from referee.rules import Ruling
from referee.rules.model.cards import Card
from referee.web.schemas.moves import alternatives, references

_PUBLISHED_AS: dict[type, str] = {Ruling: "Result"}
_PLAIN: dict[type, type[fields.Field[Any]]] = {
    bool: fields.Boolean,
    int: fields.Integer,
    float: fields.Float,
    str: fields.String,
    Card: fields.String,
    datetime: fields.DateTime,
    dict: fields.Dict,
}
_ANY_MOVE = {"type": "object", "required": ["type"], "properties": {"type": {"type": "string"}}}


class _Open(Schema):
    class Meta:
        unknown = INCLUDE


@cache
def describing(answer: type) -> type[Schema]:
    hints = get_type_hints(answer)
    names = getattr(answer, "__struct_encode_fields__", hints)
    parts = {name: _field(hint) for name, hint in zip(names, hints.values(), strict=True)}
    return type(_PUBLISHED_AS.get(answer, answer.__name__), (_Open,), parts)


def _field(hint: Any) -> fields.Field[Any]:
    kinds = [each for each in alternatives(hint) if each is not NoneType]
    options: dict[str, Any] = {"required": True, "allow_none": NoneType in alternatives(hint)}
    if len(kinds) > 1:
        return fields.Raw(metadata={"anyOf": [*references(kinds), _ANY_MOVE]})
    (kind,) = kinds
    if get_origin(kind) is Literal:
        return fields.String(metadata={"description": f"So far: {', '.join(get_args(kind))}."}, **options)
    if get_origin(kind) in (list, tuple):
        return fields.List(_field(get_args(kind)[0]), **options)
    plain = _PLAIN.get(get_origin(kind) or kind)
    return plain(**options) if plain else fields.Nested(describing(kind), **options)
