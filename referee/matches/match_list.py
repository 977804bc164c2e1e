"""Lists a household's matches, and handles notes and deletion.

None of these changes is a step, so none affects a match's version, undo or redo.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from functools import cache
from itertools import islice
from sqlite3 import Connection

from msgspec.structs import replace

from referee.errors import DamagedMatchError, StateConflict
from referee.matches.card_tables import CardTables
from referee.matches.match_service import MatchService
from referee.rules.grammar import join_words
from referee.rules.model.base_types import Player
from referee.rules.refusals import Invalid
from referee.store import erasure, event_log, match_queries, player_records
from referee.store.database import Database
from referee.store.match_queries import MatchListing, Rows
from referee.store.records import MAX_NOTE_LENGTH, MatchKind

PAGE_SIZE = 20


class MatchList:
    def __init__(
        self, database: Database, match_service: MatchService, clock: Callable[[], datetime]
    ) -> None:
        self._database, self._match_service, self._clock = database, match_service, clock
        self.tables = CardTables(database, match_service, clock)

    def page(
        self, after: str | None = None, limit: int = PAGE_SIZE, kind: MatchKind = "real"
    ) -> tuple[list[MatchListing], str | None]:
        """Returns a page of matches, newest first, and the cursor of the next page."""
        with self._database.locked() as db:
            if after and not event_log.exists(db, after):
                raise Invalid("after", "That page of the list doesn't exist. Start from the newest games.")
            with closing(match_queries.list_newest(db, kind, after)) as rows:
                found = list(islice(self._decode_rows(rows), limit + 1))
            return _with_current_names(db, found[:limit]), found[limit - 1].id if len(found) > limit else None

    def newest(self, kind: MatchKind = "real") -> MatchListing | None:
        """Returns the most recently started match that is not damaged."""
        with self._database.locked() as db:
            return self._first_readable(match_queries.list_newest(db, kind))

    def exists(self, match_id: str) -> bool:
        with self._database.locked() as db:
            return event_log.exists(db, match_id)

    def deleted(self) -> list[MatchListing]:
        with self._database.locked() as db:
            return _with_current_names(db, list(self._decode_rows(match_queries.list_deleted(db))))

    def deleted_ids(self) -> list[str]:
        """Unlike `deleted`, includes those that are too damaged to list."""
        with self._database.locked() as db:
            return sorted(erasure.deleted_ids(db))

    def erase(self, match_ids: Collection[str]) -> int:
        """Permanently erases those of these matches that are still deleted. Returns how many."""
        self._match_service.evict(match_ids)
        return self._database.erase(match_ids)

    def damaged(self) -> dict[str, str]:
        """Returns a label for each match found to be damaged and not yet deleted, by id."""
        with self._database.locked() as db:
            days = match_queries.start_dates(db, sorted(self._database.damaged_ids))
        return {match_id: f"{day or 'an unknown day'} ({match_id})" for match_id, day in days.items()}

    def damaged_notice(self) -> str:
        """Returns a sentence that names the damaged matches, or "" if there are none."""
        damaged = self.damaged()
        if not damaged:
            return ""
        labels = join_words(damaged.values())
        if len(damaged) > 1:
            return f"The games from {labels} are damaged, so they're left out wherever they can't be read."
        return f"The game from {labels} is damaged, so it's left out wherever it can't be read."

    def set_deleted(self, match_id: str, deleted: bool) -> None:
        with self._database.transaction() as db:
            event_log.require_exists(db, match_id)
            if not deleted and (pair := player_records.find_merged_opponents(db, match_id)):
                raise StateConflict(
                    f"{pair[0].name} and {pair[1].name} both played in this game, but they've been merged. "
                    "Separate them under Players in Settings, then restore it."
                )
            event_log.set_deleted(db, match_id, self._clock() if deleted else None)

    def set_note(self, match_id: str, note: str) -> None:
        note = note.replace("\r\n", "\n").strip()
        if len(note) > MAX_NOTE_LENGTH:
            raise Invalid(
                "note", f"A note can be up to {MAX_NOTE_LENGTH} characters. This one has {len(note)}."
            )
        with self._database.transaction() as db:
            event_log.require_exists(db, match_id)
            event_log.set_note(db, match_id, note)

    def _decode_rows(self, rows: Rows) -> Iterator[MatchListing]:
        for row in rows:
            try:
                with self._database.detect_damage(row[0]):
                    found = match_queries.decode_listing(row)
            except DamagedMatchError:
                continue
            yield found

    def _first_readable(self, rows: Rows) -> MatchListing | None:
        with closing(rows):
            for found in self._decode_rows(rows):
                with suppress(DamagedMatchError):
                    return _with_players(found, self._match_service.table(found.id).match.players)
        return None


def _with_current_names(db: Connection, matches: list[MatchListing]) -> list[MatchListing]:
    current = cache(lambda player: player_records.resolve(db, player.id) or player)
    return [_with_players(match, map(current, match.summary.players)) for match in matches]


def _with_players(match: MatchListing, players: Iterable[Player]) -> MatchListing:
    return replace(match, summary=replace(match.summary, players=tuple(players)))
