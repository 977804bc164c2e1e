"""Lists, renames and merges a household's player records."""

from collections.abc import Iterable

from referee.rules.model.base_types import Player
from referee.rules.refusals import Invalid
from referee.store import player_records
from referee.store.database import Database
from referee.store.name_validation import clean_name
from referee.store.records import StoredPlayer


class Players:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[StoredPlayer]:
        with self._database.locked() as db:
            return player_records.list_all(db)

    def join_order(self) -> dict[str, int]:
        """Numbers the players from 0, by id, in the order in which they were added."""
        with self._database.locked() as db:
            return player_records.join_order(db)

    def require(self, player_id: str) -> Player:
        """Returns the player that this id refers to after any merges."""
        with self._database.locked() as db:
            return player_records.require(db, player_id)

    def find_by_name(self, name: str) -> Player | None:
        with self._database.locked() as db:
            return player_records.find_by_typed_name(db, name)

    def merged(self, player_ids: Iterable[str]) -> list[tuple[StoredPlayer, Player]]:
        """Returns those of these records that are merged, each with the player it was merged into."""
        with self._database.locked() as db:
            return player_records.list_merged(db, player_ids)

    def rename(self, player_id: str, name: str) -> None:
        with self._database.transaction() as db:
            player_records.rename(db, player_id, clean_name(name))

    def merge(self, player_id: str, into_id: str) -> None:
        if not player_id:
            raise Invalid("player", "Choose the player to merge.")
        if not into_id:
            raise Invalid("into", "Choose the player to merge them into.")
        with self._database.transaction() as db:
            player_records.merge(db, player_id, into_id)

    def unmerge(self, player_id: str) -> str:
        """Returns the player's name, with a number added if it is now taken."""
        with self._database.transaction() as db:
            return player_records.unmerge(db, player_id)
