"""The phones that have joined. Only a hash of each one's token is kept."""

import hashlib
import secrets
from datetime import datetime
from sqlite3 import Connection
from typing import Any, Literal

from msgspec import Struct

from referee.store.database import stamp
from referee.store.records import new_id

Role = Literal["player", "watcher"]
_SELECT = "SELECT id, role, label, joined_at FROM phones"


class Phone(Struct, frozen=True):
    id: str
    role: Role
    label: str
    joined_at: datetime


def join(db: Connection, role: Role, label: str, now: datetime, prefix: str) -> str:
    """Returns the new phone's token."""
    token = prefix + secrets.token_urlsafe(32)
    db.execute("INSERT INTO phones VALUES (?, ?, ?, ?, ?)", (new_id(), _hash(token), role, label, stamp(now)))
    return token


def by_token(db: Connection, token: str) -> Phone | None:
    row = db.execute(f"{_SELECT} WHERE token_hash = ?", (_hash(token),)).fetchone()
    return _phone(row) if row else None


def joined(db: Connection) -> list[Phone]:
    return [_phone(row) for row in db.execute(f"{_SELECT} ORDER BY joined_at")]


def remove(db: Connection, phone_id: str) -> None:
    db.execute("DELETE FROM phones WHERE id = ?", (phone_id,))


def remove_all(db: Connection) -> None:
    db.execute("DELETE FROM phones")


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _phone(row: tuple[Any, ...]) -> Phone:
    phone_id, role, label, joined_at = row
    return Phone(phone_id, role, label, datetime.fromisoformat(joined_at))
