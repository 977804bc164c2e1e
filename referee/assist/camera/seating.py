"""Notices that someone else dealt than the game says, and gives a hand's moves to the right players."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from referee.assist.camera.config import SEATS
from referee.assist.camera.inference.beam_search import BeamSearch
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import Observation, PileObservation
from referee.rules.model.moves import AbandonHand, CorrectTracking, Deal, HandMove, Move, OpeningTonk, Reseat
from referee.rules.model.state import Match, clockwise
from referee.rules.play.decide import decide
from referee.rules.play.hand_setup import is_untouched

Value = TypeVar("Value")


class DealerCheck:
    """Explains the opening of a hand once with each player as its dealer, if the seats are known."""

    def __init__(self, start: Hypothesis) -> None:
        match = start.match
        is_opening = not start.is_over and not match.over and (match.hand is None or is_untouched(match.hand))
        can_tell = is_opening and len(start.seats.known()) > 1
        self._dealer = match.dealer
        self._searches = {
            dealer: BeamSearch(
                reseat(start, match.order, dealer).plus_cost(
                    start.costs.other_dealer * (dealer != match.dealer)
                )
            )
            for dealer in (match.order if can_tell else ())
        }

    def other_dealer(self, observations: Sequence[Observation]) -> int | None:
        """Returns the player who seems to have dealt instead, if any."""
        if not self._searches:
            return None
        on_pile = [
            i for i, each in enumerate(observations) if isinstance(each, PileObservation) and each.whole
        ]
        opening = observations[: max(on_pile[: SEATS.dealer_check_cards], default=-1) + 1]
        costs = {dealer: search.explain(opening, {})[0].cost for dealer, search in self._searches.items()}
        likeliest = min(costs, key=costs.__getitem__)
        return likeliest if costs[likeliest] + SEATS.dealer_margin <= costs[self._dealer] else None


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
        hypothesis,
        match=decide(match, reseat_step(match, order, dealer)).match,
        seats=hypothesis.seats.for_order(order),
        discards=tuple(replace(each, taker=None) for each in hypothesis.discards),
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
