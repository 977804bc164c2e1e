"""Editing the moves of the hand in play."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.rules.model.moves import Discard, HandMove, Hit, LaySpread, Move, Rewrite
from referee.rules.model.state import Hand, Match
from referee.rules.refusals import Invalid, NotYourTurn


def changed(hand: Hand, index: int, new: Sequence[HandMove]) -> list[HandMove]:
    """The hand with one move replaced, or with nothing new removed. A spread takes its hits with it."""
    if index >= len(hand.moves) or not (index or new):
        raise Invalid("replace", "this hand has no such move to change.")
    return _splice(hand.moves, index, index + 1, new)


def on_last_turn(match: Match, hand: Hand, player: int, new: Sequence[HandMove]) -> list[HandMove]:
    """The hand with moves added to the last turn that this player finished."""
    ends = [i for i, move in enumerate(hand.moves) if isinstance(move, Discard) and move.player == player]
    if not ends:
        raise NotYourTurn(f"{match.name(player)} has not had a turn yet.", player=player)
    names_the_discard = isinstance(new[-1], Discard) and hand.moves[ends[-1]] == Discard(player)
    return _splice(hand.moves, ends[-1], ends[-1] + names_the_discard, new)


def a_turn_earlier(hand: Hand, index: int, new: HandMove, player: int) -> list[HandMove] | None:
    """The hand without one move, and with `new` in the last turn that this player finished before it."""
    ends = [
        i for i, move in enumerate(hand.moves[:index]) if isinstance(move, Discard) and move.player == player
    ]
    if not ends:
        return None
    # The spreads laid in between come after it now, so the hits on them and on it are renumbered.
    spreads = [i for i, move in enumerate(hand.moves) if isinstance(move, LaySpread)]
    places = [*range(ends[-1]), index, *range(ends[-1], index), *range(index + 1, len(hand.moves))]
    now_at = {spreads.index(i): number for number, i in enumerate(i for i in places if i in spreads)}
    moved = [new if i == index else hand.moves[i] for i in places]
    return [replace(m, spread=now_at.get(m.spread, m.spread)) if isinstance(m, Hit) else m for m in moved]


def as_step(hand: Hand, wanted: Sequence[HandMove]) -> list[Move]:
    """The step that leaves the hand with these moves: only the new ones, if the old ones stand."""
    played = len(hand.moves)
    if len(wanted) > played and tuple(wanted[:played]) == hand.moves:
        return list(wanted[played:])
    return [Rewrite(tuple(wanted))]


def _splice(moves: Sequence[HandMove], start: int, end: int, new: Sequence[HandMove]) -> list[HandMove]:
    """A hit names its spread by position, so adding or removing an earlier spread renumbers it."""
    earlier, removed, added = map(_spreads_in, (moves[:start], moves[start:end], new))
    later: list[HandMove] = []
    for move in moves[end:]:
        if isinstance(move, Hit) and move.spread >= earlier + removed:
            later.append(replace(move, spread=move.spread + added - removed))
        elif not isinstance(move, Hit) or move.spread < earlier + added:
            later.append(move)
    return [*moves[:start], *new, *later]


def _spreads_in(moves: Sequence[HandMove]) -> int:
    return sum(isinstance(move, LaySpread) for move in moves)
