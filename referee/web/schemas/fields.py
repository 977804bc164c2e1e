"""Marshmallow fields for cards, players and rules. They check shape; the rules engine checks the rest."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load, validate

from referee.rules.model.base_types import MAX_PLAYERS, Player, ShownHand
from referee.rules.model.cards import DECK, MAX_TOTAL, Card, Cards, parse_cards
from referee.rules.model.house_rules import PRESET_NAMES, SETTINGS, HouseRules, Setting
from referee.rules.refusals import Invalid
from referee.store.name_validation import MAX_NAME_LENGTH, clean_name

_CARD = {"type": "string", "examples": ["10H"]}
_CARDS = [{"type": "array", "items": _CARD, "minItems": 1}, {"type": "string", "examples": ["AS 10H QD"]}]
_TOTAL = {"type": "integer", "minimum": 0, "maximum": MAX_TOTAL}


def integer(minimum: int, maximum: int, **options: Any) -> fields.Integer:
    bounds = validate.Range(minimum, maximum, error="must be from {min} to {max}.")
    messages: dict[str, Any] = dict.fromkeys(("invalid", "null"), "must be a whole number.")
    return fields.Integer(strict=True, validate=bounds, error_messages=messages, **options)


class BoundedList(fields.List[Any]):
    """A list whose length is checked before its items, so that a huge list is rejected at once."""

    def __init__(
        self, item: fields.Field[Any], min_items: int = 1, max_items: int = MAX_PLAYERS, **options: Any
    ) -> None:
        self._check_length = validate.Length(min_items, max_items, error="takes from {min} to {max:,} items.")
        super().__init__(item, validate=self._check_length, **options)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> Any:
        if isinstance(value, list):
            self._check_length(value)
        return tuple(super()._deserialize(value, attr, data, **options))


class CardField(fields.Field[Card]):
    def __init__(self, **options: Any) -> None:
        super().__init__(metadata=_CARD, **options)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> Card:
        if not isinstance(value, str):
            raise ValidationError("must be a card, such as 10H.")
        return Card(value, jokers=True)


class CardsField(fields.Field[Any]):
    """A list of cards, or one string of them. With `or_total`, it also accepts a hand's total."""

    def __init__(self, *, or_total: bool = False, **options: Any) -> None:
        shapes: list[object] = [*_CARDS, _TOTAL] if or_total else [*_CARDS]
        if options.get("allow_none"):
            shapes.append({"type": "null"})
        super().__init__(metadata={"anyOf": shapes}, **options)
        self._total = integer(0, MAX_TOTAL) if or_total else None

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> ShownHand:
        if self._total and isinstance(value, int | float):
            return self._total.deserialize(value)
        is_list = isinstance(value, list) and all(isinstance(item, str) for item in value[: len(DECK) + 1])
        if not (is_list or isinstance(value, str)):
            raise ValidationError("must be a list of cards, or one string of them.")
        cards: Cards = parse_cards(value, jokers=True)
        if not cards:
            raise ValidationError("give at least one card.")
        return cards


class PlayerField(fields.Field[Player | str]):
    """A name, or `{"id": …}`. A name next to the id, as in the log, is ignored."""

    def __init__(self) -> None:
        by_name = {"type": "string", "minLength": 1, "maxLength": MAX_NAME_LENGTH}
        by_id = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
        super().__init__(metadata={"anyOf": [by_name, by_id]})

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> Player | str:
        if isinstance(value, dict) and isinstance(value.get("id"), str) and len(value["id"]) <= 64:
            return Player(value["id"], "")
        if not isinstance(value, str):
            raise ValidationError('must be a name, or {"id": …}.')
        try:
            return clean_name(value)
        except Invalid as error:
            raise ValidationError(error.problem) from error


def _setting_field(setting: Setting) -> fields.Field[Any]:
    shape: dict[str, Any] = {"enum": list(setting.values)}
    if isinstance(setting.values, range):
        kind = ["integer", "null"] if setting.optional else "integer"
        shape = {"type": kind, "minimum": setting.values[0], "maximum": setting.values[-1]}
    if setting.many:
        shape = {"type": "array", "items": shape}
    description = f"{setting.label}. {setting.meaning}"
    return fields.Raw(allow_none=setting.optional, metadata=shape | {"description": description})


class RulesSchema(Schema):
    """A preset, plus any settings."""

    class Meta:
        include = {  # noqa: RUF012
            "preset": fields.String(metadata={"enum": list(PRESET_NAMES)}),
            **{name: _setting_field(setting) for name, setting in SETTINGS.items()},
        }

    @post_load
    def _to_rules(self, data: dict[str, Any], **_options: Any) -> HouseRules:
        return HouseRules.of(**data)
