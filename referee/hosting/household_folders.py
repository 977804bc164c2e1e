"""A host's data folder. Each household is an ordinary data folder in `households/` or `deleted/`."""

import re
import secrets
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from referee.errors import NotFound, StateConflict
from referee.hosting import limits
from referee.rules.grammar import quoted
from referee.store import data_folder

DeletedBy = Literal["family", "operator"]

ID_RULE = "An id has up to 32 lowercase letters, digits, hyphens and underscores."
_ID = re.compile(r"[0-9a-z_-]{1,32}")
_DELETED_NAME = re.compile(rf"({_ID.pattern})\.(\d+)\.(family|operator)")


@dataclass(frozen=True)
class DeletedHousehold:
    id: str
    at: datetime
    by: str
    path: Path

    @property
    def kept_until(self) -> datetime:
        return self.at + timedelta(days=limits.DAYS_TO_RESTORE)


class HouseholdFolders:
    def __init__(self, root: Path, clock: Callable[[], datetime]) -> None:
        self._root, self._clock = root, clock
        self._active, self._deleted = root / "households", root / "deleted"
        for each in (root, self._active, self._deleted):
            data_folder.prepare(each)

    def find(self, household_id: str) -> Path | None:
        path = self._active / household_id
        return path if _ID.fullmatch(household_id) and path.is_dir() else None

    def path_of(self, household_id: str) -> Path:
        if path := self.find(household_id):
            return path
        hint = "" if _ID.fullmatch(household_id) else f" {ID_RULE}"
        raise NotFound(f"There's no family {quoted(household_id)}.{hint}")

    def ids(self) -> list[str]:
        return sorted(path.name for path in self._active.iterdir() if _ID.fullmatch(path.name))

    def misnamed(self) -> list[str]:
        """Returns the names of folders that were copied in under something that is not an id."""
        return sorted(
            path.name for path in self._active.iterdir() if path.is_dir() and not self.find(path.name)
        )

    def create(self, name: str) -> str:
        self.require_free_disk()
        if len(self.ids()) >= limits.MAX_HOUSEHOLDS:
            raise StateConflict(
                f"This server is full, with {limits.MAX_HOUSEHOLDS:,} families. Tell whoever runs it."
            )
        path = self._active / secrets.token_hex(6)
        with data_folder.translate_os_errors(self._root):
            path.mkdir(mode=0o700)
            data_folder.write_atomically(path / data_folder.NAME_FILE, name.encode())
        return path.name

    def require_free_disk(self) -> None:
        if shutil.disk_usage(self._root).free < limits.MIN_FREE_DISK_BYTES:
            raise StateConflict(
                "This server is low on disk space, so it can't take anything new. Tell whoever runs it."
            )

    def delete(self, household_id: str, by: DeletedBy) -> None:
        # Strictly later than any other deleted copy, so that the newest is unambiguous.
        earlier = [int(each.at.timestamp()) + 1 for each in self.deleted(household_id)]
        at = max([int(self._clock().timestamp()), *earlier])
        with data_folder.translate_os_errors(self._root):
            self.path_of(household_id).rename(self._deleted / f"{household_id}.{at}.{by}")

    def deleted(self, household_id: str | None = None) -> list[DeletedHousehold]:
        """Returns the deleted copies of one household or of all, newest first."""
        copies = []
        for path in self._deleted.iterdir():
            if (parts := _DELETED_NAME.fullmatch(path.name)) and household_id in (None, parts[1]):
                deleted_at = datetime.fromtimestamp(int(parts[2]), UTC)
                copies.append(DeletedHousehold(parts[1], deleted_at, parts[3], path))
        return sorted(copies, key=lambda copy: copy.at, reverse=True)

    def find_restorable(self, household_id: str) -> DeletedHousehold | None:
        """Returns the copy that `restore` would restore, if any."""
        return None if self.find(household_id) else next(iter(self.deleted(household_id)), None)

    def restore(self, household_id: str) -> None:
        if existing := self.find(household_id):
            raise StateConflict(
                f"Family {quoted(household_id)} already exists in {existing}, so nothing was restored. "
                "To replace it with a deleted copy, move that folder away first."
            )
        newest = self.find_restorable(household_id)
        if newest is None:
            raise NotFound(
                f"No family {quoted(household_id)} was deleted in the last {limits.DAYS_TO_RESTORE} days."
            )
        with data_folder.translate_os_errors(self._root):
            newest.path.rename(self._active / household_id)

    def purge(self) -> None:
        with data_folder.translate_os_errors(self._root):
            for each in self.deleted():
                if each.kept_until < self._clock():
                    shutil.rmtree(each.path)


def read_household_name(path: Path) -> str:
    """Returns the household's name, or its id if it has none that can be read, as in a laptop's folder."""
    try:
        return (path / data_folder.NAME_FILE).read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return path.name
