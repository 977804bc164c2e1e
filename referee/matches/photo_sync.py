"""Catching a hand up from one photo of the table. Nothing is entered until the table takes the tap."""

from collections.abc import Sequence

from msgspec import Struct

from card_vision import Reading
from referee.assist.camera.follower_output import TableQuestion
from referee.assist.table_photo.reconcile import catch_up, groups_in
from referee.assist.tap_moves import Tap
from referee.matches.table import Table
from referee.rules.model.cards import Cards
from referee.rules.model.moves import Deal
from referee.rules.model.state import Match
from referee.rules.play.decide import decide


class PhotoSyncState(Struct, frozen=True):
    """A question to answer, or a tap to take, or neither if the photo shows nothing new."""

    version: int
    groups: Sequence[Cards]
    found: tuple[str, ...]
    problems: tuple[str, ...]
    question: TableQuestion | None
    tap: Tap | None
    ending: str | None
    """Who wins, if the tap ends the hand."""


def spreads_in(table: Table, reading: Reading) -> Sequence[Cards]:
    return groups_in(reading, _dealt(table.match))


def progress(table: Table, groups: Sequence[Cards], answers: Sequence[int] = ()) -> PhotoSyncState:
    so_far = catch_up(_dealt(table.match), groups, answers)
    deal = () if table.match.hand else (Deal(),)
    tap = Tap((*deal, *so_far.step)) if so_far.step else None
    return PhotoSyncState(
        table.version, groups, so_far.found, so_far.problems, so_far.question, tap, so_far.ending
    )


def _dealt(match: Match) -> Match:
    """Spreads on the table mean that a hand was dealt, whether or not anybody said so."""
    return match if match.hand else decide(match, [Deal()]).match
