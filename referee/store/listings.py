"""Queries across matches. Those behind a tap or the home page each walk one index."""

from datetime import datetime
from sqlite3 import Connection
from typing import Any

from msgspec import Struct

from referee.store import codec
from referee.store.database import stamp
from referee.store.records import Kind
from referee.store.summary import Summary

_LISTED = "SELECT id, created_at, version, note, summary FROM matches"
_KEPT = "kind = ? AND deleted_at IS NULL"


class Listed(Struct, frozen=True):
    id: str
    created_at: datetime
    version: int
    note: str
    summary: Summary


def newest(
    db: Connection, kind: Kind, limit: int, before: tuple[datetime, str] | None = None
) -> list[Listed]:
    older, bound = ("AND (created_at, id) < (?, ?)", (stamp(before[0]), before[1])) if before else ("", ())
    return _listed(db, f"{_KEPT} {older} ORDER BY created_at DESC, id DESC LIMIT ?", kind, *bound, limit)


def latest_in_play(db: Connection, kind: Kind, since: datetime, until: datetime) -> str | None:
    row = db.execute(
        f"SELECT id FROM matches WHERE {_KEPT} AND NOT is_over AND active_at BETWEEN ? AND ?"
        " ORDER BY active_at DESC LIMIT 1",
        (kind, stamp(since), stamp(until)),
    ).fetchone()
    return row[0] if row else None


def one(db: Connection, match_id: str) -> list[Listed]:
    return _listed(db, "id = ?", match_id)


def deleted(db: Connection) -> list[Listed]:
    return _listed(db, "deleted_at IS NOT NULL ORDER BY deleted_at DESC")


def real_summaries(db: Connection) -> list[str]:
    """Oldest first, and still encoded, so that the caller can decode them without holding up a tap."""
    rows = db.execute(f"SELECT summary FROM matches WHERE {_KEPT} ORDER BY created_at, id", ("real",))
    return [summary for (summary,) in rows]


def all_ids(db: Connection) -> list[str]:
    return [match_id for (match_id,) in db.execute("SELECT id FROM matches ORDER BY created_at, id")]


def unsummarised(db: Connection) -> list[str]:
    return [match_id for (match_id,) in db.execute("SELECT id FROM matches WHERE summary IS NULL")]


def _listed(db: Connection, condition: str, *values: Any) -> list[Listed]:
    return [
        Listed(match_id, datetime.fromisoformat(created_at), version, note, codec.decode(summary, Summary))
        for match_id, created_at, version, note, summary in db.execute(f"{_LISTED} WHERE {condition}", values)
    ]
