"""The immutable state of a match. `apply` derives each state from the previous one and a fact."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec import Struct

from referee.rules.model.base_types import Phase, Player, ShownHand
from referee.rules.model.cards import Card, Cards
from referee.rules.model.currencies import DOLLARS, Currency
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import HandMove
from referee.rules.model.results import Payment, Result
from referee.rules.model.spreads import Spread
from referee.rules.model.waits import WaitCause

Value = TypeVar("Value")


class Seat(Struct, frozen=True):
    """One player's cards, as far as the referee knows them."""

    count: int
    known: Cards = ()
    waits: tuple[WaitCause, ...] = ()
    """One cause for each turn still to wait, oldest first."""
    stated_total: int | None = None

    @property
    def wait(self) -> int:
        return len(self.waits)

    @property
    def unseen(self) -> int:
        return self.count - len(self.known)

    @property
    def shown(self) -> ShownHand | None:
        """The cards or total to compare at a showdown, or None until they are known."""
        return self.stated_total if self.unseen else self.known


class LaidSpread(Struct, frozen=True):
    owner: int
    spread: Spread


class Hand(Struct, frozen=True):
    """One deal. `seats` has an entry for each player who was dealt in."""

    seats: Mapping[int, Seat]
    turn: int | None
    stock: int | None
    moves: tuple[HandMove, ...]
    top: Card | None = None
    buried: Cards = ()
    """Sorted, so that hands compare equal whatever order the cards were buried in."""
    spreads: tuple[LaidSpread, ...] = ()
    drawn: bool = False
    dropper: int | None = None
    turns_passed: int = 0
    deck: Cards = ()

    @property
    def current_player(self) -> int:
        """`turn`, for callers that know that play has not stopped."""
        assert self.turn is not None
        return self.turn


class FinishedHand(Struct, frozen=True):
    """A result with the rules and seats of that time. `play` is None if only the result was entered."""

    result: Result
    rules: HouseRules
    order: tuple[int, ...]
    dealer: int
    play: Hand | None

    @property
    def participants(self) -> set[int]:
        """Those who were dealt in, and any other winner or dropper that an edit has named."""
        dropper = () if self.result.dropper is None else (self.result.dropper,)
        return {*self.order, *self.result.winners, *dropper}


class Adjustment(Struct, frozen=True):
    """Points and chips added manually, with the rules at the time and the number of hands before it."""

    after_hands: int
    points: tuple[int, ...]
    chips: tuple[int, ...]
    rules: HouseRules


class RecordedPayment(Struct, frozen=True):
    """Cash that was handed over, with the rules at the time."""

    payment: Payment
    rules: HouseRules
    carried_to: str | None = None
    """No cash changed hands: the debt moved to the match with this id."""
    carried_from: str | None = None
    """No cash changed hands: the payee already owed the payer this much, from the match with this id."""

    @property
    def other_match(self) -> str | None:
        return self.carried_to or self.carried_from


class Match(Struct, frozen=True):
    players: tuple[Player, ...]
    rules: HouseRules
    order: tuple[int, ...]
    dealer: int
    points: tuple[int, ...]
    chips: tuple[int, ...]
    hand: Hand | None = None
    finished: tuple[FinishedHand, ...] = ()
    over: bool = False
    winner: int | None = None
    went_to_leader: bool = False
    """True if the players ended the match with `AwardToLeader`, and not by reaching the target."""
    adjustments: tuple[Adjustment, ...] = ()
    reopened_at: int = 0
    """How many lines the score sheet had when new rules last reopened the match. They cannot win it."""
    rules_before_reopening: HouseRules | None = None
    """None unless new rules reopened the match, and its target has not been changed in play since."""
    paid: tuple[RecordedPayment, ...] = ()
    currency: Currency = DOLLARS
    """How cents are written. Like the players' current names, it is filled in after a replay."""

    @property
    def current_hand(self) -> Hand:
        """`hand`, for callers that know that one is in play."""
        assert self.hand is not None
        return self.hand

    @property
    def has_chips(self) -> bool:
        """True with no stake too, if a hand that was played for one has since been added or edited."""
        return self.rules.stake is not None or self.has_balances

    @property
    def unpaid(self) -> tuple[int, ...]:
        """Each player's winnings, plus what they have paid, minus what they have received."""
        balances = list(self.chips)
        for record in self.paid:
            balances[record.payment.payer] += record.payment.chips
            balances[record.payment.payee] -= record.payment.chips
        return tuple(balances)

    @property
    def has_balances(self) -> bool:
        return any(self.chips) or any(self.unpaid)

    @property
    def was_ended_by_players(self) -> bool:
        """Whether the match is over for any reason other than that someone reached the target."""
        return self.over and (self.went_to_leader or self.winner is None)

    @property
    def phase(self) -> Phase:
        if self.hand is None:
            return "over" if self.over else "between_hands"
        return "showdown" if self.hand.turn is None else "playing"

    @property
    def hand_number(self) -> int:
        return len(self.finished) + 1

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)

    @property
    def seated_names(self) -> list[str]:
        return [self.name(player) for player in self.order]

    def name(self, player: int) -> str:
        return self.players[player].name

    def by_player(self, values: Mapping[int, Value]) -> tuple[Value | None, ...]:
        """Converts a mapping to a tuple indexed by player, with None for missing players."""
        return tuple(map(values.get, range(len(self.players))))

    def left_of(self, player: int) -> int:
        return clockwise(self.order, after=player)[0]


def clockwise(order: Sequence[int], after: int) -> tuple[int, ...]:
    """Returns the seated players, starting to the left of `after` and ending with `after`."""
    start = order.index(after) + 1
    return (*order[start:], *order[:start])


def total_of(shown: ShownHand, rules: HouseRules) -> int:
    return shown if isinstance(shown, int) else rules.total(shown)
