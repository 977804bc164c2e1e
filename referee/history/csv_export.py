"""Exports every real hand and payment as CSV for spreadsheets, with formula injection escaped."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from datetime import datetime, tzinfo
from typing import NamedTuple

from referee.errors import DamagedMatchError, NotFound
from referee.history.hand_history import RecordedHand, list_recorded_hands
from referee.matches.household import Household
from referee.matches.loaded_match import read_table
from referee.matches.timeline import Timeline
from referee.rules.checks import make_ruling
from referee.rules.model.facts import Adjusted, PaymentRecorded, PaymentRemoved
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.state import Adjustment, Match, RecordedPayment
from referee.rules.scoring.payments import net_chips
from referee.rules.scoring.running_totals import score_lines, wins_for
from referee.store import match_queries
from referee.store.database import Database

COLUMNS = (
    "match", "date", "hand", "player", "won", "points", "tally", "ending", "dropped", "total", "cards",
    "reason", "note",
)  # fmt: skip
CHIP_COLUMNS = ("chips", "balance", "unit", "paid")
"""Included only if some match had a stake."""
# A spreadsheet set to split on semicolons or tabs starts a new cell there, whatever the quotes say.
_BEFORE_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


class _Totals(NamedTuple):
    points: tuple[int, ...]
    chips: tuple[int, ...]
    rules: HouseRules


Row = dict[str, object]
Event = tuple[datetime, _Totals, dict[int, Row]]
"""When something happened, the totals after it, and the cells of each player's row."""


def export_csv(household: Household, zone: tzinfo | None = None) -> bytes:
    """Returns one row per player per hand. The byte order mark makes Excel read it as UTF-8."""
    database, rows = household.database, list[Row]()
    with database.locked() as db:
        match_ids = match_queries.real_ids(db)
    for match_id in match_ids:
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
        table = read_table(db, match_id)
    rows = []
    for at, totals, by_player in _all_events(table.match, table.timeline):
        for player, cells in by_player.items():
            cells |= {
                "match": _label(match_id),
                "date": f"{at.astimezone(zone):%Y-%m-%d %H:%M:%S}",
                "player": table.match.name(player),
                "tally": totals.points[player],
                "note": table.header.note,
            }
            if totals.rules.stake or cells["chips"] or "paid" in cells:
                cells |= {"balance": totals.chips[player], "unit": totals.rules.stake_unit}
            else:
                del cells["chips"]
            rows.append(cells)
    return rows


def _score_events(match: Match, timeline: Timeline) -> Iterator[Event]:
    hands = iter(list_recorded_hands(match, timeline))
    adjusted_at = (
        entry.at for entry in timeline.active_steps for fact in entry.facts if isinstance(fact, Adjusted)
    )
    for line in score_lines(match):
        totals = _Totals(line.points, line.chips, line.rules)
        if isinstance(line.after, Adjustment):
            yield next(adjusted_at), totals, _adjustment_cells(line.after)
        else:
            record = next(hands)
            yield record.at, totals, _hand_cells(record, match)


def _all_events(match: Match, timeline: Timeline) -> Iterator[Event]:
    """Puts each payment among the hands, by its time. It leaves the totals as they were."""
    zeros = (0,) * len(match.players)
    totals = _Totals(zeros, zeros, match.rules)
    payments = deque(zip(_payment_times(timeline), match.paid, strict=True))
    for event in (*_score_events(match, timeline), None):
        while payments and (event is None or payments[0][0] < event[0]):
            at, record = payments.popleft()
            yield at, totals._replace(rules=record.rules), _payment_cells(record, match)
        if event:
            totals = event[1]
            yield event


def _payment_times(timeline: Timeline) -> list[datetime]:
    times = []
    for entry in timeline.active_steps:
        for fact in entry.facts:
            if isinstance(fact, PaymentRecorded):
                times.append(entry.at)
            elif isinstance(fact, PaymentRemoved):
                del times[fact.index]
    return times


def _payment_cells(record: RecordedPayment, match: Match) -> dict[int, Row]:
    """`paid` is negative for whoever received it, so that `chips` and `paid` add up to what is unpaid."""
    payment = record.payment
    reason = f"{match.name(payment.payer)} paid {match.name(payment.payee)}."
    if record.other_match:
        reason = f"Carried over {'to' if record.carried_to else 'from'} {_label(record.other_match)}."
    amounts = {payment.payer: payment.chips, payment.payee: -payment.chips}
    return {player: {"chips": 0, "paid": paid, "reason": reason} for player, paid in amounts.items()}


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
        for player in sorted(record.hand.participants)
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
