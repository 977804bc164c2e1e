"""Explains why a player must wait before dropping."""

from collections import Counter

from referee.rules.model.house_rules import is_house_rule
from referee.rules.model.state import Match
from referee.rules.model.waits import WaitCause
from referee.rules.text_format import count, format_times


def explain_wait(match: Match, player: int) -> str:
    name, causes = match.name(player), match.hand.seats[player].waits if match.hand else ()
    if not causes:
        return f"{name} has no wait, and may drop at the start of a turn."
    reasons = [_explain_cause(match, name, cause, turns) for cause, turns in Counter(causes).items()]
    return f"{name} must wait {count(len(causes), 'more turn')}: {', and '.join(reasons)}."


def _explain_cause(match: Match, name: str, cause: WaitCause, turns: int) -> str:
    if cause.kind == "table":
        return "the table set that wait"
    house = " (a house rule)" if is_house_rule(match.rules, f"{cause.kind}_wait") else ""
    if cause.by is not None:
        return f"{match.name(cause.by)} hit {name}'s spread {format_times(turns)}{house}"
    if cause.kind == "spread":
        return f"laying a spread brings a wait{house}"
    return f"nobody drops before round {match.rules.opening_wait + 1}{house}"
