"""Which of an account's moves are entered at once, and which wait for a tap to confirm them."""

from collections.abc import Mapping, Sequence

from referee.assist import hand_edits
from referee.assist.camera.follower_output import ProposedEnding
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import LaidCardsObservation, Observation
from referee.rules.messages import reasons
from referee.rules.messages.amounts import paying
from referee.rules.messages.descriptions import describe
from referee.rules.model.moves import Drop, HandMove, Move, OpeningTonk, Reveal, StockOut
from referee.rules.model.state import Match

_OUT_AFTER = 1.2
_A_DROP_AFTER = 2.5
"""A spread that is laid card by card looks like a drop for a moment."""

Moves = tuple[HandMove, ...]


def split(best: Hypothesis, clues: Mapping[int, Observation], now: float) -> tuple[Moves, Moves | None]:
    """The moves to enter, and those to offer. The offer is None if there is none yet.

    Every move that the camera enters comes from here, and the move that ends a hand is only ever offered.
    """
    moves = best.moves
    kept = len(moves)
    while kept and isinstance(moves[kept - 1], Drop | Reveal | StockOut | OpeningTonk):
        kept -= 1
    kept = max(kept, _settled(best))
    shows = [clues[verdict.clue] for verdict in best.verdicts() if verdict.player is not None]
    if kept >= len(moves):
        is_ready = not shows or now - shows[0].at >= _OUT_AFTER
    elif isinstance(moves[kept], Drop | StockOut):
        is_ready = _is_borne_out(best, shows, moves[kept:], now)
        kept += is_ready
    else:
        is_ready = True
    if best.is_over:
        kept = min(kept, len(moves) - 1)
    return moves[:kept], (moves[kept:] or None) if is_ready else None


def offer(number: int, best: Hypothesis, match: Match, waiting: Moves) -> ProposedEnding:
    names, hand = match.names, best.hand
    assert hand is not None and match.hand is not None
    step: tuple[Move, ...] = tuple(hand_edits.as_step(match.hand, best.moves))
    is_showdown = isinstance(waiting[-1], Reveal)
    told = (
        [move for move in best.moves if isinstance(move, Drop | StockOut | Reveal)]
        if is_showdown
        else waiting
    )
    # One hand alone may be a fan that is held still, so its cards are not named.
    is_alone = not best.is_over and sum(isinstance(move, Reveal) for move in told) == 1
    lines = [
        f"{names[move.player]} has shown."
        if is_alone and isinstance(move, Reveal)
        else f"{describe(move, names)}."
        for move in told
    ]
    if not best.is_over:
        lines += [
            f"{names[player]} has yet to show." for player, seat in hand.seats.items() if seat.shown is None
        ]
        return ProposedEnding(number, "showdown", tuple(lines), None, step)
    result = best.match.finished[-1].result
    lines += paying(result.payments, names, match.rules)
    ruling = f"{reasons.headline(result, names)}. {reasons.reason(result, names)}"
    return ProposedEnding(number, "showdown" if is_showdown else "out", tuple(lines), ruling, step, result)


def _settled(account: Hypothesis) -> int:
    """How many moves stood when a person last had their say."""
    while account.before:
        account = account.before
    return len(account.moves)


def _is_borne_out(best: Hypothesis, shows: Sequence[Observation], moves: Moves, now: float) -> bool:
    """One stray card looks like the drop of a player who holds one, until somebody else shows too."""
    if sum(isinstance(move, Reveal) for move in moves) > 1:
        return True
    verdicts = [verdict for verdict in best.verdicts() if verdict.player is not None]
    if not verdicts or moves[0] not in verdicts[0].moves:
        return True
    last = shows[0]
    several = (
        isinstance(last, LaidCardsObservation)
        and sum(face.fresh and not face.cut_off for face in last.faces) > 1
    )
    return several and len(moves) > 1 and now - last.at >= _A_DROP_AFTER
