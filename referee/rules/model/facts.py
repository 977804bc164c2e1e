"""The events of event sourcing. Facts include outcomes, so changing the rules cannot alter an old match.

Tags and field names are the stored format. Add a fact, or a field with a default; never change one.
"""

from msgspec import Struct

from referee.rules.model.base_types import Count, Id, Index, Player, Source
from referee.rules.model.cards import Card, Cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.results import Payment, Result
from referee.rules.model.spreads import Spread
from referee.rules.model.waits import WaitCause


class _Fact(Struct, frozen=True, tag_field="fact", omit_defaults=True):
    pass


class Dealt(_Fact, frozen=True, tag="dealt"):
    dealer: Index
    turn: Index
    card_count: Count
    wait: Count
    stock: Count
    upcard: Card | None = None
    hands: tuple[Cards | None, ...] | None = None


class Shuffled(_Fact, frozen=True, tag="shuffled"):
    """The deck order of a practice hand. It is secret while the hand is in play."""

    deck: Cards


class Drew(_Fact, frozen=True, tag="drew"):
    player: Index
    wait: Count
    stock: Count | None = None
    source: Source | None = None
    """None if the draw was implied by a later move."""
    card: Card | None = None


class SpreadLaid(_Fact, frozen=True, tag="spread_laid"):
    player: Index
    spread: Spread


class SpreadHit(_Fact, frozen=True, tag="spread_hit"):
    player: Index
    index: Index
    card: Card
    spread: Spread


class WaitRaised(_Fact, frozen=True, tag="wait_raised"):
    player: Index
    wait: Count
    cause: WaitCause


class Discarded(_Fact, frozen=True, tag="discarded"):
    player: Index
    card: Card | None = None


class TurnPassed(_Fact, frozen=True, tag="turn_passed"):
    to: Index | None = None
    """None when play stops for the showdown."""


class Dropped(_Fact, frozen=True, tag="dropped"):
    player: Index


class StockRanOut(_Fact, frozen=True, tag="stock_ran_out"):
    player: Index


class Revealed(_Fact, frozen=True, tag="revealed"):
    player: Index
    cards: Cards | None = None
    total: Count | None = None


class TrackingCorrected(_Fact, frozen=True, tag="corrected"):
    turn: Index | None = None
    waits: tuple[Count | None, ...] | None = None
    card_counts: tuple[Count | None, ...] | None = None


class HandAbandoned(_Fact, frozen=True, tag="hand_cleared"):
    pass


class HandEnded(_Fact, frozen=True, tag="hand_ended"):
    result: Result
    next_dealer: Index


class BackdatedHandAdded(HandEnded, frozen=True, tag="late_hand_ended"):
    """A hand that was played earlier, with its own seats and rules. The hand in play is not affected."""

    order: tuple[Index, ...]
    rules: HouseRules
    dealer: Index


class HandRemoved(_Fact, frozen=True, tag="hand_removed"):
    hand: int
    next_dealer: Index


class ResultAmended(_Fact, frozen=True, tag="result_amended"):
    hand: int
    result: Result


class MatchWon(_Fact, frozen=True, tag="match_won"):
    winner: Index


class MatchReopened(_Fact, frozen=True, tag="match_reopened"):
    pass


class MatchCanceled(_Fact, frozen=True, tag="match_ended"):
    pass


class MatchAwardedToLeader(_Fact, frozen=True, tag="finished"):
    """The players stopped, and the sole leader, if any, won the match."""

    winner: Index | None = None


class Adjusted(_Fact, frozen=True, tag="adjusted"):
    """Points and chips that were added manually, indexed by player."""

    points: tuple[int, ...]
    chips: tuple[int, ...]


class PaymentRecorded(_Fact, frozen=True, tag="paid"):
    payment: Payment
    carried_to: Id | None = None
    carried_from: Id | None = None


class PaymentRemoved(_Fact, frozen=True, tag="payment_removed"):
    index: int


class Seated(_Fact, frozen=True, tag="seated"):
    order: tuple[Index, ...]
    dealer: Index
    added: tuple[Player, ...] = ()


class RulesSet(_Fact, frozen=True, tag="rules_set"):
    rules: HouseRules


HandFact = (
    Shuffled
    | Drew
    | SpreadLaid
    | SpreadHit
    | WaitRaised
    | Discarded
    | TurnPassed
    | Dropped
    | StockRanOut
    | Revealed
    | TrackingCorrected
)
MatchFact = (
    Dealt
    | HandAbandoned
    | HandEnded
    | BackdatedHandAdded
    | HandRemoved
    | ResultAmended
    | MatchWon
    | MatchReopened
    | MatchCanceled
    | MatchAwardedToLeader
    | Adjusted
    | PaymentRecorded
    | PaymentRemoved
    | Seated
    | RulesSet
)
Fact = HandFact | MatchFact
