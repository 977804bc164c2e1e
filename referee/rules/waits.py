"""A wait is the number of a player's coming turns on which they may not drop."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from referee.rules.house import HouseRules, is_house_rule
from referee.rules.kinds import Index
from referee.rules.words import count, times

LONGEST_CORRECTION = 99


class Cause(Struct, frozen=True, omit_defaults=True):
    """Where one turn of a wait came from."""

    kind: Literal["opening", "hit", "spread", "table"]
    by: Index | None = None


def after_draws(wait: int, draws: int = 1) -> int:
    return max(0, wait - draws)


def after_hit(wait: int, rules: HouseRules) -> int:
    return {"stack": wait + 1, "once": max(wait, 1), "off": wait}[rules.hit_wait]


def after_spread(wait: int, rules: HouseRules) -> int:
    return max(wait, rules.spread_wait)


def explain(player: int, causes: Sequence[Cause], names: Sequence[str], rules: HouseRules) -> str:
    name = names[player]
    if not causes:
        return f"{name} has no wait, and may drop at the start of a turn."
    reasons = [_clause(cause, turns, name, names, rules) for cause, turns in Counter(causes).items()]
    return f"{name} must wait {count(len(causes), 'more turn')}: {', and '.join(reasons)}."


def _clause(cause: Cause, turns: int, name: str, names: Sequence[str], rules: HouseRules) -> str:
    if cause.kind == "table":
        return "the table set that wait"
    house = " (a house rule)" if is_house_rule(rules, f"{cause.kind}_wait") else ""
    if cause.by is not None:
        return f"{names[cause.by]} hit {name}'s spread {times(turns)}{house}"
    if cause.kind == "spread":
        return f"laying a spread brings a wait{house}"
    return f"nobody drops before round {rules.opening_wait + 1}{house}"
