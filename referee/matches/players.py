"""A household's players: renaming them, and merging two names for one person."""

from collections.abc import Iterable

from referee.rules.model.terms import Player
from referee.rules.refusals import Invalid
from referee.store import members
from referee.store.database import Database
from referee.store.names import clean_name
from referee.store.records import Member


class Players:
    def __init__(self, database: Database) -> None:
        self._database = database

    def everyone(self) -> list[Member]:
        with self._database.reading() as db:
            return members.everyone(db)

    def called(self, name: str) -> Player | None:
        with self._database.reading() as db:
            return members.called(db, name)

    def merged(self, member_ids: Iterable[str]) -> list[tuple[Member, Player]]:
        """Those of these members who are merged, each with the player that they count as."""
        with self._database.reading() as db:
            return members.merged(db, member_ids)

    def rename(self, member_id: str, name: str) -> None:
        with self._database.writing() as db:
            members.rename(db, member_id, clean_name(name))

    def merge(self, member_id: str, into_id: str) -> None:
        if not member_id:
            raise Invalid("player", "Choose the player to merge.")
        if not into_id:
            raise Invalid("into", "Choose the player to merge them into.")
        with self._database.writing() as db:
            members.merge(db, member_id, into_id)

    def unmerge(self, member_id: str) -> str:
        """Returns the player's name, which gains a number if it is taken."""
        with self._database.writing() as db:
            return members.unmerge(db, member_id)
