"""Which of an account's moves are entered at once, and which wait for a tap to confirm them."""

from collections.abc import Mapping, Sequence

from referee.assist import rewrites
from referee.assist.following.advice import Offer
from referee.assist.following.clues import Clue, Laid
from referee.assist.following.explaining.account import Account
from referee.assist.following.questions import close_rivals
from referee.rules.model.moves import Drop, HandMove, Move, OpeningTonk, Reveal, StockOut
from referee.rules.model.state import Match
from referee.rules.wording import reasons
from referee.rules.wording.amounts import paying
from referee.rules.wording.narration import describe

_OUT_AFTER = 1.2
_A_DROP_AFTER = 2.5
"""A spread that is laid card by card looks like a drop for a moment."""

Moves = tuple[HandMove, ...]


def split(
    best: Account, accounts: Sequence[Account], clues: Mapping[int, Clue], now: float
) -> tuple[Moves, Moves | None]:
    """The moves to enter, and those to offer. The offer is None if there is none yet."""
    moves = best.moves
    kept = len(moves)
    while kept and isinstance(moves[kept - 1], Drop | Reveal | StockOut | OpeningTonk):
        kept -= 1
    kept = max(kept, _settled(best))
    shows = [clues[verdict.clue] for verdict in best.verdicts() if verdict.player is not None]
    if kept == len(moves) and not (best.is_over and shows):
        return moves, None
    if kept == len(moves):
        if now - shows[0].at < _OUT_AFTER:
            return moves[:-1], None
        guessed = best.guessed or close_rivals(best, accounts)
        return (moves[:-1], moves[-1:]) if guessed else (moves, None)
    if isinstance(moves[kept], Drop | StockOut):
        if not _is_borne_out(best, shows, moves[kept:], now):
            return moves[:kept], None
        kept += 1
    return moves[:kept], moves[kept:] or None


def offer(number: int, best: Account, match: Match, waiting: Moves) -> Offer:
    names, hand = match.names, best.hand
    assert hand is not None and match.hand is not None
    step: tuple[Move, ...] = tuple(rewrites.as_step(match.hand, best.moves))
    is_showdown = isinstance(waiting[-1], Reveal)
    told = (
        [move for move in best.moves if isinstance(move, Drop | StockOut | Reveal)]
        if is_showdown
        else waiting
    )
    lines = [f"{describe(move, names)}." for move in told]
    if not best.is_over:
        lines += [
            f"{names[player]} has yet to show." for player, seat in hand.seats.items() if seat.shown is None
        ]
        return Offer(number, "showdown", tuple(lines), None, step)
    result = best.match.finished[-1].result
    lines += paying(result.payments, names, match.rules)
    ruling = f"{reasons.headline(result, names)}. {reasons.reason(result, names)}"
    return Offer(number, "showdown" if is_showdown else "out", tuple(lines), ruling, step)


def _settled(account: Account) -> int:
    """How many moves stood when a person last had their say."""
    while account.before:
        account = account.before
    return len(account.moves)


def _is_borne_out(best: Account, shows: Sequence[Clue], moves: Moves, now: float) -> bool:
    """One stray card looks like the drop of a player who holds one, until somebody else shows too."""
    if sum(isinstance(move, Reveal) for move in moves) > 1:
        return True
    verdicts = [verdict for verdict in best.verdicts() if verdict.player is not None]
    if not verdicts or moves[0] not in verdicts[0].moves:
        return True
    last = shows[0]
    several = isinstance(last, Laid) and sum(face.fresh and not face.cut_off for face in last.faces) > 1
    return several and len(moves) > 1 and now - last.at >= _A_DROP_AFTER
