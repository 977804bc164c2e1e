"""The values that the table page shows, and the state for its script. The script contains no game rules."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any, get_args

from referee.assist.available_actions import available_move_types, endings_in_use, endings_that_fit
from referee.assist.tap_moves import take_back_going_out
from referee.matches.last_event import announce_last_entry, describe_last_entry
from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages import reasons
from referee.rules.messages.amounts import format_balance
from referee.rules.model.moves import Drop, OpeningTonk, Reveal, TurnMove
from referee.rules.model.state import Match, Seat, total_of
from referee.rules.play.card_locations import known_locations, reachable_cards
from referee.rules.play.decide import is_legal
from referee.rules.refusals import WrongPhase
from referee.rules.scoring.hand_winner import points_for
from referee.rules.scoring.payments import depends_on_dropper, depends_on_who_was_lower
from referee.store import codec
from referee.web.api import response_types
from referee.web.schemas.moves import move_type

EDITABLE_MOVE_TYPES = (*map(move_type, get_args(TurnMove)), move_type(Reveal))
"""The moves whose cards or player can be edited afterward."""


@dataclass(frozen=True)
class PlayerRow:
    player: int
    name: str
    points: int
    seat: Seat | None
    why_wait: str
    total: int | None


def player_rows(match: Match) -> list[PlayerRow]:
    """Returns the seated players in clockwise order."""
    seats, rows = match.hand.seats if match.hand else {}, []
    for player in match.order:
        seat = seats.get(player)
        why = reasons.explain_wait(match, player) if seat else ""
        total = total_of(seat.shown) if seat and seat.shown else None
        rows.append(PlayerRow(player, match.name(player), match.points[player], seat, why, total))
    return rows


def unseated_player_rows(match: Match) -> list[PlayerRow]:
    """Returns the players who are sitting out but have wins or a balance."""
    return [
        PlayerRow(player, match.name(player), wins, None, "", None)
        for player, wins in enumerate(match.points)
        if (wins or match.chips[player]) and player not in match.order
    ]


def may_claim_opening(match: Match) -> bool:
    return "opening_tonk" in endings_in_use(match) and is_legal(match, OpeningTonk(()))


def offers_drop(match: Match) -> bool:
    turn = match.hand.turn if match.hand else None
    return turn is not None and Drop in available_move_types(match, turn)


def may_take_back_win(table: LoadedMatch) -> bool:
    if table.match.hand:
        return False
    try:
        return bool(take_back_going_out(table.timeline.previous, table.match))
    except WrongPhase:
        return False


def script_state(table: LoadedMatch) -> dict[str, Any]:
    match, hand = table.match, table.match.hand
    seats = hand.seats.items() if hand else ()
    return {
        "version": table.version,
        "hand": match.hand_number,
        "phase": match.phase,
        "names": match.names,
        "order": match.order,
        "ids": [player.id for player in match.players],
        "points": match.points,
        "target": match.rules.target,
        "balances": _balances(match) if match.has_chips else None,
        "turn": hand and hand.turn,
        "stoppedAt": _stopped_at(table),
        "handSize": match.rules.hand_size,
        "seats": {
            player: {
                "count": seat.count,
                "known": seat.known,
                "shown": seat.shown is not None,
                "reach": reachable_cards(match, player),
                "may": sorted(map(move_type, available_move_types(match, player))),
            }
            for player, seat in seats
        },
        "places": known_locations(match),
        "spreads": codec.to_builtins(response_types.spread_states(match)),
        "endings": [
            {
                "ending": ending,
                "label": reasons.ENDING_LABELS[ending],
                "points": points_for(ending, match.rules),
                "hasDropper": ending == "caught",
                "asksWhoWasLower": ending == "caught" and depends_on_who_was_lower(match.rules),
                "needsDropper": ending == "caught" and depends_on_dropper(match.rules),
                "fits": [player for player in match.order if ending in endings_that_fit(match, player)],
            }
            for ending in endings_in_use(match)
        ],
        "news": last_event(table),
    }


def _stopped_at(table: LoadedMatch) -> int | None:
    """Returns the turns played when the showdown began. Editing earlier moves does not change it."""
    hands = (state.hand for state in reversed(table.timeline.states))
    stopped = takewhile(lambda hand: hand and (hand.dropper is not None or hand.turn is None), hands)
    turns = [hand.turns_passed for hand in stopped if hand]
    return turns[-1] if turns else None


def _balances(match: Match) -> str:
    """Returns the balances as a sentence for the phone to show while offline."""
    players = zip(match.names, match.chips, strict=True)
    balances = [f"{name} {format_balance(chips, match.rules)}" for name, chips in players if chips]
    return f"Before hand {match.hand_number}: {', '.join(balances) or 'all level'}."


def last_event(table: LoadedMatch) -> dict[str, str]:
    """Returns the latest log entry as text for other phones to show, and as speech."""
    last = table.timeline.last
    return {
        "text": describe_last_entry(table),
        "device": last.device if last else "",
        "speech": announce_last_entry(table),
    }
