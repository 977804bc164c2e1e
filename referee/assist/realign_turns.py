"""Realigns the later moves of a hand with their players' turns after an earlier move is changed."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from referee.assist import edit_moves
from referee.assist.prompts import PromptOption
from referee.assist.tap_moves import Tap, may_be_late
from referee.rules.grammar import pluralize
from referee.rules.model.moves import Discard, HandMove, Hit, PassTo, Reveal, RewriteHand, TurnMove
from referee.rules.model.state import Hand, Match
from referee.rules.play.decide import decide, find_refusal, is_legal
from referee.rules.refusals import CannotHit


def realign_options(match: Match, hand: Hand, index: int, new: Sequence[HandMove]) -> Iterator[PromptOption]:
    """Yields ways to make a change that later moves conflict with. Some may still be illegal."""
    wanted = edit_moves.replace_move(hand, index, new)
    moved = new[0] if new and isinstance(new[0], TurnMove) else None
    if moved and may_be_late(moved) and (late := edit_moves.move_to_previous_turn(hand, index, moved)):
        yield PromptOption(f"It was on {match.name(moved.player)}'s previous turn", _rewrite_tap(late))
    # A move given to someone else leaves the other turns as they were; any other change shifts them all.
    kept = _realign(match, wanted, shifting=moved is None)
    if kept and kept.moves != hand.moves:
        then = "everyone shows" if kept.turn is None else f"{match.name(kept.turn)}'s turn"
        hits_lost = _count_hits(wanted) - _count_hits(kept.moves)
        but = f" except {pluralize(hits_lost, 'hit')}" if hits_lost else ""
        yield PromptOption(f"Keep the rest{but} ({then})", _rewrite_tap(kept.moves))
    later = len(hand.moves) - index - 1
    if later and (cut := _realign(match, wanted[: index + len(new)], shifting=False)):
        label = f"Remove the {pluralize(later, 'move')} after it too"
        yield PromptOption(label, _rewrite_tap(cut.moves), overrules=True)


def _realign(match: Match, wanted: Sequence[HandMove], *, shifting: bool) -> Hand | None:
    """Replays the moves, ending turns as needed so that each keeps its player. Returns None if it cannot.

    An unnamed discard only says that a turn went by. With `shifting` it goes to whoever's turn it then is,
    and otherwise it is dropped if it no longer fits. Reveals without a showdown, and hits that no longer fit
    their spread, are dropped too.
    """
    current = replace(match, hand=None)
    for move in wanted:
        turn = current.hand.turn if current.hand else None
        if is_legal(current, move):
            step: list[HandMove] = [move]
        elif isinstance(move, Discard) and move.card is None:
            step = [Discard(turn)] if shifting and turn is not None else []
        elif isinstance(move, Reveal) or isinstance(find_refusal(current, move), CannotHit):
            step = []
        elif isinstance(move, TurnMove) and is_legal(current, PassTo(move.player), move):
            step = [PassTo(move.player), move]
        else:
            return None
        current = decide(current, step).match
    return current.hand


def _count_hits(moves: Sequence[HandMove]) -> int:
    return sum(isinstance(move, Hit) for move in moves)


def _rewrite_tap(moves: Sequence[HandMove]) -> Tap:
    return Tap((RewriteHand(tuple(moves)),))
