"""Queries across matches. Those behind a tap or the home page each walk one index.

Rows come still encoded, so that the caller can decode each alone and go on past one that is damaged.
"""

from collections.abc import Generator, Iterable
from contextlib import closing
from datetime import datetime
from sqlite3 import Connection
from typing import Any

from msgspec import Struct

from referee.store import codec
from referee.store.database import stamp
from referee.store.records import MatchKind
from referee.store.summary import MatchSummary

_LISTED = "SELECT id, created_at, played_at, version, note, summary FROM matches"
_KEPT = "kind = ? AND deleted_at IS NULL"

Row = tuple[Any, ...]
Rows = Generator[Row, None, None]
"""Fetched as they are asked for. Close it after the last that is wanted."""


class MatchListing(Struct, frozen=True):
    id: str
    created_at: datetime
    played_at: datetime
    version: int
    note: str
    summary: MatchSummary


def listed(row: Row) -> MatchListing:
    match_id, created_at, played_at, version, note, summary = row
    times = datetime.fromisoformat(created_at), datetime.fromisoformat(played_at)
    return MatchListing(match_id, *times, version, note, codec.decode(summary, MatchSummary))


def newest(db: Connection, kind: MatchKind, before: str | None = None) -> Rows:
    """`before` is a match's id."""
    older = "AND (created_at, id) < (SELECT created_at, id FROM matches WHERE id = ?)" if before else ""
    return _rows(db, f"{_KEPT} {older} ORDER BY created_at DESC, id DESC", kind, *filter(None, [before]))


def last_played(db: Connection, kind: MatchKind, until: datetime) -> Rows:
    return _rows(db, f"{_KEPT} AND played_at <= ? ORDER BY played_at DESC, rowid DESC", kind, stamp(until))


def rematches(db: Connection, match_id: str) -> list[tuple[str, datetime]]:
    """The id and start time of each rematch of this match that is not deleted, oldest first."""
    query = (
        "SELECT id, created_at FROM matches WHERE rematch_of = ? AND deleted_at IS NULL ORDER BY created_at"
    )
    return [(found, datetime.fromisoformat(at)) for found, at in db.execute(query, (match_id,))]


def deleted(db: Connection) -> Rows:
    return _rows(db, "deleted_at IS NOT NULL ORDER BY deleted_at DESC")


def real_summaries(db: Connection, since: datetime | None = None) -> list[tuple[str, str]]:
    """Each with its match's id, oldest first."""
    query = f"SELECT id, summary FROM matches WHERE {_KEPT} AND played_at >= ? ORDER BY created_at, id"
    return db.execute(query, ("real", stamp(since) if since else "")).fetchall()


def all_ids(db: Connection) -> list[str]:
    return [match_id for (match_id,) in db.execute("SELECT id FROM matches ORDER BY created_at, id")]


def real_ids(db: Connection) -> list[str]:
    rows = db.execute(f"SELECT id FROM matches WHERE {_KEPT} ORDER BY created_at, id", ("real",))
    return [match_id for (match_id,) in rows]


def unsummarised(db: Connection) -> list[str]:
    rows = db.execute("SELECT id FROM matches WHERE summary IS NULL OR NOT json_valid(summary)")
    return [match_id for (match_id,) in rows]


def days_of(db: Connection, match_ids: Iterable[str]) -> dict[str, str | None]:
    """For each that is not deleted, the laptop's date when it started, if even that can be read."""
    query = "SELECT id, date(created_at, 'localtime') FROM matches WHERE id = ? AND deleted_at IS NULL"
    return dict(row for match_id in match_ids for row in db.execute(query, (match_id,)).fetchall())


def _rows(db: Connection, condition: str, *values: Any) -> Rows:
    with closing(db.execute(f"{_LISTED} WHERE {condition}", values)) as cursor:
        yield from cursor
