"""One schema for each type of move."""

from collections.abc import Iterable
from typing import Any, get_args

from marshmallow import Schema, ValidationError, fields, post_load, validate

from referee.rules import moves
from referee.rules.cards import HIGHEST_TOTAL
from referee.rules.kinds import MOST_SEATS, Ending, Source
from referee.rules.refusals import Refusal
from referee.rules.waits import LONGEST_CORRECTION
from referee.rules.words import listing
from referee.web.schemas.fields import CardField, CardsField, PlayerField, RulesSchema, Some, index, whole

MOST_MOVES = 100
MOST_REWRITTEN_MOVES = 1000

SCHEMAS: dict[type, Schema] = {}


def type_of(move: Any) -> str:
    return str(move.__struct_config__.tag)


def schema_name(move: type) -> str:
    return type_of(move).title().replace("_", "") + "Move"


class MoveField(fields.Field[moves.Move]):
    def __init__(self, allowed: Iterable[type]) -> None:
        self._allowed = {type_of(move): move for move in allowed}
        refs = [{"$ref": f"#/components/schemas/{schema_name(move)}"} for move in self._allowed.values()]
        super().__init__(metadata={"oneOf": refs})

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> moves.Move:
        if not isinstance(value, dict):
            raise ValidationError("a move is an object with a type.")
        if not isinstance(value.get("type"), str) or value["type"] not in self._allowed:
            raise ValidationError({"type": [f"must be {listing(self._allowed, 'or')}."]})
        kind = self._allowed[value["type"]]
        loaded = SCHEMAS[kind].load(value)
        del loaded["type"]
        move: moves.Move = kind(**loaded)
        if isinstance(move, moves.Reveal) and len(loaded) != 2:
            raise ValidationError({"cards": ["give either cards or a total."]})
        if isinstance(move, moves.Correct) and not loaded:
            raise ValidationError({"turn": ["give at least one of turn, waits and card_counts."]})
        return move


class _Moves(Some):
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


class ClaimSchema(Schema):
    player = index(required=True)
    cards = CardsField(required=True)

    @post_load
    def _to_claim(self, data: dict[str, Any], **_options: Any) -> moves.Claim:
        return moves.Claim(**data)


def _move(kind: type, **parts: fields.Field[Any]) -> None:
    tag = fields.String(required=True, validate=validate.OneOf([type_of(kind)]))
    SCHEMAS[kind] = Schema.from_dict({"type": tag, **parts}, name=schema_name(kind))()


def _one_of(choices: object) -> fields.String:
    return fields.String(required=True, validate=validate.OneOf(get_args(choices)))


def _result_parts() -> dict[str, fields.Field[Any]]:
    return {"ending": _one_of(Ending), "winners": Some(index(), 0, required=True), "dropper": index()}


_player = index(required=True)
_move(moves.Deal, dealer=index(), upcard=CardField(), hands=Some(CardsField(allow_none=True)))
_move(moves.OpeningTonk, claims=Some(fields.Nested(ClaimSchema), 1, MOST_SEATS, required=True))
_move(moves.Draw, player=_player, source=_one_of(Source), card=CardField())
_move(moves.LaySpread, player=_player, cards=CardsField(required=True))
_move(moves.Hit, player=_player, spread=index(required=True), card=CardField(required=True))
_move(moves.Discard, player=_player, card=CardField())
_move(moves.PassTo, player=_player)
_move(moves.Drop, player=_player)
_move(moves.StockOut, player=_player)
_move(moves.Reveal, player=_player, cards=CardsField(), total=whole(1, HIGHEST_TOTAL))
_move(moves.Declare, **_result_parts())
_move(
    moves.Settle,
    dropper=index(required=True),
    hands=Some(CardsField(or_total=True, allow_none=True), required=True),
)
_move(moves.Amend, hand=whole(1, 10**7, required=True), **_result_parts())
_move(moves.Rewrite, moves=Some(MoveField(get_args(moves.HandMove)), 1, MOST_REWRITTEN_MOVES, required=True))
_move(
    moves.Correct,
    turn=index(),
    waits=Some(whole(0, LONGEST_CORRECTION, allow_none=True)),
    card_counts=Some(whole(1, 8, allow_none=True)),
)
_move(
    moves.Reseat, order=Some(index(), required=True), add=Some(PlayerField(), 0, MOST_SEATS), dealer=index()
)
_move(moves.SetRules, rules=fields.Nested(RulesSchema, required=True))
_move(moves.End)


def step_of_moves(fewest: int = 1, **options: Any) -> Some:
    return _Moves(MoveField(SCHEMAS), fewest, MOST_MOVES, **options)
