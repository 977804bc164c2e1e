"""The state that the table's scripts read. The scripts contain no game rules."""

from collections.abc import Sequence
from typing import Any

from referee.assist.available_actions import endings_in_use
from referee.matches.badges import Badge
from referee.matches.last_event import announce_last_entry, describe_last_entry
from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages import reasons
from referee.rules.messages.descriptions import describe_result
from referee.rules.model.base_types import Ending
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import DeclareResult
from referee.rules.model.state import Match
from referee.rules.scoring.hand_winner import points_for
from referee.rules.scoring.payments import depends_on_dropper, depends_on_who_was_lower

_ENDING_EVENTS = {"tonk_out": "tonk", "opening_tonk": "tonk", "caught": "catch"}


def script_state(table: LoadedMatch, badges: Sequence[Badge]) -> dict[str, Any]:
    """See `State` in js/table/result-sheet.js."""
    match = table.match
    return {
        "version": table.version,
        "hand": match.hand_number,
        "phase": match.phase,
        "order": match.order,
        "dealer": match.dealer,
        "players": [
            {"id": player.id, "name": badge.name, "initial": badge.initial, "color": badge.color}
            for player, badge in zip(match.players, badges, strict=True)
        ],
        "points": match.points,
        "target": match.rules.target,
        "hasTimer": match.rules.turn_seconds is not None,
        "endings": _endings(match),
        "lastEntry": last_event(table),
    }


def last_event(table: LoadedMatch) -> dict[str, str]:
    """Returns the latest log entry as text for other phones to show, as speech, and as an event."""
    last = table.timeline.last
    return {
        "kind": last.kind if last else "",
        "event": _celebration(table),
        "text": describe_last_entry(table),
        "device": last.device if last else "",
        "speech": announce_last_entry(table),
    }


def _celebration(table: LoadedMatch) -> str:
    """Returns which animation and sound the latest entry gets: `win`, `tonk`, `catch`, `hand` or none."""
    match, last = table.match, table.timeline.last
    if last is None or last.kind != "step" or match.hand:
        return ""
    if match.winner is not None and not table.timeline.previous.over:
        return "win"
    if not (last.ends_hand and match.finished and match.finished[-1].result.winners):
        return ""
    return _ENDING_EVENTS.get(match.finished[-1].result.ending, "hand")


def _endings(match: Match) -> list[dict[str, Any]]:
    return [
        {
            "ending": ending,
            "label": reasons.ENDING_LABELS[ending],
            "phrase": describe_result(DeclareResult(ending, (0,)), [""]).strip(),
            "points": points_for(ending, match.rules),
            "worth": _describe_worth(ending, match.rules),
            "hasDropper": ending == "caught",
            "needsDropper": ending == "caught" and depends_on_dropper(match.rules),
            "asksWhoWasLower": ending == "caught" and depends_on_who_was_lower(match.rules),
        }
        for ending in endings_in_use(match)
    ]


def _describe_worth(ending: Ending, rules: HouseRules) -> str:
    points = points_for(ending, rules)
    if points <= 1:
        return ""
    if rules.stake is None or ending == "caught":  # A catch has its own payments.
        return f"{points} wins"
    return "Pays double" if points == 2 else f"Pays {points} times"
