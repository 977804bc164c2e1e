"""The stored result of a hand, and its payments."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from referee.rules.model.base_types import Count, Ending, Index
from referee.rules.model.cards import Cards

ReasonCode = Literal[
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
    """Chips that one player owes another. In JSON, `payer` and `payee` are `from` and `to`."""

    payer: Index
    payee: Index
    chips: Annotated[int, Meta(ge=1)]


class Result(Struct, frozen=True, omit_defaults=True):
    """The stored result of a hand. `rule` is a reason code, and the other fields are its parameters."""

    ending: Ending
    winners: tuple[Index, ...]
    points: Count
    rule: ReasonCode
    dropper: Index | None = None
    totals: tuple[Count | None, ...] | None = None
    shown: tuple[Cards | None, ...] = ()
    tied: tuple[Index, ...] = ()
    """The players who tied for the win. Empty if there was no tie."""
    declared: bool = False
    house: tuple[str, ...] = ()
    """The house rules that decided the hand: setting names, or `stock_out_in_final_turn`."""
    also_lower: tuple[Index, ...] = ()
    """In a catch, the players other than the winners whose total was at most the dropper's."""
    payments: tuple[Payment, ...] = ()
    limit: Count | None = None
    """The drop limit that the dropper exceeded."""
    joker_value: Count = 0
    """What a joker in `shown` counts, for an opening tonk, which has no `totals`."""

    @property
    def who_dropped(self) -> int | None:
        """The dropper. A declared drop may not store one, but then it is the winner."""
        return self.winners[0] if self.ending == "drop" and self.winners else self.dropper
