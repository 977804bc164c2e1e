"""Response schemas for the OpenAPI document, generated from the response types' annotations.

All of them allow unknown fields and values, because a later release may add some.
"""

from datetime import datetime
from functools import cache
from types import NoneType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from marshmallow import INCLUDE, Schema, fields

from referee.rules.model.cards import Card
from referee.web.schemas.moves import schema_refs, union_members

_SIMPLE_FIELDS: dict[type, type[fields.Field[Any]]] = {
    bool: fields.Boolean,
    int: fields.Integer,
    float: fields.Float,
    str: fields.String,
    Card: fields.String,
    datetime: fields.DateTime,
    dict: fields.Dict,
}
_ANY_MOVE = {"type": "object", "required": ["type"], "properties": {"type": {"type": "string"}}}


class _OpenSchema(Schema):
    class Meta:
        unknown = INCLUDE


@cache
def response_schema(response_type: type) -> type[Schema]:
    hints = get_type_hints(response_type)
    names = getattr(response_type, "__struct_encode_fields__", hints)
    schema_fields = {name: _field(hint) for name, hint in zip(names, hints.values(), strict=True)}
    return type(response_type.__name__, (_OpenSchema,), schema_fields)


def _field(hint: Any) -> fields.Field[Any]:
    kinds = [member for member in union_members(hint) if member is not NoneType]
    options: dict[str, Any] = {"required": True, "allow_none": NoneType in union_members(hint)}
    if len(kinds) > 1:
        return fields.Raw(metadata={"anyOf": [*schema_refs(kinds), _ANY_MOVE]})
    (kind,) = kinds
    if get_origin(kind) is Literal:
        return fields.String(metadata={"description": f"So far: {', '.join(get_args(kind))}."}, **options)
    if get_origin(kind) in (list, tuple):
        return fields.List(_field(get_args(kind)[0]), **options)
    simple_field = _SIMPLE_FIELDS.get(get_origin(kind) or kind)
    return simple_field(**options) if simple_field else fields.Nested(response_schema(kind), **options)
