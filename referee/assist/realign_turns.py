"""After an earlier move of the hand is changed, the later ones may no longer fall on their players' turns."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from referee.assist import hand_edits
from referee.assist.prompts import PromptOption
from referee.assist.tap_moves import Tap, TurnMove, may_be_late
from referee.rules.model.moves import Discard, HandMove, Hit, PassTo, Reveal, Rewrite
from referee.rules.model.state import Hand, Match
from referee.rules.play.decide import allows, decide, refusal_of
from referee.rules.refusals import CannotHit
from referee.rules.text_format import count


def refits(match: Match, hand: Hand, index: int, new: Sequence[HandMove]) -> Iterator[PromptOption]:
    """Ways to make a change that the later moves stand in the way of. Some may be refused in their turn."""
    wanted = hand_edits.changed(hand, index, new)
    moved = new[0] if new and isinstance(new[0], TurnMove) else None
    if moved and may_be_late(moved) and (late := hand_edits.a_turn_earlier(hand, index, moved, moved.player)):
        yield PromptOption(f"It was on {match.name(moved.player)}'s turn before", _rewrite(late))
    # A move given to someone else leaves the other turns as they were; any other change shifts them all.
    if refitted := _refitted(match, wanted, shifting=moved is None):
        kept, after = refitted
        if after.hand and tuple(kept) != hand.moves:
            then = (
                "the hands are shown"
                if after.hand.turn is None
                else f"it is {match.name(after.hand.turn)}'s turn"
            )
            hits_lost = sum(isinstance(move, Hit) for move in wanted) - sum(
                isinstance(move, Hit) for move in kept
            )
            but = f", but not {count(hits_lost, 'hit')} on it" if hits_lost else ""
            yield PromptOption(f"Keep the rest{but}: {then}", _rewrite(kept))
    if later := len(hand.moves) - index - 1:
        cut = _refitted(match, wanted[: index + len(new)], shifting=False)
        if cut and cut[1].hand:
            yield PromptOption(
                f"Remove the {count(later, 'move')} after it too", _rewrite(cut[0]), overrules=True
            )


def _refitted(
    match: Match, wanted: Sequence[HandMove], *, shifting: bool
) -> tuple[list[HandMove], Match] | None:
    """Every move keeps its player, and turns are ended as needed to reach it.

    A bare end of turn says only that a turn went by. With `shifting` it goes to whoever is then on turn;
    otherwise one that no longer fits is left out. So are hands shown at a showdown that is no more, and
    hits on a spread that they no longer fit.
    """
    now = replace(match, hand=None)
    for move in wanted:
        turn = now.hand.turn if now.hand else None
        if allows(now, move):
            step: list[HandMove] = [move]
        elif isinstance(move, Discard) and move.card is None:
            step = [Discard(turn)] if shifting and turn is not None else []
        elif isinstance(move, Reveal) or isinstance(refusal_of(now, move), CannotHit):
            step = []
        elif isinstance(move, TurnMove) and allows(now, PassTo(move.player), move):
            step = [PassTo(move.player), move]
        else:
            return None
        now = decide(now, step).match
    return (list(now.hand.moves), now) if now.hand else None


def _rewrite(moves: Sequence[HandMove]) -> Tap:
    return Tap((Rewrite(tuple(moves)),))
