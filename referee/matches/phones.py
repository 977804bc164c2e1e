"""Signs phones in to a household, and signs them out."""

import secrets
from collections.abc import Callable
from datetime import datetime

from msgspec.structs import replace

from referee.errors import NoKey
from referee.store import phones
from referee.store.database import Database
from referee.store.keys import Keys
from referee.store.phones import Phone, hash_secret
from referee.store.records import new_id

MAX_PHONES_PER_ROLE = 200
"""Bounds a file that every request reads. Past it, the phone that joined first is signed out."""


class Phones:
    def __init__(self, database: Database, keys: Keys, clock: Callable[[], datetime], prefix: str) -> None:
        self._database, self._keys, self._clock, self._prefix = database, keys, clock, prefix

    def join(self, link_key: str, label: str, token: str) -> str:
        """Returns the phone's token. One that has already joined keeps its token unless it gains a role."""
        with phones.edit(self._database, self._keys) as joined:
            # Checked under the lock, so that a join cannot race with `change_link`.
            role = self._keys.role_of(link_key)
            if role is None:
                raise NoKey("That link has just been changed. Ask for the new one.")
            if phone := _find_by_token(joined, token):
                if phone.role in ("player", role):
                    return token
                joined.remove(phone)
            same_role = [each for each in joined if each.role == role]
            if len(same_role) >= MAX_PHONES_PER_ROLE:
                joined.remove(same_role[0])
            token = self._prefix + secrets.token_urlsafe(32)
            key_hash = hash_secret(self._keys.household)
            joined.append(Phone(new_id(), role, label, self._clock(), hash_secret(token), key_hash))
            return token

    def by_token(self, token: str) -> Phone | None:
        return _find_by_token(self.joined(), token)

    def joined(self) -> list[Phone]:
        return phones.load(self._database, self._keys)

    def remove(self, phone_id: str) -> None:
        with phones.edit(self._database, self._keys) as joined:
            joined[:] = [phone for phone in joined if phone.id != phone_id]

    def change_link(self, keep_phone_id: str | None = None) -> None:
        """Replaces the household key, which signs out every phone but the one to keep."""
        with phones.edit(self._database, self._keys) as joined:
            key = self._keys.generate()
            kept = [
                replace(phone, key_hash=hash_secret(key)) for phone in joined if phone.id == keep_phone_id
            ]
            # Saved under both keys first, so that a crash or a full disk cannot lock the whole family out.
            phones.save(self._database, joined + kept)
            self._keys.change(key)
            joined[:] = kept


def _find_by_token(joined: list[Phone], token: str) -> Phone | None:
    token_hash = hash_secret(token)
    return next((phone for phone in joined if phone.token_hash == token_hash), None)
