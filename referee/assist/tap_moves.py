"""A tap (a page's request), and its translation into moves."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from referee.assist import edit_moves
from referee.rules.model.base_types import Index, InputLimits
from referee.rules.model.moves import (
    MAX_MOVES,
    MAX_REWRITTEN_MOVES,
    AmendResult,
    CorrectTracking,
    DeclareResult,
    Discard,
    HandMove,
    Hit,
    LaySpread,
    Move,
    PassTo,
    Reveal,
    RewriteHand,
    TurnMove,
)
from referee.rules.model.spreads import extend_spread, fitting_cards
from referee.rules.model.state import FinishedHand, Hand, Match
from referee.rules.play import guards
from referee.rules.play.decide import decide, is_legal
from referee.rules.refusals import WrongPhase

Topic = Literal["another_hand", "dropper", "also_lower", "overruling", "match_winner"]


class Tap(Struct, frozen=True, omit_defaults=True):
    moves: Annotated[tuple[Move, ...], InputLimits(0, MAX_MOVES)] = ()
    when: Literal["now", "last_turn"] | None = None
    """When the moves were made, if it is not their player's turn."""
    replace: Annotated[int, InputLimits(0, MAX_REWRITTEN_MOVES)] | None = None
    """The index of the move in this hand that these moves replace."""
    hand: Annotated[int, InputLimits(1, 10**7)] | None = None
    """The number of the hand that the page showed, since the page may be stale."""
    answered: tuple[Topic, ...] = ()
    """The questions about this tap that the user has already answered."""
    renamed: tuple[Index, ...] = ()
    """For a change of seats, the players whose corrected names are the first that the move adds."""
    not_out: bool = False
    """Takes back an automatic win: the player still holds a card."""
    save_as: str | None = None
    """For a change of rules, the name to save them under once the change is entered."""


def moves_for(match: Match, tap: Tap) -> list[Move]:
    """Returns the moves to enter for a tap, including any turns that went by untapped."""
    moves = [_with_dropper(match, move) for move in tap.moves]
    in_hand = [move for move in moves if isinstance(move, HandMove)]
    if tap.replace is not None:
        hand = guards.require_hand(match, "playing", "showdown")
        return [RewriteHand(tuple(edit_moves.replace_move(hand, tap.replace, in_hand)))]
    if match.hand and all(isinstance(move, Reveal) for move in moves):
        # Put a hand that is already shown first, so that it is refused before the others end the hand.
        already_shown = [player for player, seat in match.hand.seats.items() if seat.shown is not None]
        return sorted(moves, key=lambda move: getattr(move, "player", None) not in already_shown)
    if match.hand is None or not moves or not isinstance(moves[0], TurnMove) or len(in_hand) < len(moves):
        return moves
    hand, player = match.hand, moves[0].player
    guards.require_seated(match, player)
    in_hand = _in_fitting_order(match, hand, in_hand)
    if tap.when == "last_turn":
        return [RewriteHand(tuple(edit_moves.add_to_last_turn(match, hand, player, in_hand)))]
    is_now = tap.when == "now" or _can_only_be_now(match, hand, moves[0])
    return [PassTo(player), *in_hand] if is_now else list(in_hand)


def may_be_late(move: Move) -> bool:
    """Returns whether users sometimes enter this move after its turn has ended."""
    return isinstance(move, LaySpread | Hit) or (isinstance(move, Discard) and move.card is not None)


def scored_in(match: Match, move: DeclareResult | AmendResult) -> FinishedHand | Match:
    """Returns whichever has the seats and rules of the hand that the move scores."""
    old = match.finished[move.hand - 1 : move.hand] if isinstance(move, AmendResult) else ()
    return old[0] if old else match


def losers_of(match: Match, move: DeclareResult | AmendResult) -> list[int]:
    return [player for player in scored_in(match, move).order if player not in move.winners]


def take_back_going_out(before: Match, after: Match) -> list[Move]:
    """Returns the step that took a player out, corrected so that they still hold one card."""
    last = after.finished[-1] if len(after.finished) == len(before.finished) + 1 else None
    if before.hand and last and last.play and last.result.rule in ("out_by_laying", "out_by_discard"):
        *earlier, final = last.play.moves
        seats, winner = last.play.seats, last.result.winners[0]
        played = len(final.cards) if isinstance(final, LaySpread) else 1
        # The right count depends on whether the player had drawn, and only one of the two leaves a card.
        for held in (played, played + 1):
            counts = {player: seat.count for player, seat in seats.items()} | {winner: held}
            wanted = [*earlier, CorrectTracking(card_counts=before.by_player(counts)), final]
            step = edit_moves.step_to_reach(before.hand, wanted)
            if is_legal(before, *step) and decide(before, step).match.hand:
                return step
    raise WrongPhase("Nobody just went out who could still have a card. Use Undo instead.")


def _can_only_be_now(match: Match, hand: Hand, move: TurnMove) -> bool:
    """Returns whether this is the next player's move, and cannot belong to a turn that they just ended."""
    if hand.turn is None or match.left_of(hand.turn) != move.player:
        return False
    just_played = len(match.order) == 2 and hand.turns_passed and not hand.drawn
    return not (just_played and may_be_late(move))


def _with_dropper(match: Match, move: Move) -> Move:
    """Fills in who dropped, for a catch with only one loser."""
    if isinstance(move, DeclareResult | AmendResult) and move.ending == "caught" and move.dropper is None:
        others = losers_of(match, move)
        if len(others) == 1:
            return replace(move, dropper=others[0])
    return move


def _in_fitting_order(match: Match, hand: Hand, moves: Sequence[HandMove]) -> list[HandMove]:
    """Sorts several hits on one run so that each fits when it is played."""
    hits = [move for move in moves if isinstance(move, Hit)]
    if len(hits) < len(moves) or len({hit.spread for hit in hits}) > 1 or hits[0].spread >= len(hand.spreads):
        return list(moves)
    spread = hand.spreads[hits[0].spread].spread
    ordered: list[HandMove] = []
    while fit := next((hit for hit in hits if hit.card in fitting_cards(spread, match.rules)), None):
        spread = extend_spread(spread, fit.card, match.rules)
        hits.remove(fit)
        ordered.append(fit)
    return [*ordered, *hits]
