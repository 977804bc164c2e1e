"""Entering a tap: it may need turns passed first, and if it is refused it comes back with ways on."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from referee.assist.taps import Tap, moves_for, not_out_yet
from referee.assist.ways_on import WayOn, ways_on
from referee.errors import JustScored, Stale
from referee.matches.household import Household
from referee.matches.steps import Step, Submission
from referee.matches.table import Table
from referee.rules.english import listing
from referee.rules.model.facts import HandEnded
from referee.rules.model.moves import Declare, Settle
from referee.rules.refusals import Invalid, Refusal
from referee.rules.wording.narration import describe_step

JUST_NOW = timedelta(minutes=1)


class NotEntered(Exception):
    """A refused tap, with the ways on that hold for the table as it stood then."""

    def __init__(self, refusal: Refusal, table: Table, ways: Sequence[WayOn]) -> None:
        super().__init__(refusal)
        self.refusal, self.table, self.ways = refusal, table, ways


def enter(household: Household, match_id: str, tap: Tap, submission: Submission) -> Table:
    if not (tap.moves or tap.not_out or tap.replace):
        raise Invalid("moves", "give at least one move.")
    referee, now = household.referee, household.clock()
    try:
        return referee.step(match_id, lambda table: _plan(table, tap, submission.device, now), submission)
    except Stale as stale:
        table = referee.table(match_id)
        refusal = _just_scored(table, tap, submission.device, now) or _overtaken(table)
        raise _not_entered(refusal, table, tap) from stale
    except Refusal as refusal:
        if "move" in refusal.details or isinstance(refusal, JustScored):
            raise _not_entered(refusal, referee.table(match_id), tap) from refusal
        raise


def latest_news(table: Table) -> str:
    played = table.timeline
    if played.last is None:
        return ""
    if played.last.kind == "undo":
        return f"Undone: {describe_step(played.undone[-1].moves, table.match.names)}"
    return describe_step(played.standing[-1].moves, table.match.names)


def _plan(table: Table, tap: Tap, device: str, now: datetime) -> Step:
    if tap.not_out:
        return Step(not_out_yet(table.timeline.previous, table.match), replaces_last=True)
    if question := _just_scored(table, tap, device, now):
        raise question
    return Step(moves_for(table.match, tap))


def _just_scored(table: Table, tap: Tap, device: str, now: datetime) -> JustScored | None:
    """Two people often reach for their phones when a hand ends, and it must count once."""
    if tap.again or not any(isinstance(move, Declare | Settle) for move in tap.moves):
        return None
    for entry in reversed(table.timeline.standing):
        if entry.at < now - JUST_NOW:
            break
        if any(isinstance(fact, HandEnded) for fact in entry.facts):
            if entry.device == device:
                break
            winners = listing(map(table.match.name, table.match.finished[-1].result.winners))
            scored = f"scored for {winners}" if winners else "called a redeal"
            return JustScored(
                f"That hand was just {scored}." + ("" if table.match.over else " Another hand?")
            )
    return None


def _overtaken(table: Table) -> Stale:
    return Stale(f"Yours was not entered, because the match had moved on. {latest_news(table)}.")


def _not_entered(refusal: Refusal, table: Table, tap: Tap) -> NotEntered:
    if isinstance(refusal, JustScored):
        ways = [] if table.match.over else [WayOn("Yes, another hand", replace(tap, again=True))]
    else:
        ways = [] if isinstance(refusal, Stale) else ways_on(table.match, tap, refusal)
    return NotEntered(refusal, table, ways)
