"""Edits the list of moves of the hand in play."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.rules.model.moves import Discard, HandMove, Hit, LaySpread, Move, RewriteHand, TurnMove
from referee.rules.model.state import Hand, Match
from referee.rules.refusals import Invalid, NotYourTurn


def replace_move(hand: Hand, index: int, new: Sequence[HandMove]) -> list[HandMove]:
    """Returns the moves with the one at `index` replaced by `new`. Removing a spread removes its hits."""
    if index >= len(hand.moves) or not (index or new):
        raise Invalid("replace", "that move isn't in this hand anymore.")
    return _splice(hand.moves, index, index + 1, new)


def hits_on_move(hand: Hand, index: int) -> list[Hit]:
    """Returns the hits on the spread that the move at `index` laid, if it laid one."""
    if not _count_spreads(hand.moves[index : index + 1]):
        return []
    spread = _count_spreads(hand.moves[:index])
    return [move for move in hand.moves if isinstance(move, Hit) and move.spread == spread]


def add_to_last_turn(match: Match, hand: Hand, player: int, new: Sequence[HandMove]) -> list[HandMove]:
    """Returns the moves with `new` added to the last turn that this player finished."""
    ends = _turn_ends(hand.moves, player)
    if not ends:
        raise NotYourTurn(f"{match.name(player)} hasn't had a turn yet.", player=player)
    names_the_discard = isinstance(new[-1], Discard) and hand.moves[ends[-1]] == Discard(player)
    return _splice(hand.moves, ends[-1], ends[-1] + names_the_discard, new)


def move_to_previous_turn(hand: Hand, index: int, new: TurnMove) -> list[HandMove] | None:
    """Returns the moves with the one at `index` removed, and `new` added to the player's turn before it."""
    ends = _turn_ends(hand.moves[:index], new.player)
    if not ends:
        return None
    # The spreads laid in between come after it now, so the hits on them and on it are renumbered.
    spreads = [i for i, move in enumerate(hand.moves) if isinstance(move, LaySpread)]
    order = [*range(ends[-1]), index, *range(ends[-1], index), *range(index + 1, len(hand.moves))]
    new_index = {spreads.index(i): number for number, i in enumerate(i for i in order if i in spreads)}
    moved = [new if i == index else hand.moves[i] for i in order]
    return [replace(m, spread=new_index.get(m.spread, m.spread)) if isinstance(m, Hit) else m for m in moved]


def step_to_reach(hand: Hand, wanted: Sequence[HandMove]) -> list[Move]:
    """Returns the step that gives the hand these moves: an append if possible, and otherwise a rewrite."""
    played = len(hand.moves)
    if len(wanted) > played and tuple(wanted[:played]) == hand.moves:
        return list(wanted[played:])
    return [RewriteHand(tuple(wanted))]


def _splice(moves: Sequence[HandMove], start: int, end: int, new: Sequence[HandMove]) -> list[HandMove]:
    """Replaces a slice of the moves, and renumbers later hits, which refer to spreads by position."""
    earlier, removed, added = map(_count_spreads, (moves[:start], moves[start:end], new))
    later: list[HandMove] = []
    for move in moves[end:]:
        if isinstance(move, Hit) and move.spread >= earlier + removed:
            later.append(replace(move, spread=move.spread + added - removed))
        elif not isinstance(move, Hit) or move.spread < earlier + added:
            later.append(move)
    return [*moves[:start], *new, *later]


def _turn_ends(moves: Sequence[HandMove], player: int) -> list[int]:
    return [i for i, move in enumerate(moves) if isinstance(move, Discard) and move.player == player]


def _count_spreads(moves: Sequence[HandMove]) -> int:
    return sum(isinstance(move, LaySpread) for move in moves)
