"""The turn timer, kept as a deadline so that every phone agrees and a reload changes nothing."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from referee.rules.model.moves import Correct, Move, Rewrite
from referee.rules.model.state import Match
from referee.store.records import MAX_PAUSE_SECONDS, TurnTimer


def after_entry(
    timer: TurnTimer | None, before: Match, after: Match, moves: Sequence[Move], now: datetime
) -> TurnTimer | None:
    """A new turn starts the timer afresh. Drawing, spreading and hitting leave it alone.

    A pause lasts while the table only mends the record: through an undo, a redo or a correction.
    """
    seconds = after.rules.turn_seconds
    if seconds is None or after.phase != "playing":
        return None
    if timer and _turn(before) == _turn(after):
        return timer
    if timer and timer.deadline is None and all(isinstance(move, Correct | Rewrite) for move in moves):
        return TurnTimer(paused_seconds=float(seconds))
    return TurnTimer(now + timedelta(seconds=seconds))


def paused(timer: TurnTimer, now: datetime) -> TurnTimer:
    if timer.deadline is None:
        return timer
    left = (timer.deadline - now).total_seconds()
    return TurnTimer(
        paused_seconds=min(max(left, 0.0), MAX_PAUSE_SECONDS)
    )  # The laptop's clock may have been set back.


def resumed(timer: TurnTimer, now: datetime) -> TurnTimer:
    if timer.paused_seconds is None:
        return timer
    return TurnTimer(now + timedelta(seconds=timer.paused_seconds))


def _turn(match: Match) -> tuple[int, int, int | None] | None:
    return (match.hand_number, match.hand.turns_passed, match.hand.turn) if match.hand else None
