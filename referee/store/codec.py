"""JSON for everything that is stored. Decoding checks types and bounds, so it also guards an import."""

from functools import cache
from typing import Any, TypeVar

import msgspec

from referee.rules.model.cards import Card

Value = TypeVar("Value")

_ENCODER = msgspec.json.Encoder(enc_hook=str)


def encode(value: object) -> bytes:
    return _ENCODER.encode(value)


def text(value: object) -> str:
    return encode(value).decode()


def plain(value: object) -> Any:
    """The same value as dicts, lists and strings."""
    return msgspec.to_builtins(value, enc_hook=str)


def decode(raw: str | bytes | msgspec.Raw, shape: type[Value]) -> Value:
    value: Value = _decoder(shape).decode(raw)  # type: ignore[arg-type]
    return value


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape, dec_hook=_card)


def _card(_shape: type, written: object) -> Card:
    if not isinstance(written, str):
        raise TypeError("Expected a card")
    return Card(written)
