"""One family's data folder and the services that work on it."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from zlib import crc32

from referee.matches.camera_sessions import CameraSessions
from referee.matches.match_list import MatchList
from referee.matches.match_service import MatchService
from referee.matches.players import Players
from referee.matches.rule_books import RuleBooks
from referee.rules.model.currencies import Currency
from referee.store import family_settings
from referee.store.access_keys import AccessKeys
from referee.store.change_signal import ChangeSignal
from referee.store.data_folder import PHONES_FILE, file_version
from referee.store.database import Database
from referee.store.phones import Phones


def utc_now() -> datetime:
    return datetime.now(UTC)


class Household:
    def __init__(
        self,
        folder: Path,
        key: str | None = None,
        clock: Callable[[], datetime] = utc_now,
        *,
        id: str = "",
        max_bytes: int | None = None,
        changes: ChangeSignal | None = None,
    ) -> None:
        """`key` overrides the key stored in the folder. Only a hosted household has an `id`."""
        self._key, self.clock, self.id = key, clock, id
        self._credential_prefix = f"{id}." if id else ""
        self.database = Database(folder, max_bytes, changes)
        self.changes = self.database.changes
        """Notified when this process changes the data, the joined phones or the camera's status."""
        self.match_service = MatchService(self.database, clock)
        self.matches = MatchList(self.database, self.match_service, clock)
        self.rule_books = RuleBooks(self.database)
        self.players = Players(self.database)
        self.cameras = CameraSessions(self.match_service, clock, on_change=self.changes.notify)
        self._offset_seconds = crc32(id.encode()) % 60
        """Staggers the minute in `revision`, so that a host does not render every table at once."""

    @cached_property
    def keys(self) -> AccessKeys:
        """Created on first use, so that an export or an import writes no key."""
        return AccessKeys(self.database.folder, self._key, self._credential_prefix)

    @cached_property
    def phones(self) -> Phones:
        return Phones(self.database, self.keys, self.clock, self._credential_prefix)

    @property
    def currency(self) -> Currency:
        with self.database.locked() as db:
            return family_settings.currency(db)

    def set_currency(self, currency: Currency) -> None:
        """Changes how money is written. No amount is converted."""
        with self.database.transaction() as db:
            family_settings.set_currency(db, currency)

    def revision(self) -> str:
        """Returns an ETag that changes with the data, the joined phones, and the minute (for `live`)."""
        minute = (self.clock().timestamp() + self._offset_seconds) // 60
        phones_version = hash(file_version(self.database.folder / PHONES_FILE))
        return f"{self.database.revision()}-{phones_version}-{minute:.0f}"

    def close(self) -> None:
        self.database.close()


def household_id_of(credential: str) -> str:
    """Returns the household id that prefixes a key or a phone's token, or "" on a laptop."""
    return credential.partition(".")[0] if "." in credential else ""
