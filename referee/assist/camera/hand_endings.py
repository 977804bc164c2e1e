"""Decides which of a hypothesis's moves are entered at once and which need a user's confirmation."""

from collections.abc import Mapping

from referee.assist import edit_moves
from referee.assist.camera.config import FOLLOWER
from referee.assist.camera.follower_output import ProposedEnding
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import LaidCardsObservation, Observation
from referee.rules.messages import reasons
from referee.rules.messages.amounts import describe_payments
from referee.rules.messages.descriptions import describe_move
from referee.rules.model.moves import (
    CorrectTracking,
    Drop,
    HandMove,
    Hit,
    LaySpread,
    OpeningTonk,
    Reveal,
    StockOut,
)
from referee.rules.model.state import Match

Moves = tuple[HandMove, ...]


def split_moves(
    best: Hypothesis, entered: int, observations: Mapping[int, Observation], now: float
) -> tuple[Moves, Moves | None]:
    """Returns the moves to enter now, and the moves to propose as an ending (None if there are none yet).

    Every move that the camera enters comes from here. The move that ends a hand is only ever proposed.
    `entered` is how many moves the hand has.
    """
    best = _without_unsettled_plays(best, entered, observations, now)
    moves = best.moves
    kept = len(moves)
    while kept and isinstance(moves[kept - 1], Drop | Reveal | StockOut | OpeningTonk | CorrectTracking):
        kept -= 1
    kept = max(kept, len(best.start.moves))
    played = [each for each in best.interpretations() if each.player is not None]
    last = observations[played[0].observation_id] if played else None
    if kept >= len(moves):
        is_ready = last is None or now - last.timestamp >= FOLLOWER.out_delay_seconds
    elif isinstance(moves[kept], Drop | StockOut):
        is_ready = last is None or moves[kept] not in played[0].moves or _is_credible(last, moves[kept:], now)
        kept += is_ready
    else:
        is_ready = True
    if best.is_over:
        kept = min(kept, len(moves) - 1)
    return moves[:kept], (moves[kept:] or None) if is_ready else None


def propose_ending(ending_id: int, best: Hypothesis, match: Match, pending: Moves) -> ProposedEnding:
    names = match.names
    step = tuple(edit_moves.step_to_reach(match.current_hand, best.moves))
    is_showdown = isinstance(pending[-1], Reveal)
    showdown = [move for move in best.moves if isinstance(move, Drop | StockOut | Reveal)]
    described = showdown if is_showdown else pending
    # A single shown hand may be a fan that a player is holding still, so its cards are not named.
    is_alone = not best.is_over and sum(isinstance(move, Reveal) for move in described) == 1
    lines = [
        f"{names[move.player]} has shown."
        if is_alone and isinstance(move, Reveal)
        else f"{describe_move(move, names)}."
        for move in described
    ]
    if not best.is_over:
        seats = best.match.current_hand.seats
        lines += [f"{names[player]} hasn't shown yet." for player in seats if seats[player].shown is None]
        return ProposedEnding(ending_id, "showdown", tuple(lines), None, step)
    result = best.match.finished[-1].result
    lines += describe_payments(result.payments, names, match.rules, match.currency)
    ruling = reasons.announce(result, names)
    return ProposedEnding(ending_id, "showdown" if is_showdown else "out", tuple(lines), ruling, step, result)


def _without_unsettled_plays(
    best: Hypothesis, entered: int, observations: Mapping[int, Observation], now: float
) -> Hypothesis:
    """Holds back this turn's plays while more cards may yet show them to be something else."""
    played = [(before, each) for before, each, _ in best.steps() if each.player is not None]
    settled = best
    for before, each in played:
        if (
            len(before.moves) < entered
            or not each.moves
            or not all(isinstance(move, Hit | LaySpread) for move in each.moves)
        ):
            break
        seconds = now - observations[played[0][1].observation_id].timestamp
        may_be_drop = each.may_be_drop and not best.is_over and seconds < FOLLOWER.undrawn_delay_seconds
        if may_be_drop or ("joker" in each.assumptions and seconds < FOLLOWER.joker_delay_seconds):
            settled = before
    return settled


def _is_credible(last: Observation, moves: Moves, now: float) -> bool:
    """Returns whether a drop or stock-out is credible. One stray card can look like a one-card drop."""
    if sum(isinstance(move, Reveal) for move in moves) > 1:
        return True
    faces = last.faces if isinstance(last, LaidCardsObservation) else ()
    several = sum(face.fresh for face in faces) > 1
    return several and len(moves) > 1 and now - last.timestamp >= FOLLOWER.drop_delay_seconds
