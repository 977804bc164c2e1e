"""What the table page shows, and what its script needs to know. The script holds no rules."""

from dataclasses import dataclass
from typing import Any

from referee.assist.taps import not_out_yet
from referee.matches.entering import latest_news
from referee.matches.table import Table
from referee.rules.model.facts import HandEnded, WaitRaised
from referee.rules.model.state import Match, Seat, total_of
from referee.rules.play.dealing import is_untouched
from referee.rules.play.knowledge import whereabouts, within_reach
from referee.rules.refusals import WrongPhase
from referee.rules.scoring.wins import points_for
from referee.rules.wording import reasons
from referee.rules.wording.waiting import explain_wait
from referee.store import codec
from referee.web.api import answers


@dataclass(frozen=True)
class Row:
    player: int
    name: str
    points: int
    seat: Seat | None
    why_wait: str
    total: int | None


def rows(match: Match) -> list[Row]:
    """The seated players, clockwise."""
    seats, names = match.hand.seats if match.hand else {}, match.names

    def row(player: int, seat: Seat | None) -> Row:
        why = explain_wait(match, player) if seat else ""
        total = total_of(seat.shown) if seat and seat.shown else None
        return Row(player, names[player], match.points[player], seat, why, total)

    return [row(player, seats.get(player)) for player in match.order]


def may_claim_opening(match: Match) -> bool:
    return bool(match.hand and is_untouched(match.hand) and match.rules.opening_totals)


def may_take_back_win(table: Table) -> bool:
    if table.match.hand:
        return False
    try:
        return bool(not_out_yet(table.timeline.previous, table.match))
    except WrongPhase:
        return False


def for_script(table: Table) -> dict[str, Any]:
    match, hand = table.match, table.match.hand
    seats = hand.seats.items() if hand else ()
    return {
        "version": table.version,
        "hand": match.hand_number,
        "phase": match.phase,
        "names": match.names,
        "order": match.order,
        "turn": hand and hand.turn,
        "dropper": hand and hand.dropper,
        "handSize": match.rules.hand_size,
        "seats": {
            player: {
                "count": seat.count,
                "known": seat.known,
                "shown": seat.shown is not None,
                "reach": within_reach(match, player),
            }
            for player, seat in seats
        },
        "places": whereabouts(match),
        "spreads": codec.plain(answers.spreads(match)),
        "endings": [
            {"ending": ending, "label": label, "points": points_for(ending, match.rules)}
            for ending, label in reasons.ENDINGS.items()
            if ending != "redeal" and (ending != "opening_tonk" or match.rules.opening_totals)
        ],
        "news": news(table),
    }


def news(table: Table) -> dict[str, str]:
    """The last entry: for other phones to show, and for any phone to speak."""
    last = table.timeline.last
    return {"text": latest_news(table), "device": last.device if last else "", "speech": _speech(table)}


def _speech(table: Table) -> str:
    """The ruling or the waits that the last step brought."""
    match, last = table.match, table.timeline.last
    facts = last.facts if last else ()
    if any(isinstance(fact, HandEnded) for fact in facts):
        result = match.finished[-1].result
        champion = "" if match.winner is None else f" {match.name(match.winner)} wins the match."
        return f"{reasons.headline(result, match.names)}. {reasons.reason(result, match.names)}{champion}"
    waiting = {fact.player for fact in facts if isinstance(fact, WaitRaised)}
    return " ".join(row.why_wait for row in rows(match) if row.player in waiting) if waiting else ""
