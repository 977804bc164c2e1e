"""The event store: each match's header and append-only log. Values are checked to decode before a write."""

import logging
from collections.abc import Sequence
from datetime import datetime
from sqlite3 import Connection
from typing import Any

from msgspec import DecodeError
from msgspec.structs import asdict

from referee.errors import NotFound, StorageFailed
from referee.rules.model.facts import Fact
from referee.rules.model.moves import Move
from referee.store import codec
from referee.store.database import format_time
from referee.store.records import LogEntry, MatchHeader, MatchSetup, TurnTimer
from referee.store.summary import MatchSummary

_HEADER_COLUMNS = "id, kind, created_at, setup, request_id, digest, note, deleted_at, timer, rematch_of"
_ENTRY_COLUMNS = "version, kind, at, device, request_id, digest, moves, facts"
_NO_SUCH_MATCH = "That game doesn't exist."

_log = logging.getLogger(__name__)


def create(db: Connection, header: MatchHeader, summary: MatchSummary) -> None:
    _encode_checked(header, MatchHeader)
    row = asdict(header) | {
        "created_at": format_time(header.created_at),
        "deleted_at": header.deleted_at and format_time(header.deleted_at),
        "setup": codec.encode_text(header.setup),
        "timer": header.timer and codec.encode_text(header.timer),
        "is_over": summary.over,
        "summary": _encode_checked(summary, MatchSummary),
    }
    db.execute(
        f"INSERT INTO matches ({_HEADER_COLUMNS}, version, played_at, is_over, summary)"
        " VALUES (:id, :kind, :created_at, :setup, :request_id, :digest, :note, :deleted_at, :timer,"
        " :rematch_of, 0, :created_at, :is_over, :summary)",
        row,
    )


def exists(db: Connection, match_id: str) -> bool:
    return db.execute("SELECT 1 FROM matches WHERE id = ?", (match_id,)).fetchone() is not None


def require_exists(db: Connection, match_id: str) -> None:
    if not exists(db, match_id):
        raise NotFound(_NO_SUCH_MATCH)


def read_header(db: Connection, match_id: str) -> tuple[MatchHeader, int]:
    """Returns the match's header and its current version."""
    row = db.execute(f"SELECT {_HEADER_COLUMNS}, version FROM matches WHERE id = ?", (match_id,)).fetchone()
    if row is None:
        raise NotFound(_NO_SUCH_MATCH)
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


def find_by_request_id(db: Connection, request_id: str | None) -> tuple[str, str] | None:
    """Returns the id and request digest of the match created with this idempotency key, if any."""
    return next(db.execute("SELECT id, digest FROM matches WHERE request_id = ?", (request_id,)), None)


def find_entry_digest(db: Connection, match_id: str, request_id: str | None) -> str | None:
    """Returns the request digest of the log entry with this idempotency key, if any."""
    query = "SELECT digest FROM entries WHERE match_id = ? AND request_id = ?"
    row = db.execute(query, (match_id, request_id)).fetchone()
    return (row[0] or "") if row else None


def withdraw(db: Connection, match_id: str, request_ids: Sequence[str]) -> None:
    """Records tombstones, so that these requests are ignored if they arrive later."""
    rows = [(match_id, request_id) for request_id in request_ids]
    db.executemany("INSERT OR IGNORE INTO withdrawn_requests VALUES (?, ?)", rows)


def is_withdrawn(db: Connection, match_id: str, request_id: str | None) -> bool:
    query = "SELECT 1 FROM withdrawn_requests WHERE match_id = ? AND request_id = ?"
    return db.execute(query, (match_id, request_id)).fetchone() is not None


def read_entries(db: Connection, match_id: str) -> list[LogEntry]:
    rows = db.execute(
        f"SELECT {_ENTRY_COLUMNS} FROM entries WHERE match_id = ? ORDER BY version", (match_id,)
    )
    return [_decode_entry(row) for row in rows.fetchall()]


def append(db: Connection, match_id: str, new_entries: Sequence[LogEntry], played_at: datetime) -> None:
    _encode_checked(new_entries, list[LogEntry])
    query = f"INSERT INTO entries (match_id, {_ENTRY_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
    db.executemany(query, [(match_id, *_encode_entry(entry)) for entry in new_entries])
    if new_entries:
        _update(db, match_id, version=new_entries[-1].version, played_at=format_time(played_at))


def set_played_at(db: Connection, match_id: str, at: datetime) -> None:
    _update(db, match_id, played_at=format_time(at))


def set_summary(db: Connection, match_id: str, summary: MatchSummary) -> None:
    _update(db, match_id, is_over=summary.over, summary=_encode_checked(summary, MatchSummary))


def set_timer(db: Connection, match_id: str, timer: TurnTimer | None) -> None:
    _update(db, match_id, timer=timer and _encode_checked(timer, TurnTimer))


def set_note(db: Connection, match_id: str, note: str) -> None:
    _update(db, match_id, note=note)


def set_deleted(db: Connection, match_id: str, at: datetime | None) -> None:
    _update(db, match_id, deleted_at=at and format_time(at))


def _update(db: Connection, match_id: str, **columns: object) -> None:
    assignments = ", ".join(f"{column} = ?" for column in columns)
    db.execute(f"UPDATE matches SET {assignments} WHERE id = ?", (*columns.values(), match_id))


def _encode_checked(value: object, value_type: Any) -> str:
    """Encodes a value and decodes it again, because msgspec enforces bounds only when decoding."""
    encoded = codec.encode_text(value)
    try:
        codec.decode(encoded, value_type)
    except DecodeError as error:
        _log.error("A value is outside what can be stored.", exc_info=error)
        raise StorageFailed(
            "That wasn't saved, because the app couldn't have read it back. Everything before it is safe."
        ) from error
    return encoded


def _encode_entry(entry: LogEntry) -> tuple[object, ...]:
    at, moves, facts = format_time(entry.at), codec.encode_text(entry.moves), codec.encode_text(entry.facts)
    return entry.version, entry.kind, at, entry.device, entry.request_id, entry.digest, moves, facts


def _decode_entry(row: tuple[Any, ...]) -> LogEntry:
    version, kind, at, device, request_id, digest, moves, facts = row
    moves, facts = codec.decode(moves, tuple[Move, ...]), codec.decode(facts, tuple[Fact, ...])
    return LogEntry(version, kind, datetime.fromisoformat(at), device, request_id, digest, moves, facts)
