"""A hypothesis: one sequence of moves that explains the observations so far, and its cost."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from referee.assist.camera.inference.costs import Costs
from referee.assist.camera.inference.seat_model import SeatModel
from referee.assist.edit_moves import add_to_last_turn
from referee.rules.model.cards import Card, Cards
from referee.rules.model.moves import Deal, Discard, HandMove, Hit, LaySpread, Move, OpeningTonk, Reveal
from referee.rules.model.state import Hand, Match
from referee.rules.play.decide import decide, is_legal
from referee.rules.refusals import Refusal


class PileCard(Struct, frozen=True):
    card: Card
    taker: int | None
    """The one player who could have picked it up."""
    taken: bool = False
    """Whether it was seen to leave the pile."""


class TappedDiscard(Struct, frozen=True):
    """A discard that a user entered and the camera has not seen yet."""

    move: Discard
    timestamp: float


class ExplainedObservation(Struct, frozen=True):
    """How a hypothesis explains one observation."""

    observation_id: int
    player: int | None = None
    """None if nothing was played."""
    moves: tuple[HandMove, ...] = ()
    unseen_turns: int = 0
    foul: str | None = None
    foul_cards: Cards = ()
    """Distinguishes fouls that have the same message. Never shown."""
    is_partial_spread: bool = False
    """The cards seem to be part of a spread whose other cards cannot be read."""


class Hypothesis(Struct, frozen=True):
    match: Match
    number: int
    """How many hands were finished before this one."""
    seats: SeatModel
    costs: Costs
    cost: float = 0.0
    discards: tuple[PileCard, ...] = ()
    """Oldest first."""
    tapped: tuple[TappedDiscard, ...] = ()
    undone: frozenset[object] = frozenset()
    """The `undo_key` of each move that a user undid. The camera never enters these again."""
    last_discard_at: float = 0.0
    claim: OpeningTonk | None = None
    interpretation: ExplainedObservation | None = None
    parent: "Hypothesis | None" = None

    @property
    def is_over(self) -> bool:
        return len(self.match.finished) > self.number

    @property
    def hand(self) -> Hand | None:
        """The hand in play, or its final state."""
        return self.match.finished[self.number].play if self.is_over else self.match.hand

    @property
    def moves(self) -> tuple[HandMove, ...]:
        played = self.hand.moves if self.hand else ()
        return (*played, self.claim) if self.claim else played

    def interpretations(self) -> Iterator[ExplainedObservation]:
        """Yields the interpretation of each observation, latest first."""
        hypothesis: Hypothesis | None = self
        while hypothesis and hypothesis.interpretation:
            yield hypothesis.interpretation
            hypothesis = hypothesis.parent

    def plus_cost(self, cost: float, **changes: Any) -> "Hypothesis":
        return replace(self, cost=self.cost + cost, **changes)

    def with_moves(self, *moves: HandMove) -> "Hypothesis | None":
        """Returns the hypothesis after these moves, or None if one is illegal or was undone."""
        return self._try_moves(self.match, moves, moves)

    def with_late_moves(self, player: int, moves: tuple[HandMove, ...]) -> "Hypothesis | None":
        """Like `with_moves`, but adds them to the last turn that this player finished."""
        assert self.hand is not None
        whole_hand = add_to_last_turn(self.match, self.hand, player, moves)
        return self._try_moves(replace(self.match, hand=None), whole_hand, moves)

    def _try_moves(self, match: Match, moves: Sequence[Move], new: Sequence[HandMove]) -> "Hypothesis | None":
        turns = self.hand.turns_passed if self.hand else 0
        if self.undone and any(undo_key(move, turns) in self.undone for move in new):
            return None
        try:
            return replace(self, match=decide(match, moves).match)
        except Refusal:
            return None


Successors = Iterator[tuple[Hypothesis, ExplainedObservation]]


def ends_the_hand(match: Match, move: HandMove) -> bool:
    return is_legal(match, move) and decide(match, [move]).match.hand is None


def undo_key(move: HandMove, turns_passed: int) -> object:
    """Returns a key that is equal for moves that a user would consider the same after undoing one."""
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
