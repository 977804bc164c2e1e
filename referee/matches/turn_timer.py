"""The turn timer. It is stored as a deadline, so every phone agrees and a reload changes nothing."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from referee.rules.model.moves import CorrectTracking, Move, RewriteHand
from referee.rules.model.state import Match
from referee.store.records import MAX_PAUSE_SECONDS, TurnTimer


def after_entry(
    timer: TurnTimer | None, before: Match, after: Match, moves: Sequence[Move], now: datetime
) -> TurnTimer | None:
    """Returns the timer after a log entry. Only a new turn restarts it.

    A paused timer stays paused through an undo, a redo or a correction.
    """
    seconds = after.rules.turn_seconds
    if seconds is None or after.phase != "playing":
        return None
    if timer and _turn(before) == _turn(after):
        return timer
    if (
        timer
        and timer.deadline is None
        and all(isinstance(move, CorrectTracking | RewriteHand) for move in moves)
    ):
        return TurnTimer(paused_seconds=float(seconds))
    return TurnTimer(now + timedelta(seconds=seconds))


def set_paused(timer: TurnTimer, paused: bool, now: datetime) -> TurnTimer:
    if paused and timer.deadline is not None:
        seconds_left = max((timer.deadline - now).total_seconds(), 0.0)
        # Bounded, because the clock may have been set back.
        return TurnTimer(paused_seconds=min(seconds_left, MAX_PAUSE_SECONDS))
    if not paused and timer.paused_seconds is not None:
        return TurnTimer(now + timedelta(seconds=timer.paused_seconds))
    return timer


def _turn(match: Match) -> tuple[int, int, int | None] | None:
    return (match.hand_number, match.hand.turns_passed, match.hand.turn) if match.hand else None
