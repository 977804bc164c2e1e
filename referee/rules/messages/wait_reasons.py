"""Where a player's wait came from."""

from collections import Counter
from collections.abc import Sequence

from referee.rules.model.house_rules import HouseRules, is_house_rule
from referee.rules.model.state import Match
from referee.rules.model.waits import WaitCause
from referee.rules.text_format import count, times


def explain_wait(match: Match, player: int) -> str:
    name, causes = match.name(player), match.hand.seats[player].waits if match.hand else ()
    if not causes:
        return f"{name} has no wait, and may drop at the start of a turn."
    reasons = [
        _clause(cause, turns, name, match.names, match.rules) for cause, turns in Counter(causes).items()
    ]
    return f"{name} must wait {count(len(causes), 'more turn')}: {', and '.join(reasons)}."


def _clause(cause: WaitCause, turns: int, name: str, names: Sequence[str], rules: HouseRules) -> str:
    if cause.kind == "table":
        return "the table set that wait"
    house = " (a house rule)" if is_house_rule(rules, f"{cause.kind}_wait") else ""
    if cause.by is not None:
        return f"{names[cause.by]} hit {name}'s spread {times(turns)}{house}"
    if cause.kind == "spread":
        return f"laying a spread brings a wait{house}"
    return f"nobody drops before round {rules.opening_wait + 1}{house}"
