"""JSON encoding for everything stored. Decoding checks types and bounds, so it also validates imports."""

from functools import cache
from typing import Any, TypeVar

import msgspec

from referee.rules.model.cards import Card

Value = TypeVar("Value")

_ENCODER = msgspec.json.Encoder(enc_hook=str)


def encode(value: object) -> bytes:
    return _ENCODER.encode(value)


def encode_text(value: object) -> str:
    return encode(value).decode()


def to_builtins(value: object) -> Any:
    """Converts a value to dicts, lists and strings."""
    return msgspec.to_builtins(value, enc_hook=str)


def decode(raw: str | bytes | msgspec.Raw, value_type: type[Value]) -> Value:
    value: Value = _decoder(value_type).decode(raw)  # type: ignore[arg-type]
    return value


@cache
def _decoder(value_type: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(value_type, dec_hook=_decode_card)


def _decode_card(_type: type, label: object) -> Card:
    if not isinstance(label, str):
        raise TypeError("Expected a card")
    return Card(label, jokers=True)
