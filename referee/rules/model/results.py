"""How a hand ended, and what it was worth."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from referee.rules.model.base_types import Count, Ending, Index
from referee.rules.model.cards import Cards

Rule = Literal[
    "dropper_lowest",
    "tie_goes_to_dropper",
    "opponent_lower",
    "tie_is_caught",
    "lowest_at_stock_out",
    "out_by_laying",
    "out_by_discard",
    "opening_total",
    "over_drop_limit",
    "stock_ran_out",
    "declared",
    "amended",
]


class Payment(Struct, frozen=True, rename={"payer": "from", "payee": "to"}):
    """In JSON, its players are `from` and `to`."""

    payer: Index
    payee: Index
    chips: Annotated[int, Meta(ge=1)]


class Result(Struct, frozen=True, omit_defaults=True):
    """A ruling as it is stored. `rule` is its reason's code, and the other fields are its parameters."""

    ending: Ending
    winners: tuple[Index, ...]
    points: Count
    rule: Rule
    dropper: Index | None = None
    totals: tuple[Count | None, ...] | None = None
    shown: tuple[Cards | None, ...] = ()
    tied: tuple[Index, ...] = ()
    """Those who had an equal claim to win, if there were several."""
    declared: bool = False
    house: tuple[str, ...] = ()
    """The house decisions that it rests on: settings by name, or `stock_out_in_final_turn`."""
    also_lower: tuple[Index, ...] = ()
    """In a catch, those besides the winners who were level with or under the dropper."""
    payments: tuple[Payment, ...] = ()
    limit: Count | None = None
    """The drop limit that the dropper was over."""

    @property
    def who_dropped(self) -> int | None:
        """A tallied drop names no dropper, but it was its winner."""
        return self.winners[0] if self.ending == "drop" and self.winners else self.dropper
