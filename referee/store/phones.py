"""Signs phones in to a household and out of it. Only a hash of each token is stored.

The list is a file beside the database, so that restoring a backup does not change who has access.
"""

import hashlib
import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

import msgspec
from filelock import FileLock
from msgspec.structs import replace

from referee.errors import Unauthenticated
from referee.store import codec, data_folder
from referee.store.access_keys import AccessKeys, Role
from referee.store.database import Database
from referee.store.records import new_id

MAX_PHONES_PER_ROLE = 200
"""Bounds a file that every request reads. Past it, the phone that joined first is signed out."""

_log = logging.getLogger(__name__)


class Phone(msgspec.Struct, frozen=True):
    id: str
    role: Role
    label: str
    joined_at: datetime
    token_hash: str
    key_hash: str
    """The hash of the household key that the phone joined with. Changing the key signs the phone out."""


class Phones:
    def __init__(
        self, database: Database, keys: AccessKeys, clock: Callable[[], datetime], prefix: str
    ) -> None:
        self._database, self._keys, self._clock, self._prefix = database, keys, clock, prefix
        self._path = database.folder / data_folder.PHONES_FILE

    def join(self, link_key: str, label: str, token: str) -> str:
        """Returns the phone's token. One that has already joined keeps its token unless it gains a role."""
        with self._edit() as joined:
            # Checked under the lock, so that a join cannot race with `change_link`.
            role = self._keys.role_of(link_key)
            if role is None:
                raise Unauthenticated("That link was just changed. Ask for the new one.")
            if phone := _find_by_token(joined, token):
                if phone.role in ("player", role):
                    return token
                joined.remove(phone)
            same_role = [each for each in joined if each.role == role]
            if len(same_role) >= MAX_PHONES_PER_ROLE:
                joined.remove(same_role[0])
            token = self._prefix + secrets.token_urlsafe(32)
            key_hash = _hash_secret(self._keys.household)
            joined.append(Phone(new_id(), role, label, self._clock(), _hash_secret(token), key_hash))
            return token

    def by_token(self, token: str) -> Phone | None:
        return _find_by_token(self.joined(), token)

    def joined(self) -> list[Phone]:
        """Returns the phones that are joined under the current key, oldest first."""
        with data_folder.translate_os_errors(self._database.folder), suppress(FileNotFoundError):
            return self._read()
        with self._edit() as joined:
            return joined

    def remove(self, phone_id: str) -> None:
        with self._edit() as joined:
            joined[:] = [phone for phone in joined if phone.id != phone_id]

    def change_link(self, keep_phone_id: str | None = None) -> None:
        """Replaces the household key, which signs out every phone but the one to keep."""
        with self._edit() as joined:
            key = self._keys.generate()
            kept = [
                replace(phone, key_hash=_hash_secret(key)) for phone in joined if phone.id == keep_phone_id
            ]
            # Saved under both keys first, so that a crash or a full disk cannot lock the whole family out.
            self._save(joined + kept)
            self._keys.change(key)
            joined[:] = kept

    @contextmanager
    def _edit(self) -> Iterator[list[Phone]]:
        """Yields the joined phones under a file lock, and saves the list when the block ends."""
        with (
            data_folder.translate_os_errors(self._database.folder),
            FileLock(f"{self._path}.lock", mode=0o600),
        ):
            if not self._path.exists():
                self._migrate_from_database()
            joined = self._read()
            yield joined
            self._save(joined)
            self._database.changes.notify()  # A phone that was signed out may be waiting in a poll.

    def _save(self, phones: list[Phone]) -> None:
        data_folder.write_atomically(self._path, codec.encode(phones))

    def _read(self) -> list[Phone]:
        key_hash = _hash_secret(self._keys.household)
        try:
            phones = codec.decode(data_folder.read_cached(self._path), list[Phone])
        except (msgspec.DecodeError, UnicodeDecodeError):
            _log.warning("%s is damaged, so every phone has to join again.", self._path)
            return []
        return [phone for phone in phones if phone.key_hash == key_hash]

    def _migrate_from_database(self) -> None:
        """Moves the phones to their file from the table where releases up to 1.1 kept them."""
        key_hash = _hash_secret(self._keys.household)
        with self._database.transaction() as db:
            rows = db.execute("SELECT id, role, label, joined_at, token_hash FROM phones ORDER BY joined_at")
            phones = [
                Phone(phone_id, role, label, datetime.fromisoformat(joined_at), token_hash, key_hash)
                for phone_id, role, label, joined_at, token_hash in rows
            ]
            self._save(phones)
            if phones:
                db.execute("DELETE FROM phones")


def _hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _find_by_token(joined: list[Phone], token: str) -> Phone | None:
    token_hash = _hash_secret(token)
    return next((phone for phone in joined if phone.token_hash == token_hash), None)
