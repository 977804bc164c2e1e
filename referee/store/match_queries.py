"""Queries across matches. Those that serve a tap or the home page each use a single index.

Rows are returned still encoded, so that the caller can decode them one by one and skip a damaged one.
"""

from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from datetime import datetime, timedelta
from sqlite3 import Connection
from typing import Any

from msgspec import Struct

from referee.store import codec
from referee.store.database import format_time
from referee.store.records import MatchKind
from referee.store.summary import MatchSummary

_SELECT_LISTING = "SELECT id, created_at, played_at, version, note, summary FROM matches"
_OF_KIND = "kind = ? AND deleted_at IS NULL"

Row = tuple[Any, ...]
Rows = Generator[Row, None, None]
"""Rows fetched lazily. Close the generator when done with it."""


class MatchListing(Struct, frozen=True):
    id: str
    created_at: datetime
    played_at: datetime
    version: int
    note: str
    summary: MatchSummary


def decode_listing(row: Row) -> MatchListing:
    match_id, created_at, played_at, version, note, summary = row
    created_at, played_at = datetime.fromisoformat(created_at), datetime.fromisoformat(played_at)
    return MatchListing(match_id, created_at, played_at, version, note, codec.decode(summary, MatchSummary))


def list_newest(db: Connection, kind: MatchKind, before: str | None = None) -> Rows:
    """Returns matches newest first, starting after the match whose id is `before`."""
    older = "AND (created_at, id) < (SELECT created_at, id FROM matches WHERE id = ?)" if before else ""
    values = [kind, before] if before else [kind]
    return _select(db, f"{_OF_KIND} {older} ORDER BY created_at DESC, id DESC", *values)


def recent_versions(
    db: Connection, until: datetime, span: timedelta, limit: int, including: str | None = None
) -> list[tuple[str, int]]:
    """Returns the id and version of the real matches played last, in the order that they started.

    They are those played by `until` and within `span` of the last of them, and the match `including`.
    """
    select = f"SELECT created_at, rowid, id, version, played_at FROM matches WHERE {_OF_KIND}"
    query = f"{select} AND played_at <= ? ORDER BY played_at DESC, rowid DESC LIMIT ?"
    rows = db.execute(query, ("real", format_time(until), limit)).fetchall()
    rows = rows or db.execute(f"{select} ORDER BY played_at LIMIT 1", ("real",)).fetchall()
    with suppress(IndexError, TypeError, ValueError, OverflowError):  # No rows, or a damaged time.
        since = format_time(datetime.fromisoformat(rows[0][-1]) - span)
        rows = [row for row in rows if row[-1] >= since]
    if including:
        rows += db.execute(f"{select} AND id = ?", ("real", including)).fetchall()
    return [(row[2], row[3]) for row in sorted(set(rows), key=lambda row: (str(row[0]), row[1]))]


def list_rematches(db: Connection, match_id: str) -> list[tuple[str, datetime]]:
    """Returns the id and start time of each undeleted rematch of this match, oldest first."""
    query = "SELECT id, created_at FROM matches WHERE rematch_of = ? AND deleted_at IS NULL"
    rows = db.execute(f"{query} ORDER BY created_at", (match_id,))
    return [(rematch_id, datetime.fromisoformat(at)) for rematch_id, at in rows]


def list_deleted(db: Connection) -> Rows:
    return _select(db, "deleted_at IS NOT NULL ORDER BY deleted_at DESC")


def real_ids(db: Connection) -> list[str]:
    """Returns the id of each real, undeleted match, oldest first."""
    rows = db.execute(f"SELECT id FROM matches WHERE {_OF_KIND} ORDER BY created_at, id", ("real",))
    return [match_id for (match_id,) in rows]


def all_ids(db: Connection) -> list[str]:
    return [match_id for (match_id,) in db.execute("SELECT id FROM matches ORDER BY created_at, id")]


def ids_without_summary(db: Connection) -> list[str]:
    rows = db.execute("SELECT id FROM matches WHERE summary IS NULL OR NOT json_valid(summary)")
    return [match_id for (match_id,) in rows]


def start_dates(db: Connection, match_ids: Iterable[str]) -> dict[str, str | None]:
    """Returns each undeleted match's start date in the server's time zone, or None if it is unreadable."""
    query = "SELECT id, date(created_at, 'localtime') FROM matches WHERE id = ? AND deleted_at IS NULL"
    return dict(row for match_id in match_ids for row in db.execute(query, (match_id,)).fetchall())


def has_play_between(db: Connection, start: datetime | None, end: datetime) -> bool:
    """Returns whether a real match was played after `start` and by `end`. The home page calls this."""
    if start is None:  # A match's first play is close to its creation, so no entry has to be read.
        query = "SELECT 1 FROM matches INDEXED BY matches_by_age WHERE version > 0 AND created_at <= :end"
    else:
        query = (
            "SELECT 1 FROM matches INDEXED BY matches_by_play CROSS JOIN entries ON match_id = id"
            " WHERE played_at > :start AND created_at <= :end AND at > :start AND at <= :end"
        )
    times = {"start": start and format_time(start), "end": format_time(end)}
    row = db.execute(f"{query} AND matches.kind = 'real' AND deleted_at IS NULL LIMIT 1", times).fetchone()
    return row is not None


def _select(db: Connection, condition: str, *values: Any) -> Rows:
    with closing(db.execute(f"{_SELECT_LISTING} WHERE {condition}", values)) as cursor:
        yield from cursor
