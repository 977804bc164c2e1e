"""The household key, and the watch-only key derived from it."""

import hmac
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Literal

from referee.errors import StateConflict
from referee.store import data_folder

Role = Literal["player", "watcher"]

KEY_VARIABLE = "TONK_REFEREE_KEY"


class AccessKeys:
    """Checks the key's file on every use, so that another process can change it."""

    def __init__(self, folder: Path, override: str | None = None, prefix: str = "") -> None:
        self._path, self._override, self._prefix = folder / data_folder.KEY_FILE, override, prefix
        if not self.household or not self.household.startswith(prefix):
            self.change(self.generate())

    @property
    def household(self) -> str:
        return self._override or self._read()

    @property
    def watch(self) -> str:
        return self._derive_watch_key(self.household)

    def role_of(self, key: str) -> Role | None:
        if not (expected := self.household):
            return None
        if hmac.compare_digest(key.encode(), expected.encode()):
            return "player"
        is_watch_key = hmac.compare_digest(key.encode(), self._derive_watch_key(expected).encode())
        return "watcher" if is_watch_key else None

    def generate(self) -> str:
        return self._prefix + secrets.token_urlsafe(16)

    def change(self, key: str) -> None:
        if self._override:
            raise StateConflict(
                f"The key is set by {KEY_VARIABLE} where the app runs. Change it there and restart."
            )
        with data_folder.translate_os_errors(self._path.parent):
            data_folder.write_atomically(self._path, f"{key}\n".encode())

    def _derive_watch_key(self, key: str) -> str:
        return self._prefix + hmac.new(key.encode(), b"watch", "sha256").hexdigest()[:24]

    def _read(self) -> str:
        with data_folder.translate_os_errors(self._path.parent), suppress(FileNotFoundError):
            return data_folder.read_cached(self._path).decode("utf-8-sig", errors="replace").strip()
        return ""
