"""A household's players: renaming them, and merging two names for one person."""

from collections.abc import Iterable

from referee.rules.model.base_types import Player
from referee.rules.refusals import Invalid
from referee.store import player_records
from referee.store.database import Database
from referee.store.names import clean_name
from referee.store.records import PlayerRecord


class Players:
    def __init__(self, database: Database) -> None:
        self._database = database

    def everyone(self) -> list[PlayerRecord]:
        with self._database.locked() as db:
            return player_records.everyone(db)

    def called(self, name: str) -> Player | None:
        with self._database.locked() as db:
            return player_records.called(db, name)

    def merged(self, member_ids: Iterable[str]) -> list[tuple[PlayerRecord, Player]]:
        """Those of these members who are merged, each with the player that they count as."""
        with self._database.locked() as db:
            return player_records.merged(db, member_ids)

    def rename(self, member_id: str, name: str) -> None:
        with self._database.transaction() as db:
            player_records.rename(db, member_id, clean_name(name))

    def merge(self, member_id: str, into_id: str) -> None:
        if not member_id:
            raise Invalid("player", "Choose the player to merge.")
        if not into_id:
            raise Invalid("into", "Choose the player to merge them into.")
        with self._database.transaction() as db:
            player_records.merge(db, member_id, into_id)

    def unmerge(self, member_id: str) -> str:
        """Returns the player's name, which gains a number if it is taken."""
        with self._database.transaction() as db:
            return player_records.unmerge(db, member_id)
