"""The files in a data folder, and helpers that write them privately and atomically."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from referee.errors import StorageFailed

DATABASE_FILE = "tonk.sqlite3"
KEY_FILE = "household.key"
PHONES_FILE = "phones.json"
NAME_FILE = "household.name"
CERTIFICATE_FILE = "https.pem"
LOCK_FILE = "server.lock"
BACKUPS_DIR = "backups"


class FileVersion(NamedTuple):
    inode: int
    modified_ns: int
    size: int


def file_version(path: Path) -> FileVersion | None:
    """Returns a value that changes when the file is written or replaced, or None if it is unreachable."""
    try:
        status = path.stat()
    except OSError:
        return None
    return FileVersion(status.st_ino, status.st_mtime_ns, status.st_size)


def read_cached(path: Path) -> bytes:
    """Reads a small file that every request needs. While it is unchanged, that takes one system call."""
    version = file_version(path)
    return path.read_bytes() if version is None else _read_version(path, version)


@lru_cache(maxsize=2048)
def _read_version(path: Path, _version: FileVersion) -> bytes:
    return path.read_bytes()


def parse_path(text: str | Path) -> Path:
    """Expands `~`, which a shell leaves alone in `--data=~/tonk` and in an environment file."""
    return Path(text).expanduser().absolute()


def prepare(folder: Path) -> None:
    with translate_os_errors(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Leave the permissions alone if the folder holds other files, as a home folder would.
        if all(map(is_data_file, folder.iterdir())):
            mode = stat.S_IMODE(folder.stat().st_mode)
            if mode & 0o077:
                folder.chmod(mode & 0o700)


def is_data_file(path: Path) -> bool:
    return path.name.startswith(
        (DATABASE_FILE, KEY_FILE, PHONES_FILE, NAME_FILE, CERTIFICATE_FILE, LOCK_FILE, BACKUPS_DIR)
    )


def create_private(path: Path) -> None:
    os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))


@contextmanager
def temporary_file(path: Path) -> Iterator[Path]:
    """Creates an empty private file, and removes it afterward unless it has been renamed."""
    try:
        create_private(path)
        yield path
    finally:
        path.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    """Replaces a file so that a crash or a full disk leaves either the old content or the new."""
    with temporary_file(path.with_name(f"{path.name}.{os.getpid()}.part")) as temporary:
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)


@contextmanager
def translate_os_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = "Make it a folder you can write to, or choose another with --data"
        if error.errno == errno.ENOSPC:
            hint = "Free up some space"
        raise StorageFailed(f"Can't write to the data folder {folder}: {error.strerror}. {hint}.") from error
