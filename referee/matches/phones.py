"""Letting phones into a household, and putting them out."""

from collections.abc import Callable
from datetime import datetime

from referee.store import phones
from referee.store.database import Database
from referee.store.phones import Phone, Role


class Phones:
    def __init__(self, database: Database, clock: Callable[[], datetime], prefix: str) -> None:
        self._database, self._clock, self._prefix = database, clock, prefix

    def join(self, role: Role, label: str, token: str) -> str:
        """The phone's token from now on. One that has joined keeps its own, unless it gains a role."""
        with self._database.writing() as db:
            if phone := phones.by_token(db, token):
                if phone.role in ("player", role):
                    return token
                phones.remove(db, phone.id)
            return phones.join(db, role, label, self._clock(), self._prefix)

    def by_token(self, token: str) -> Phone | None:
        with self._database.reading() as db:
            return phones.by_token(db, token)

    def joined(self) -> list[Phone]:
        with self._database.reading() as db:
            return phones.joined(db)

    def remove(self, phone_id: str) -> None:
        with self._database.writing() as db:
            phones.remove(db, phone_id)

    def remove_all(self) -> None:
        with self._database.writing() as db:
            phones.remove_all(db)
