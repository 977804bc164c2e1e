"""Wait arithmetic. A wait is the number of upcoming turns on which a player may not drop."""

from typing import Literal

from msgspec import Struct

from referee.rules.model.base_types import Index
from referee.rules.model.house_rules import HouseRules

MAX_CORRECTED_WAIT = 99


class WaitCause(Struct, frozen=True, omit_defaults=True):
    """The cause of one turn of a wait."""

    kind: Literal["opening", "hit", "spread", "table"]
    by: Index | None = None


def after_draws(wait: int, draws: int = 1) -> int:
    return max(0, wait - draws)


def after_hit(wait: int, rules: HouseRules) -> int:
    return {"stack": wait + rules.hit_turns, "once": max(wait, rules.hit_turns), "off": wait}[rules.hit_wait]


def after_spread(wait: int, rules: HouseRules) -> int:
    return max(wait, rules.spread_wait)
