"""How a hand ended, and what it was worth."""

from typing import Literal

from msgspec import Struct

from referee.rules.model.cards import Cards
from referee.rules.model.terms import Count, Ending, Index

Rule = Literal[
    "dropper_lowest",
    "tie_goes_to_dropper",
    "opponent_lower",
    "tie_is_caught",
    "lowest_at_stock_out",
    "out_by_laying",
    "out_by_discard",
    "opening_total",
    "declared",
    "amended",
]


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

    @property
    def who_dropped(self) -> int | None:
        """A tallied drop names no dropper, but it was its winner."""
        return self.winners[0] if self.ending == "drop" and self.winners else self.dropper
