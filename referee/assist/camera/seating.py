"""Gives a hand's moves to the right players, when the dealer or the seating order was wrong."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.rules.model.moves import AbandonHand, CorrectTracking, Deal, HandMove, Move, OpeningTonk, Reseat
from referee.rules.model.state import Match, clockwise
from referee.rules.play.decide import decide

Value = TypeVar("Value")


def reseat_step(match: Match, order: tuple[int, ...], dealer: int) -> tuple[Move, ...]:
    """Returns the step that seats the players anew. Each move stays with its place after the dealer."""
    seating = Reseat(order, dealer=dealer)
    if match.hand is None:
        return (seating,)
    players = _players_by_place(match, order, dealer)
    return AbandonHand(), seating, *(_reassign(move, players, match) for move in match.hand.moves)


def reseat(hypothesis: Hypothesis, order: tuple[int, ...], dealer: int) -> Hypothesis:
    match = hypothesis.match
    players = _players_by_place(match, order, dealer)
    return replace(
        hypothesis.with_seats(hypothesis.seats.for_order(order)),
        match=decide(match, reseat_step(match, order, dealer)).match,
        tapped=tuple(
            replace(each, move=replace(each.move, player=players[each.move.player]))
            for each in hypothesis.tapped
        ),
    )


def was_reseated(before: Match, after: Match) -> bool:
    """Returns whether a `reseat_step` in the middle of a hand is the only change."""
    if not (before.hand and after.hand) or set(before.order) != set(after.order):
        return False
    is_changed = (before.order, before.dealer) != (after.order, after.dealer)
    return is_changed and decide(before, reseat_step(before, after.order, after.dealer)).match == after


def _players_by_place(match: Match, order: Sequence[int], dealer: int) -> dict[int, int]:
    return dict(zip(clockwise(match.order, match.dealer), clockwise(order, dealer), strict=True))


def _reassign(move: HandMove, players: Mapping[int, int], match: Match) -> HandMove:
    def moved(values: tuple[Value | None, ...] | None) -> tuple[Value | None, ...] | None:
        return values and match.by_player({new: values[old] for old, new in players.items()})

    match move:
        case Deal():
            return Deal(None, move.upcard, moved(move.hands))
        case CorrectTracking():
            turn = None if move.turn is None else players[move.turn]
            return CorrectTracking(turn, moved(move.waits), moved(move.card_counts))
        case OpeningTonk():
            return move
        case _:
            return replace(move, player=players[move.player])
