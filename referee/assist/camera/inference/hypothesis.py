"""One account of a hand: the moves that would have left the clues so far."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from referee.assist.camera.inference.seat_model import SeatModel
from referee.rules.model.cards import Card, Cards
from referee.rules.model.moves import Deal, Discard, HandMove, Hit, LaySpread, OpeningTonk, Reveal
from referee.rules.model.state import Hand, Match
from referee.rules.play.decide import allows, decide
from referee.rules.refusals import Refusal


class PileCard(Struct, frozen=True):
    card: Card
    taker: int | None
    """The one player who could have picked it up."""
    taken: bool = False
    """Whether it was seen to go."""


class TappedDiscard(Struct, frozen=True):
    """A discard that a person entered, and the camera has yet to see."""

    move: Discard
    at: float


class Interpretation(Struct, frozen=True):
    """What an account makes of one clue."""

    clue: int
    player: int | None = None
    """None if nothing was played."""
    moves: tuple[HandMove, ...] = ()
    unseen_turns: int = 0
    foul: str | None = None
    foul_cards: Cards = ()
    """Tells one foul from another with the same message. Never shown."""
    unread: bool = False
    """The cards seem to be part of a spread whose other cards cannot be read."""


class Hypothesis(Struct, frozen=True):
    match: Match
    number: int
    """How many hands were finished before this one."""
    seats: SeatModel
    cost: float = 0.0
    discards: tuple[PileCard, ...] = ()
    """In the order in which they came to the pile."""
    tapped: tuple[TappedDiscard, ...] = ()
    undone: frozenset[object] = frozenset()
    """What a person took back, as `gist` gives it."""
    last_discard_at: float = 0.0
    claim: OpeningTonk | None = None
    verdict: Interpretation | None = None
    before: "Hypothesis | None" = None

    @property
    def is_over(self) -> bool:
        return len(self.match.finished) > self.number

    @property
    def hand(self) -> Hand | None:
        """As it stands, or as it ended."""
        return self.match.finished[self.number].play if self.is_over else self.match.hand

    @property
    def moves(self) -> tuple[HandMove, ...]:
        played = self.hand.moves if self.hand else ()
        return (*played, self.claim) if self.claim else played

    def verdicts(self) -> Iterator[Interpretation]:
        """The latest first."""
        account: Hypothesis | None = self
        while account and account.verdict:
            yield account.verdict
            account = account.before

    def charged(self, cost: float, **changes: Any) -> "Hypothesis":
        return replace(self, cost=self.cost + cost, **changes)

    def then(self, *moves: HandMove) -> "Hypothesis | None":
        """With these moves made, if the rules and the table allow them."""
        return self._played(self.match, moves, moves)

    def with_earlier(self, whole_hand: list[HandMove], added: tuple[HandMove, ...]) -> "Hypothesis | None":
        return self._played(replace(self.match, hand=None), tuple(whole_hand), added)

    def _played(
        self, match: Match, moves: tuple[HandMove, ...], new: tuple[HandMove, ...]
    ) -> "Hypothesis | None":
        turns = self.hand.turns_passed if self.hand else 0
        if self.undone and any(gist(move, turns) in self.undone for move in new):
            return None
        try:
            return replace(self, match=decide(match, moves).match)
        except Refusal:
            return None


def ends_the_hand(match: Match, move: HandMove) -> bool:
    return allows(match, move) and decide(match, [move]).match.hand is None


def gist(move: HandMove, turns_passed: int) -> object:
    """What makes two moves the same to a person who has undone one, whoever they are put down to."""
    match move:
        case LaySpread() | Reveal():
            return type(move), frozenset(move.cards or ())
        case Hit():
            return move.card
        case Deal() | OpeningTonk():
            return type(move)
        case _:
            # The same card may be discarded again, and the same player may drop, in a later turn.
            return move, turns_passed
