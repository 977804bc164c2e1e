"""What a phone needs, besides the table's own state, to keep score with no connection."""

from typing import Any

from flask import url_for

from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages.amounts import format_balance
from referee.rules.messages.descriptions import describe_result, describe_step
from referee.rules.model.state import Match
from referee.store.records import LogEntry
from referee.web.context import household

MAX_UNDO_DEPTH = 5


def script_state(table: LoadedMatch) -> dict[str, Any]:
    """See `Game` in js/offline/scoring.js."""
    return {
        "match": table.id,
        "household": household().id,
        "url": url_for("table.page", match_id=table.id),
        "isReal": table.is_real,
        "playedAt": table.timeline.played_at.timestamp() * 1000,
        "nextTarget": table.next_match_rules.target,
        "scores": _scores(table),
    }


def _scores(table: LoadedMatch) -> list[dict[str, Any]]:
    """Returns the scores that Undo leads back to, oldest first, and then the current one.

    The list stops at a step that leaves the score alone, or that changes the seats or the rules.
    """
    timeline, scores = table.timeline, []
    for depth in range(MAX_UNDO_DEPTH + 1):
        match, before = timeline.state_before(depth), timeline.state_before(depth + 1)
        step = timeline.active_steps[-depth - 1] if depth < len(timeline.active_steps) else None
        scores.append(_score(match, step, table.match))
        if _standing(match) == _standing(before) or _setup(match) != _setup(before):
            break
    return scores[::-1]


def _score(match: Match, step: LogEntry | None, current: Match) -> dict[str, Any]:
    names = current.names
    if step and step.ends_hand:
        label = describe_result(match.finished[-1].result, names)
    else:
        label = describe_step(step.moves, names) if step else ""
    return {
        "hand": match.hand_number,
        "points": match.points,
        "balances": [format_balance(chips, match.rules, current.currency) for chips in match.chips]
        if match.has_chips
        else None,
        "isOver": match.over,
        "winner": match.winner,
        "label": label,
        "step": step and step.version,
        "id": step and step.request_id,
    }


def _standing(match: Match) -> tuple[object, ...]:
    return match.hand_number, match.points, match.chips, match.over


def _setup(match: Match) -> tuple[object, ...]:
    return match.players, match.order, match.rules
