"""Every real hand's result as CSV that a spreadsheet opens correctly and never runs."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import tzinfo

from referee.history.hand_history import RecordedHand, recorded_hands
from referee.matches import timeline
from referee.matches.household import Household
from referee.matches.table import table_of
from referee.rules.checks import ruling
from referee.rules.model.facts import Adjusted
from referee.rules.model.state import Adjustment, Match
from referee.rules.scoring.payments import net
from referee.rules.scoring.scoresheet import lines
from referee.rules.scoring.wins import wins_for
from referee.store import event_log, match_queries
from referee.store.damaged_matches import DamagedMatchError
from referee.store.database import Database

COLUMNS = (
    "match", "date", "hand", "player", "won", "points", "tally", "ending", "dropped", "total", "cards",
    "reason", "note",
)  # fmt: skip
CHIP_COLUMNS = ("chips", "balance", "unit")
"""Only in a file in which some hand had a stake."""
# A spreadsheet set to split on semicolons or tabs starts a new cell there, whatever the quotes say.
_BEFORE_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")

CellsByPlayer = dict[int, dict[str, object]]


def results_csv(household: Household, zone: tzinfo | None = None) -> bytes:
    """One row for each player in each hand. The byte order mark makes Excel read it as UTF-8."""
    database, sheet = household.database, io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    found: list[tuple[object, ...]] = []
    with database.locked() as db:
        match_ids = match_queries.real_ids(db)
    for match_id in match_ids:
        try:
            with database.unreadable.noting(match_id):
                rows = list(_rows(database, match_id, zone))
        except DamagedMatchError:
            left_out = {
                "match": _label(match_id),
                "reason": "This match is damaged, so its hands are left out.",
            }
            rows = [tuple(left_out.get(column, "") for column in COLUMNS)]
        found += rows
    columns = COLUMNS + CHIP_COLUMNS * any(len(row) > len(COLUMNS) for row in found)
    writer.writerow(columns)
    writer.writerows([*map(_as_text, row), *[""] * (len(columns) - len(row))] for row in found)
    return sheet.getvalue().encode("utf-8-sig")


def _rows(database: Database, match_id: str, zone: tzinfo | None) -> Iterator[tuple[object, ...]]:
    with database.locked() as db:
        header, _ = event_log.header(db, match_id)
        played = timeline.from_log(header, event_log.entries(db, match_id))
        match = table_of(db, header, played).match
    hands = iter(recorded_hands(match, played))
    adjusted_at = (
        entry.at for entry in played.standing for fact in entry.facts if isinstance(fact, Adjusted)
    )
    for line in lines(match):
        if isinstance(line.after, Adjustment):
            at, rows = next(adjusted_at), _carried(line.after)
        else:
            record = next(hands)
            at, rows = record.at, _played(record, match)
        for player, cells in rows.items():
            cells |= {
                "match": _label(match_id),
                "date": f"{at.astimezone(zone):%Y-%m-%d %H:%M:%S}",
                "player": match.name(player),
                "tally": line.points[player],
                "note": header.note,
            }
            chips = (cells["chips"], line.chips[player], line.rules.stake_unit) if line.rules.stake else ()
            yield (*(cells.get(column, "") for column in COLUMNS), *chips)


def _played(record: RecordedHand, match: Match) -> CellsByPlayer:
    result = ruling(record.hand.result, record.number, match.names)
    return {
        player: {
            "hand": record.number,
            "won": int(player in result.winners),
            "points": wins_for(player, record.hand.result),
            "ending": result.ending,
            "dropped": int(player == record.hand.result.who_dropped),
            "total": (result.totals and result.totals[player]) or "",
            "cards": " ".join(result.shown[player] or ()),
            "reason": result.reason,
            "chips": net(result.payments)[player],
        }
        for player in sorted({*record.hand.order, *result.winners})
    }


def _carried(adjustment: Adjustment) -> CellsByPlayer:
    return {
        player: {"points": points, "chips": chips, "reason": "Scores were carried over."}
        for player, (points, chips) in enumerate(zip(adjustment.points, adjustment.chips, strict=True))
        if points or chips
    }


def _label(match_id: str) -> str:
    """Bare, an id such as 12e45678 would be read as a number."""
    return f"match-{match_id}"


def _as_text(cell: object) -> object:
    """A leading apostrophe tells a spreadsheet that what follows is text."""
    return _BEFORE_FORMULA.sub("'", cell) if isinstance(cell, str) else cell
