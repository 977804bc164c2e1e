"""Entering a tap. It may need turns passed or a question answered first, and a refusal has ways on."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from referee.assist.prompts import PromptOption, TapPrompt
from referee.assist.recovery import objection_to
from referee.assist.tap_moves import Tap, moves_for, not_out_yet
from referee.assist.tap_questions import answering, question_about
from referee.errors import Stale
from referee.matches import seat_changes
from referee.matches.duplicate_taps import duplicate_objection
from referee.matches.household import Household
from referee.matches.last_event import latest_news
from referee.matches.steps import Step, Submission
from referee.matches.table import Table
from referee.rules.model.facts import HandEnded
from referee.rules.model.moves import Declare, SetRules, Settle
from referee.rules.refusals import Invalid, Refusal
from referee.rules.text_format import listing

JUST_NOW = timedelta(minutes=1)


class TapRejected(Exception):
    """An objection to a tap. Its ways on hold for `table`. A question has no `refusal` behind it."""

    def __init__(self, objection: TapPrompt, table: Table, refusal: Refusal | None = None) -> None:
        super().__init__(objection.message)
        self.objection, self.table, self.refusal = objection, table, refusal


def enter(household: Household, match_id: str, tap: Tap, submission: Submission) -> None:
    if not (tap.moves or tap.not_out or tap.replace):
        raise Invalid("moves", "give at least one move.")
    with household.database.locked():  # So that an objection is about the table that the tap met.
        before = household.referee.table(match_id)
        renames = seat_changes.renames(before, tap) if before.counts else {}
        if not (
            renames
            and seat_changes.changes_nothing(
                before.match, seat_changes.keeping_seats(before, tap, tap.moves[-1])
            )
        ):
            _step(household, before, tap, submission)
        for member_id, name in renames.items():
            household.players.rename(member_id, name)
        if tap.save_as and tap.moves and isinstance(change := tap.moves[-1], SetRules):
            household.rule_books.save(tap.save_as, change.rules)


def _step(household: Household, before: Table, tap: Tap, submission: Submission) -> None:
    now = household.clock()
    try:
        household.referee.step(before.id, lambda table: _plan(table, tap, submission, now), submission)
    except Stale as stale:
        _ask_if_scored(before, tap, submission.device, now)
        _reject_duplicate(before, tap, now)
        overtaken = f"Yours was not entered, because the match had moved on. {latest_news(before)}."
        raise TapRejected(TapPrompt(overtaken), before, stale) from stale
    except Refusal as refusal:
        if "move" not in refusal.details or (isinstance(refusal, Invalid) and tap.replace is None):
            raise
        raise TapRejected(objection_to(before.match, tap, refusal), before, refusal) from refusal


def _plan(table: Table, tap: Tap, submission: Submission, now: datetime) -> Step:
    match = table.match
    if tap.not_out:
        return Step(not_out_yet(table.timeline.previous, match), replaces_last=True)
    _ask_if_scored(table, tap, submission.device, now)
    if tap.hand not in (None, match.hand_number):
        raise TapRejected(
            TapPrompt(f"That was entered for hand {tap.hand}, which is no longer in play."), table
        )
    _reject_duplicate(table, tap, now)
    if not table.counts:  # A sample's players are not the household's to rename.
        tap = replace(tap, renamed=(), leaving=match.order)
    if question := question_about(match, tap):
        raise TapRejected(question, table)
    return Step([seat_changes.keeping_seats(table, tap, move) for move in moves_for(match, tap)])


def _reject_duplicate(table: Table, tap: Tap, now: datetime) -> None:
    if objection := duplicate_objection(table, tap, now):
        raise TapRejected(objection, table)


def _ask_if_scored(table: Table, tap: Tap, device: str, now: datetime) -> None:
    """Two people often reach for their phones when a hand ends, and it must count once."""
    match = table.match
    if not any(isinstance(move, Declare | Settle) for move in tap.moves):
        return
    if tap.hand is not None and tap.hand > match.hand_number:
        told = f"That was entered for hand {tap.hand}, but the table is back on hand {match.hand_number}."
        label, decline = f"Count it as hand {match.hand_number}", None
    elif tap.hand is not None and tap.hand < match.hand_number:
        told = f"Hand {tap.hand} was already {_scored(table, tap.hand)}." + " Another hand?" * (
            not match.over
        )
        label, decline = "Yes, another hand", "No, the same hand"
    elif "another_hand" not in tap.answered and _just_scored_elsewhere(table, device, now):
        told = f"That hand was just {_scored(table, len(match.finished))}." + " Another hand?" * (
            not match.over
        )
        label, decline = "Yes, another hand", "No, the same hand"
    else:
        return
    if match.over:
        raise TapRejected(TapPrompt(f"{told} The match is over."), table)
    again = PromptOption(
        label, replace(answering(tap, "another_hand"), hand=match.hand_number), overrules=True
    )
    raise TapRejected(TapPrompt(told, (again,), is_question=True, decline=decline), table)


def _just_scored_elsewhere(table: Table, device: str, now: datetime) -> bool:
    for entry in reversed(table.timeline.standing):
        if entry.at < now - JUST_NOW:
            break
        if any(isinstance(fact, HandEnded) for fact in entry.facts):
            return entry.device != device
    return False


def _scored(table: Table, hand: int) -> str:
    winners = listing(map(table.match.name, table.match.finished[hand - 1].result.winners))
    return f"scored for {winners}" if winners else "called a redeal"
