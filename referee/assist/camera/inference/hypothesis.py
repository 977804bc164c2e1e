"""A hypothesis: one sequence of moves that explains the observations so far, and its cost."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from referee.assist.camera.inference.costs import Costs
from referee.assist.camera.inference.seat_model import SeatModel
from referee.assist.edit_moves import add_to_last_turn
from referee.rules.model.cards import Card, Cards
from referee.rules.model.moves import (
    CorrectTracking,
    Deal,
    Discard,
    HandMove,
    Hit,
    LaySpread,
    Move,
    OpeningTonk,
    Reveal,
)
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


Assumption = Literal["unseen_round", "joker", "stock_out", "short_hand"]
"""Something that the camera cannot see, and that a user can say yes or no to.

A short hand has fewer cards than were counted, because a hit was missed.
"""


class ExplainedObservation(Struct, frozen=True):
    """How a hypothesis explains one observation."""

    observation_id: int
    player: int | None = None
    """None if nothing was played."""
    moves: tuple[HandMove, ...] = ()
    assumptions: frozenset[Assumption] = frozenset()
    foul: str | None = None
    foul_cards: Cards = ()
    """Distinguishes fouls that have the same message. Never shown."""
    is_partial_spread: bool = False
    """The cards seem to be part of a spread whose other cards cannot be read."""
    may_be_drop: bool = False
    """It is a play by someone who was not seen to draw, and may be laying down their hand instead."""


class Hypothesis(Struct, frozen=True):
    match: Match
    number: int
    """How many hands were finished before this one."""
    seats: SeatModel
    costs: Costs
    cost: float = 0.0
    discards: tuple[PileCard, ...] = ()
    """Oldest first."""
    discarded_again: int = 0
    """How many discards were cards that had been taken from the pile."""
    uncounted_hits: int = 0
    """How many cards in spreads came from unknown hands, which therefore hold fewer than were counted."""
    partly_shown: Mapping[int, Cards] = {}
    """The cards read so far of each hand that is not yet whole."""
    waits_end: Mapping[int, int] = {}
    """After a resync, how many turns will have passed once each player surely has no wait from before it."""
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

    @property
    def start(self) -> "Hypothesis":
        """The hypothesis that the search began with: the hand as it was after the last tap or undo."""
        hypothesis = self
        while hypothesis.parent:
            hypothesis = hypothesis.parent
        return hypothesis

    @property
    def unknown_waits(self) -> frozenset[int]:
        turns = self.hand.turns_passed if self.hand else 0
        return frozenset(player for player, end in self.waits_end.items() if turns < end)

    @property
    def has_stopped(self) -> bool:
        """Whether play has come to a showdown or an end."""
        return self.is_over or self.match.phase == "showdown"

    @property
    def is_ending(self) -> bool:
        """Like `has_stopped`, and also during the final turns after a drop."""
        return self.has_stopped or (self.hand is not None and self.hand.dropper is not None)

    def before(self, observation_id: int) -> "Hypothesis":
        return next(before for before, each, _ in self.steps() if each.observation_id == observation_id)

    def discards_since(self, observation_id: int) -> int:
        """Returns how many discards followed an observation, whether or not they were seen."""
        after = self
        while after.parent and after.interpretation and after.interpretation.observation_id != observation_id:
            after = after.parent
        now, then = (sum(isinstance(move, Discard) for move in each.moves) for each in (self, after))
        return now - then

    def interpretations(self) -> Iterator[ExplainedObservation]:
        """Yields the interpretation of each observation, latest first."""
        return (interpretation for _, interpretation, _ in self.steps())

    def steps(self) -> Iterator[tuple["Hypothesis", ExplainedObservation, float]]:
        """Like `interpretations`, with the hypothesis before each and the cost that it added."""
        hypothesis = self
        while hypothesis.interpretation and hypothesis.parent:
            yield hypothesis.parent, hypothesis.interpretation, hypothesis.cost - hypothesis.parent.cost
            hypothesis = hypothesis.parent

    def plus_cost(self, cost: float, **changes: Any) -> "Hypothesis":
        return replace(self, cost=self.cost + cost, **changes)

    def with_seats(self, seats: SeatModel) -> "Hypothesis":
        """Also forgets who could have taken each discard, which went by the old seats."""
        return replace(self, seats=seats, discards=tuple(replace(each, taker=None) for each in self.discards))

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


def assuming(**assumptions: bool) -> frozenset[Assumption]:
    return frozenset(name for name in get_args(Assumption) if assumptions.get(name))


def ends_the_hand(match: Match, move: HandMove) -> bool:
    return is_legal(match, move) and decide(match, [move]).match.hand is None


def recount(match: Match, player: int, count: int) -> CorrectTracking:
    """Returns the move that says how many cards a player holds."""
    counts = {each: seat.count for each, seat in match.current_hand.seats.items()}
    return CorrectTracking(card_counts=match.by_player(counts | {player: count}))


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
