"""The household key, and the watch-only key that follows from it."""

import hmac
import secrets
from pathlib import Path

from referee.errors import CannotDo
from referee.store import folder
from referee.store.phones import Role

KEY_VARIABLE = "TONK_REFEREE_KEY"


class Keys:
    def __init__(self, data: Path, override: str | None = None) -> None:
        self._path, self._overridden = data / folder.KEY, bool(override)
        self.household = override or self._stored()
        if not self.household:
            self.change()

    @property
    def watch(self) -> str:
        return hmac.new(self.household.encode(), b"watch", "sha256").hexdigest()[:24]

    def role_of(self, key: str) -> Role | None:
        if hmac.compare_digest(key.encode(), self.household.encode()):
            return "player"
        return "watcher" if hmac.compare_digest(key.encode(), self.watch.encode()) else None

    def change(self) -> None:
        if self._overridden:
            raise CannotDo(f"The key is set by {KEY_VARIABLE} on the laptop. Change it there, and restart.")
        key = secrets.token_urlsafe(16)
        try:
            folder.write_whole(self._path, f"{key}\n".encode())
        except OSError as error:
            raise folder.cannot_write(self._path.parent, error) from error
        self.household = key

    def _stored(self) -> str:
        try:
            return self._path.read_text(encoding="utf-8-sig", errors="replace").strip()
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise folder.cannot_write(self._path.parent, error) from error
