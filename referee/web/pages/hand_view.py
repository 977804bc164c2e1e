"""What the table page shows of a hand in play. Every tap renders this, so it avoids trying out moves."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, Literal

from referee.assist.available_actions import available_move_types, endings_in_use, endings_that_fit
from referee.matches.camera_referee import CAMERA_DEVICE
from referee.matches.last_event import describe_last_entry
from referee.matches.loaded_match import LoadedMatch
from referee.rules.grammar import pluralize
from referee.rules.messages import reasons
from referee.rules.messages.descriptions import describe_move
from referee.rules.model import moves
from referee.rules.model.state import Match, Seat, total_of
from referee.rules.play.card_locations import known_locations, possible_hits, reachable_cards
from referee.rules.play.decide import is_legal
from referee.web.schemas.moves import move_type

_MOVES_BEFORE_A_DROP = frozenset((moves.Draw, moves.Discard, moves.Drop, moves.StockOut, moves.PassTo))


@dataclass(frozen=True)
class SeatRow:
    player: int
    seat: Seat
    status: str
    tone: Literal["good", "warning", ""]
    total: int | None
    """The total of their hand, once all of it is known."""


def template_values(table: LoadedMatch, unknown_waits: Collection[int]) -> dict[str, Any]:
    match, hand = table.match, table.match.current_hand
    return {
        "hand": hand,
        "round": hand.turns_passed // len(match.order) + 1,
        "seat_rows": seat_rows(match, unknown_waits),
        "can_claim_opening": can_claim_opening(match),
        "last_move": _describe_last_move(table),
    }


def script_state(table: LoadedMatch) -> dict[str, Any]:
    """Returns the keys that the page's state has only during a hand. See `HandState` in js/hand/state.js."""
    match, hand = table.match, table.match.current_hand
    return {
        "turn": hand.turn,
        "dropper": hand.dropper,
        "stoppedAt": _stopped_at(table),
        "handSize": match.rules.hand_size,
        "seats": {player: _seat_state(match, player) for player in match.order},
        "locations": known_locations(match),
        "spreads": [
            {
                "owner": laid.owner,
                "kind": laid.spread.kind,
                "cards": laid.spread.cards,
                "accepts": possible_hits(match, laid),
            }
            for laid in hand.spreads
        ],
    }


def seat_rows(match: Match, unknown_waits: Collection[int]) -> list[SeatRow]:
    """`unknown_waits` has the players whose wait the camera does not know."""
    return [_seat_row(match, player, player not in unknown_waits) for player in match.order]


def can_claim_opening(match: Match) -> bool:
    return (
        not match.current_hand.turns_passed
        and "opening_tonk" in endings_in_use(match)
        and is_legal(match, moves.OpeningTonk(()))
    )


def _describe_last_move(table: LoadedMatch) -> str:
    """The camera may rewrite the hand as it enters a new move, and that move is what the players look for."""
    last, match = table.timeline.last, table.match
    if (
        last
        and last.device == CAMERA_DEVICE
        and any(isinstance(each, moves.RewriteHand) for each in last.moves)
    ):
        return f"{describe_move(match.current_hand.moves[-1], match.names)} (and an earlier move changed)"
    return describe_last_entry(table)


def _seat_row(match: Match, player: int, is_wait_known: bool) -> SeatRow:
    hand, seat = match.current_hand, match.current_hand.seats[player]
    total = None if seat.shown is None else total_of(seat.shown, match.rules)
    if hand.dropper is not None:
        return SeatRow(player, seat, "Dropped" if player == hand.dropper else "", "warning", total)
    if seat.wait:
        return SeatRow(player, seat, f"Wait {pluralize(seat.wait, 'turn')}", "warning", total)
    if hand.drawn and hand.turn == player:
        return SeatRow(player, seat, "Already drew", "", total)
    if not is_wait_known:
        return SeatRow(player, seat, "Wait not known", "warning", total)
    return SeatRow(player, seat, "Can drop", "good", total)


def _seat_state(match: Match, player: int) -> dict[str, Any]:
    hand, seat = match.current_hand, match.current_hand.seats[player]
    is_before_drop = hand.dropper is None and hand.turn is not None
    # Until then anyone can make any move, since the turns in between may have gone untapped.
    move_types = _MOVES_BEFORE_A_DROP if is_before_drop else available_move_types(match, player)
    return {
        "count": seat.count,
        "known": seat.known,
        "isShown": seat.shown is not None,
        "reachable": reachable_cards(match, player),
        "moves": sorted(map(move_type, move_types)),
        "endings": None if is_before_drop else endings_that_fit(match, player),
        "whyWait": reasons.explain_wait(match, player) if is_before_drop else None,
    }


def _stopped_at(table: LoadedMatch) -> int | None:
    """Returns the turns played when the showdown began. Editing earlier moves does not change it."""
    hands = (state.hand for state in reversed(table.timeline.states))
    stopped = takewhile(lambda hand: hand and (hand.dropper is not None or hand.turn is None), hands)
    turns = [hand.turns_passed for hand in stopped if hand]
    return turns[-1] if turns else None
