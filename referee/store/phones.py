"""The phones that have joined. Only a hash of each token is stored.

The list is a file beside the database, so that restoring a backup does not change who has access.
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
    """The hash of the household key that the phone joined with. Changing the key signs the phone out."""


def load(database: Database, keys: Keys) -> list[Phone]:
    """Returns the phones that are joined under the current key, oldest first."""
    with data_folder.translate_os_errors(database.folder):
        if (database.folder / data_folder.PHONES_FILE).exists():
            return _read(database.folder, keys.household)
    with edit(database, keys) as phones:
        return phones


@contextmanager
def edit(database: Database, keys: Keys) -> Iterator[list[Phone]]:
    """Yields the joined phones under a file lock, and saves the list when the block ends."""
    path = database.folder / data_folder.PHONES_FILE
    with data_folder.translate_os_errors(database.folder), FileLock(f"{path}.lock", mode=0o600):
        if not path.exists():
            _migrate_from_database(database, keys.household)
        phones = _read(database.folder, keys.household)
        yield phones
        save(database, phones)


def save(database: Database, phones: list[Phone]) -> None:
    """Writes the list of phones. Call it only inside `edit`."""
    data_folder.write_atomically(database.folder / data_folder.PHONES_FILE, codec.encode(phones))


def hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _read(folder: Path, key: str) -> list[Phone]:
    try:
        phones = codec.decode((folder / data_folder.PHONES_FILE).read_bytes(), list[Phone])
    except (msgspec.DecodeError, UnicodeDecodeError):
        _log.warning("%s is damaged, so every phone must join again.", folder / data_folder.PHONES_FILE)
        return []
    key_hash = hash_secret(key)
    return [phone for phone in phones if phone.key_hash == key_hash]


def _migrate_from_database(database: Database, key: str) -> None:
    """Moves the phones to their file from the table where releases up to 1.1 kept them."""
    with database.transaction() as db:
        rows = db.execute("SELECT id, role, label, joined_at, token_hash FROM phones ORDER BY joined_at")
        phones = [
            Phone(phone_id, role, label, datetime.fromisoformat(joined_at), token_hash, hash_secret(key))
            for phone_id, role, label, joined_at, token_hash in rows
        ]
        save(database, phones)
        if phones:
            db.execute("DELETE FROM phones")
