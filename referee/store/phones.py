"""The phones that have joined. Only a hash of each one's token is kept.

They are in a file beside the database, so that restoring a backup does not change who has access.
"""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import msgspec
from filelock import FileLock

from referee.store import codec, data_folder
from referee.store.database import Database
from referee.store.keys import Keys, Role

_log = logging.getLogger(__name__)


class Phone(msgspec.Struct, frozen=True):
    id: str
    role: Role
    label: str
    joined_at: datetime
    token_hash: str
    key_hash: str
    """Of the household key that it joined under. Any other key signs it out."""


def load(database: Database, keys: Keys) -> list[Phone]:
    """Returns the phones that are joined under the current key, oldest first."""
    with _file_errors(database.folder):
        if (database.folder / data_folder.PHONES).exists():
            return _read(database.folder, keys.household)
    with editing(database, keys) as phones:
        return phones


@contextmanager
def editing(database: Database, keys: Keys) -> Iterator[list[Phone]]:
    """Yields the joined phones, and saves the list when the block ends. Other processes wait their turn."""
    path = database.folder / data_folder.PHONES
    with _file_errors(database.folder), FileLock(f"{path}.lock", mode=0o600):
        if not path.exists():
            _move_out_of_database(database, keys.household)
        phones = _read(database.folder, keys.household)
        yield phones
        save(database, phones)


def save(database: Database, phones: list[Phone]) -> None:
    """Call only inside `editing`."""
    data_folder.write_whole(database.folder / data_folder.PHONES, codec.encode(phones))


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _read(data: Path, key: str) -> list[Phone]:
    try:
        phones = codec.decode((data / data_folder.PHONES).read_bytes(), list[Phone])
    except (msgspec.DecodeError, UnicodeDecodeError):
        _log.warning("%s is damaged, so every phone must join again.", data / data_folder.PHONES)
        return []
    key_hash = digest(key)
    return [phone for phone in phones if phone.key_hash == key_hash]


def _move_out_of_database(database: Database, key: str) -> None:
    """Releases up to 1.1 kept the phones in a table."""
    with database.transaction() as db:
        rows = db.execute("SELECT id, role, label, joined_at, token_hash FROM phones ORDER BY joined_at")
        phones = [
            Phone(phone_id, role, label, datetime.fromisoformat(joined_at), token_hash, digest(key))
            for phone_id, role, label, joined_at, token_hash in rows
        ]
        save(database, phones)
        if phones:
            db.execute("DELETE FROM phones")


@contextmanager
def _file_errors(data: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise data_folder.cannot_write(data, error) from error
