"""A match's header and its append-only log. Nothing is written that could not be read back."""

import logging
from collections.abc import Sequence
from datetime import datetime
from sqlite3 import Connection
from typing import Any

from msgspec import DecodeError

from referee.errors import NotFound, StorageFailed
from referee.rules.model.facts import Fact
from referee.rules.model.moves import Move
from referee.store import codec
from referee.store.database import stamp
from referee.store.records import LogEntry, MatchHeader, MatchSetup, TurnTimer
from referee.store.summary import MatchSummary

_HEADER = "id, kind, created_at, setup, request_id, digest, note, deleted_at, timer, rematch_of"
_ENTRY = "version, kind, at, device, request_id, digest, moves, facts"

_log = logging.getLogger(__name__)


def create(db: Connection, header: MatchHeader, summary: MatchSummary) -> None:
    _check(header, MatchHeader)
    _check(summary, MatchSummary)
    created = stamp(header.created_at)
    db.execute(
        f"INSERT INTO matches ({_HEADER}, version, played_at, is_over, summary)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?)",
        (
            *(header.id, header.kind, created, codec.text(header.setup), header.request_id, header.digest),
            *(header.note, header.deleted_at and stamp(header.deleted_at), _timer(header.timer)),
            *(header.rematch_of, created, summary.over, codec.text(summary)),
        ),
    )


def exists(db: Connection, match_id: str) -> bool:
    return db.execute("SELECT 1 FROM matches WHERE id = ?", (match_id,)).fetchone() is not None


def must_exist(db: Connection, match_id: str) -> None:
    if not exists(db, match_id):
        raise _no_such_match()


def header(db: Connection, match_id: str) -> tuple[MatchHeader, int]:
    """The header, and the version that the match has reached."""
    row = db.execute(f"SELECT {_HEADER}, version FROM matches WHERE id = ?", (match_id,)).fetchone()
    if row is None:
        raise _no_such_match()
    _, kind, created_at, setup, request_id, digest, note, deleted_at, timer, rematch_of, version = row
    found = MatchHeader(
        id=match_id,
        kind=kind,
        created_at=datetime.fromisoformat(created_at),
        setup=codec.decode(setup, MatchSetup),
        request_id=request_id,
        digest=digest,
        note=note,
        deleted_at=deleted_at and datetime.fromisoformat(deleted_at),
        timer=timer and codec.decode(timer, TurnTimer),
        rematch_of=rematch_of,
    )
    return found, version


def started_by(db: Connection, request_id: str | None) -> tuple[str, str] | None:
    """The id of the match that this request made, and the request's digest."""
    row: tuple[str, str] | None = db.execute(
        "SELECT id, digest FROM matches WHERE request_id = ?", (request_id,)
    ).fetchone()
    return row


def entered_by(db: Connection, match_id: str, request_id: str | None) -> str | None:
    """The digest of the request that already used this id."""
    row = db.execute(
        "SELECT digest FROM entries WHERE match_id = ? AND request_id = ?", (match_id, request_id)
    ).fetchone()
    return (row[0] or "") if row else None


def withdraw(db: Connection, match_id: str, request_ids: Sequence[str]) -> None:
    """Records tombstones, so that these requests are ignored if they arrive later."""
    db.executemany(
        "INSERT OR IGNORE INTO withdrawn_requests VALUES (?, ?)", [(match_id, each) for each in request_ids]
    )


def is_withdrawn(db: Connection, match_id: str, request_id: str | None) -> bool:
    query = "SELECT 1 FROM withdrawn_requests WHERE match_id = ? AND request_id = ?"
    return db.execute(query, (match_id, request_id)).fetchone() is not None


def entries(db: Connection, match_id: str) -> list[LogEntry]:
    rows = db.execute(f"SELECT {_ENTRY} FROM entries WHERE match_id = ? ORDER BY version", (match_id,))
    return [_entry(row) for row in rows.fetchall()]


def append(db: Connection, match_id: str, new: Sequence[LogEntry], played_at: datetime) -> None:
    _check(new, list[LogEntry])
    db.executemany(
        f"INSERT INTO entries (match_id, {_ENTRY}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (
                *(match_id, entry.version, entry.kind, stamp(entry.at), entry.device),
                *(entry.request_id, entry.digest, codec.text(entry.moves), codec.text(entry.facts)),
            )
            for entry in new
        ],
    )
    if new:
        db.execute(
            "UPDATE matches SET version = ?, played_at = ? WHERE id = ?",
            (new[-1].version, stamp(played_at), match_id),
        )


def set_played_at(db: Connection, match_id: str, at: datetime) -> None:
    db.execute("UPDATE matches SET played_at = ? WHERE id = ?", (stamp(at), match_id))


def set_summary(db: Connection, match_id: str, summary: MatchSummary) -> None:
    _check(summary, MatchSummary)
    db.execute(
        "UPDATE matches SET is_over = ?, summary = ? WHERE id = ?",
        (summary.over, codec.text(summary), match_id),
    )


def set_timer(db: Connection, match_id: str, timer: TurnTimer | None) -> None:
    db.execute("UPDATE matches SET timer = ? WHERE id = ?", (_timer(timer), match_id))


def set_note(db: Connection, match_id: str, note: str) -> None:
    db.execute("UPDATE matches SET note = ? WHERE id = ?", (note, match_id))


def set_deleted(db: Connection, match_id: str, at: datetime | None) -> None:
    db.execute("UPDATE matches SET deleted_at = ? WHERE id = ?", (at and stamp(at), match_id))


def _check(value: object, shape: Any) -> None:
    """A stored type's bounds are enforced only by decoding it."""
    try:
        codec.decode(codec.encode(value), shape)
    except DecodeError as error:
        _log.error("A value is outside what can be stored.", exc_info=error)
        raise StorageFailed(
            "That was not saved, because the referee could not have read it back. Earlier steps are safe."
        ) from error


def _no_such_match() -> NotFound:
    return NotFound("There is no such match.")


def _timer(timer: TurnTimer | None) -> str | None:
    _check(timer, TurnTimer | None)
    return codec.text(timer) if timer else None


def _entry(row: tuple[Any, ...]) -> LogEntry:
    version, kind, at, device, request_id, digest, moves, facts = row
    return LogEntry(
        *(version, kind, datetime.fromisoformat(at), device, request_id, digest),
        moves=codec.decode(moves, tuple[Move, ...]),
        facts=codec.decode(facts, tuple[Fact, ...]),
    )
