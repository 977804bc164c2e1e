"""The data folder: what is in it, and keeping it private."""

import errno
import os
import stat
from pathlib import Path
from typing import NamedTuple

from referee.errors import StorageFailed

DATABASE = "tonk.sqlite3"
KEY = "household.key"
PHONES = "phones.json"
NAME = "household.name"
CERTIFICATE = "https.pem"
LOCK = "server.lock"
BACKUPS = "backups"


class FileVersion(NamedTuple):
    inode: int
    modified_ns: int
    size: int


def version_of(path: Path) -> FileVersion | None:
    """Differs after the file is written or replaced. None if it cannot be reached."""
    try:
        status = path.stat()
    except OSError:
        return None
    return FileVersion(status.st_ino, status.st_mtime_ns, status.st_size)


def prepare(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A folder that holds other things, such as a home folder, is not ours to close.
        if all(map(is_ours, folder.iterdir())):
            mode = stat.S_IMODE(folder.stat().st_mode)
            if mode & 0o077:
                folder.chmod(mode & 0o700)
    except OSError as error:
        raise cannot_write(folder, error) from error


def is_ours(path: Path) -> bool:
    return path.name.startswith((DATABASE, KEY, PHONES, NAME, CERTIFICATE, LOCK, BACKUPS))


def create_private(path: Path) -> None:
    os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))


def write_whole(path: Path, content: bytes) -> None:
    """Replaces a file so that a crash or a full disk leaves the old content or the new."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        create_private(draft)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def cannot_write(folder: Path, error: OSError) -> StorageFailed:
    full = error.errno == errno.ENOSPC
    way_on = "Free some space" if full else "Make it a folder you can write to, or choose another with --data"
    return StorageFailed(f"Cannot write to the data folder {folder}: {error.strerror}. {way_on}.")
