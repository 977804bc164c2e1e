"""Brings a hand up to date from one photo of the table. It proposes a tap and enters nothing itself."""

from collections.abc import Sequence

from msgspec import Struct

from card_vision import Reading
from referee.assist.camera.follower_output import TableQuestion
from referee.assist.table_photo.reconcile import read_groups, reconcile_photo
from referee.assist.tap_moves import Tap
from referee.matches.loaded_match import LoadedMatch
from referee.rules.model.cards import Cards
from referee.rules.model.moves import Deal
from referee.rules.model.state import Match
from referee.rules.play.decide import decide


class CatchUpProgress(Struct, frozen=True):
    """Holds a question to answer, a tap to confirm, or neither if the photo shows nothing new."""

    version: int
    groups: Sequence[Cards]
    found: tuple[str, ...]
    problems: tuple[str, ...]
    question: TableQuestion | None
    tap: Tap | None
    ending: str | None
    """Who wins, if the tap ends the hand."""


def find_groups(table: LoadedMatch, reading: Reading) -> Sequence[Cards]:
    return read_groups(reading, _with_hand_dealt(table.match))


def catch_up(table: LoadedMatch, groups: Sequence[Cards], answers: Sequence[int] = ()) -> CatchUpProgress:
    plan = reconcile_photo(_with_hand_dealt(table.match), groups, answers)
    deal = () if table.match.hand else (Deal(),)
    tap = Tap((*deal, *plan.step)) if plan.step else None
    return CatchUpProgress(table.version, groups, plan.found, plan.problems, plan.question, tap, plan.ending)


def _with_hand_dealt(match: Match) -> Match:
    """Returns the match with a hand in play. Spreads on the table imply a deal, even if none was entered."""
    return match if match.hand else decide(match, [Deal()]).match
