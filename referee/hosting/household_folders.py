"""A host's data folder. Each household is a folder like the laptop's, in `households/` or in `deleted/`."""

import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from referee.errors import CannotDo, NotFound
from referee.hosting import limits
from referee.rules.text_format import quoted
from referee.store import data_folder

Deleter = Literal["family", "operator"]

_ID = re.compile(r"[0-9a-z_-]{1,32}")
_DELETED = re.compile(rf"({_ID.pattern})\.(\d+)\.(family|operator)")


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
    def __init__(self, data: Path, clock: Callable[[], datetime]) -> None:
        self._data, self._clock = data, clock
        self._living, self._deleted = data / "households", data / "deleted"
        for each in (data, self._living, self._deleted):
            data_folder.prepare(each)

    def find(self, household_id: str) -> Path | None:
        path = self._living / household_id
        return path if _ID.fullmatch(household_id) and path.is_dir() else None

    def path_of(self, household_id: str) -> Path:
        if path := self.find(household_id):
            return path
        raise NotFound(f"There is no household {quoted(household_id)}.")

    def ids(self) -> list[str]:
        return sorted(path.name for path in self._living.iterdir() if _ID.fullmatch(path.name))

    def create(self, name: str) -> str:
        self.require_free_disk()
        if len(self.ids()) >= limits.MAX_HOUSEHOLDS:
            raise CannotDo(
                f"This server is full, at {limits.MAX_HOUSEHOLDS:,} households. Tell whoever runs it."
            )
        path = self._living / secrets.token_hex(6)
        with self._explained():
            path.mkdir(mode=0o700)
            data_folder.write_whole(path / data_folder.NAME, name.encode())
        return path.name

    def require_free_disk(self) -> None:
        if shutil.disk_usage(self._data).free < limits.FREE_DISK_BYTES:
            raise CannotDo(
                "This server is short of disk, so it takes nothing new for now. Tell whoever runs it."
            )

    def delete(self, household_id: str, by: Deleter) -> None:
        # Strictly later than any other deleted copy, so that the newest is never in doubt.
        earlier = [int(each.at.timestamp()) + 1 for each in self.deleted(household_id)]
        at = max([int(self._clock().timestamp()), *earlier])
        with self._explained():
            self.path_of(household_id).rename(self._deleted / f"{household_id}.{at}.{by}")

    def deleted(self, household_id: str | None = None) -> list[DeletedHousehold]:
        """Newest first."""
        names = filter(None, (_DELETED.fullmatch(path.name) for path in self._deleted.iterdir()))
        copies = (
            DeletedHousehold(
                name[1], datetime.fromtimestamp(int(name[2]), UTC), name[3], self._deleted / name[0]
            )
            for name in names
            if household_id in (None, name[1])
        )
        return sorted(copies, key=lambda each: each.at, reverse=True)

    def restorable(self, household_id: str) -> DeletedHousehold | None:
        """The copy that `restore` would bring back."""
        return None if self.find(household_id) else next(iter(self.deleted(household_id)), None)

    def restore(self, household_id: str) -> None:
        if in_the_way := self.find(household_id):
            raise CannotDo(
                f"Household {quoted(household_id)} already exists, in {in_the_way}, so nothing was restored. "
                "To replace it with a deleted copy, move that folder away first."
            )
        newest = self.restorable(household_id)
        if newest is None:
            raise NotFound(
                f"No household {quoted(household_id)} was deleted in the last {limits.DAYS_TO_RESTORE} days."
            )
        with self._explained():
            newest.path.rename(self._living / household_id)

    def purge(self) -> None:
        with self._explained():
            for each in self.deleted():
                if each.kept_until < self._clock():
                    shutil.rmtree(each.path)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise data_folder.cannot_write(self._data, error) from error


def name_in(path: Path) -> str:
    """A folder brought from a laptop has no name, and goes by its id."""
    file = path / data_folder.NAME
    return file.read_text(encoding="utf-8", errors="replace").strip() if file.exists() else path.name
