"""Exports every real hand's result as CSV for spreadsheets, with formula injection escaped."""

import csv
import io
import re
from datetime import tzinfo

from referee.errors import DamagedMatchError, NotFound
from referee.history.hand_history import RecordedHand, list_recorded_hands
from referee.matches import timeline
from referee.matches.household import Household
from referee.matches.loaded_match import build_table
from referee.rules.checks import make_ruling
from referee.rules.model.facts import Adjusted
from referee.rules.model.state import Adjustment, Match
from referee.rules.scoring.payments import net_chips
from referee.rules.scoring.scoresheet import score_lines, wins_for
from referee.store import event_log, match_queries
from referee.store.database import Database

COLUMNS = (
    "match", "date", "hand", "player", "won", "points", "tally", "ending", "dropped", "total", "cards",
    "reason", "note",
)  # fmt: skip
CHIP_COLUMNS = ("chips", "balance", "unit")
"""Included only if some hand had a stake."""
# A spreadsheet set to split on semicolons or tabs starts a new cell there, whatever the quotes say.
_BEFORE_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")

Row = dict[str, object]


def export_csv(household: Household, zone: tzinfo | None = None) -> bytes:
    """Returns one row per player per hand. The byte order mark makes Excel read it as UTF-8."""
    database, rows = household.database, list[Row]()
    with database.locked() as db:
        matches = match_queries.real_summaries(db)
    for match_id, _ in matches:
        try:
            with database.detect_damage(match_id):
                rows += _match_rows(database, match_id, zone)
        except DamagedMatchError:
            reason = "This game is damaged, so its hands are left out."
            rows.append({"match": _label(match_id), "reason": reason})
        except NotFound:  # Erased since it was listed.
            continue
    columns = COLUMNS + CHIP_COLUMNS if any("chips" in row for row in rows) else COLUMNS
    output = io.StringIO()
    writer = csv.DictWriter(output, columns, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({column: _escape_formulas(cell) for column, cell in row.items()} for row in rows)
    return output.getvalue().encode("utf-8-sig")


def _match_rows(database: Database, match_id: str, zone: tzinfo | None) -> list[Row]:
    with database.locked() as db:
        header, _ = event_log.read_header(db, match_id)
        replayed = timeline.replay_log(header, event_log.read_entries(db, match_id))
        match = build_table(db, header, replayed).match
    hands = iter(list_recorded_hands(match, replayed))
    adjusted_at = (
        entry.at for entry in replayed.active_steps for fact in entry.facts if isinstance(fact, Adjusted)
    )
    rows = []
    for line in score_lines(match):
        if isinstance(line.after, Adjustment):
            at, by_player = next(adjusted_at), _adjustment_cells(line.after)
        else:
            record = next(hands)
            at, by_player = record.at, _hand_cells(record, match)
        for player, cells in by_player.items():
            cells |= {
                "match": _label(match_id),
                "date": f"{at.astimezone(zone):%Y-%m-%d %H:%M:%S}",
                "player": match.name(player),
                "tally": line.points[player],
                "note": header.note,
            }
            if line.rules.stake:
                cells |= {"balance": line.chips[player], "unit": line.rules.stake_unit}
            else:
                del cells["chips"]
            rows.append(cells)
    return rows


def _hand_cells(record: RecordedHand, match: Match) -> dict[int, Row]:
    result = make_ruling(record.hand.result, record.number, match.names)
    return {
        player: {
            "hand": record.number,
            "won": int(player in result.winners),
            "points": wins_for(player, record.hand.result),
            "ending": result.ending,
            "dropped": int(player == record.hand.result.who_dropped),
            "total": result.totals[player] if result.totals else None,
            "cards": " ".join(result.shown[player] or ()),
            "reason": result.reason,
            "chips": net_chips(result.payments)[player],
        }
        for player in sorted({*record.hand.order, *result.winners})
    }


def _adjustment_cells(adjustment: Adjustment) -> dict[int, Row]:
    return {
        player: {"points": points, "chips": chips, "reason": "The score was changed by hand."}
        for player, (points, chips) in enumerate(zip(adjustment.points, adjustment.chips, strict=True))
        if points or chips
    }


def _label(match_id: str) -> str:
    """Adds a prefix, because a spreadsheet would read an id such as 12e45678 as a number."""
    return f"match-{match_id}"


def _escape_formulas(cell: object) -> object:
    """Puts an apostrophe before anything that a spreadsheet would run as a formula."""
    return _BEFORE_FORMULA.sub("'", cell) if isinstance(cell, str) else cell
