"""What someone tapped, and the moves that it comes to."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from referee.assist import hand_edits
from referee.rules.model.base_types import Bounds, Index
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import (
    MAX_MOVES,
    MAX_REWRITTEN_MOVES,
    Amend,
    Correct,
    Declare,
    Discard,
    Draw,
    Drop,
    HandMove,
    Hit,
    LaySpread,
    Move,
    PassTo,
    Reveal,
    Rewrite,
    StockOut,
)
from referee.rules.model.spreads import extend, fitting
from referee.rules.model.state import Hand, Match
from referee.rules.play import guards
from referee.rules.play.decide import allows, decide
from referee.rules.refusals import WrongPhase

TurnMove = Draw | LaySpread | Hit | Discard | Drop | StockOut
Topic = Literal["another_hand", "dropper", "also_lower", "overruling", "match_winner"]


class Tap(Struct, frozen=True, omit_defaults=True):
    moves: Annotated[tuple[Move, ...], Bounds(0, MAX_MOVES)] = ()
    when: Literal["now", "last_turn"] | None = None
    """For a player who is not on turn."""
    replace: Annotated[int, Bounds(0, MAX_REWRITTEN_MOVES)] | None = None
    """The move of this hand that these stand in for."""
    hand: Annotated[int, Bounds(1, 10**7)] | None = None
    """The hand for which this was entered, where the page may have outlived it."""
    answered: tuple[Topic, ...] = ()
    """The questions that the table has already answered about this tap."""
    renamed: tuple[Index, ...] = ()
    leaving: tuple[Index, ...] = ()
    """Of the players whose seat has a new name in it, who only had theirs mended and who has left."""
    not_out: bool = False
    """Takes back an automatic win: the player still holds a card."""
    save_as: str | None = None
    """For a change of rules, the name to save them under once the change is entered."""


def moves_for(match: Match, tap: Tap) -> list[Move]:
    moves = [_with_dropper(match, move) for move in tap.moves]
    in_hand = [move for move in moves if isinstance(move, HandMove)]
    if tap.replace is not None:
        hand = guards.hand_in(match, "playing", "showdown")
        return [Rewrite(tuple(hand_edits.changed(hand, tap.replace, in_hand)))]
    if match.hand and all(isinstance(move, Reveal) for move in moves):
        # A hand that is already in is refused first. Left to the last, it would come after the ruling.
        is_in = [player for player, seat in match.hand.seats.items() if seat.shown is not None]
        return sorted(moves, key=lambda move: getattr(move, "player", None) not in is_in)
    if match.hand is None or not moves or not isinstance(moves[0], TurnMove) or len(in_hand) < len(moves):
        return moves
    hand, player = match.hand, moves[0].player
    guards.seated(match, player)
    in_hand = _in_fitting_order(match, hand, in_hand)
    if tap.when == "last_turn":
        return [Rewrite(tuple(hand_edits.on_last_turn(match, hand, player, in_hand)))]
    is_now = tap.when == "now" or _can_only_be_now(match, hand, moves[0])
    return [PassTo(player), *in_hand] if is_now else list(in_hand)


def may_be_late(move: Move) -> bool:
    """Whether people enter this after the turn that it belongs to has been ended."""
    return isinstance(move, LaySpread | Hit) or (isinstance(move, Discard) and move.card is not None)


def rules_of(match: Match, move: Declare | Amend) -> HouseRules:
    """Those that the hand was played under."""
    old = match.finished[move.hand - 1 : move.hand] if isinstance(move, Amend) else ()
    return old[0].rules if old else match.rules


def others_in(match: Match, move: Declare | Amend) -> list[int]:
    """Those who played the hand and did not win it."""
    old = match.finished[move.hand - 1 : move.hand] if isinstance(move, Amend) else ()
    return [player for player in (old[0].order if old else match.order) if player not in move.winners]


def not_out_yet(before: Match, after: Match) -> list[Move]:
    """The step that took a player out, again, but with one more card in their hand."""
    last = after.finished[-1] if len(after.finished) == len(before.finished) + 1 else None
    if before.hand and last and last.play and last.result.rule in ("out_by_laying", "out_by_discard"):
        *earlier, final = last.play.moves
        seats, winner = last.play.seats, last.result.winners[0]
        played = len(final.cards) if isinstance(final, LaySpread) else 1
        # Whether the draw had been made by then decides the count, and only one of the two leaves a card.
        for held in (played, played + 1):
            counts = {player: seat.count for player, seat in seats.items()} | {winner: held}
            wanted = [*earlier, Correct(card_counts=before.by_player(counts)), final]
            step = hand_edits.as_step(before.hand, wanted)
            if allows(before, *step) and decide(before, step).match.hand:
                return step
    raise WrongPhase("Nobody has just gone out who could still hold a card. Use undo instead.")


def _can_only_be_now(match: Match, hand: Hand, move: TurnMove) -> bool:
    """The next player's move is taken to be now, unless that player's own turn has only just been ended."""
    if hand.turn is None or match.left_of(hand.turn) != move.player:
        return False
    just_played = len(match.order) == 2 and hand.turns_passed and not hand.drawn
    return not (just_played and may_be_late(move))


def _with_dropper(match: Match, move: Move) -> Move:
    """With one loser, a catch says who dropped."""
    if isinstance(move, Declare | Amend) and move.ending == "caught" and move.dropper is None:
        others = others_in(match, move)
        if len(others) == 1:
            return replace(move, dropper=others[0])
    return move


def _in_fitting_order(match: Match, hand: Hand, moves: Sequence[HandMove]) -> list[HandMove]:
    """Several hits on one run, in the order in which each fits."""
    hits = [move for move in moves if isinstance(move, Hit)]
    if len(hits) < len(moves) or len({hit.spread for hit in hits}) > 1 or hits[0].spread >= len(hand.spreads):
        return list(moves)
    spread = hand.spreads[hits[0].spread].spread
    ordered: list[HandMove] = []
    while fit := next((hit for hit in hits if hit.card in fitting(spread, match.rules)), None):
        spread = extend(spread, fit.card, match.rules)
        hits.remove(fit)
        ordered.append(fit)
    return [*ordered, *hits]
