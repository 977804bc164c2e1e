"""The household's players. A merge only points one at another, so it can be taken back."""

from collections.abc import Iterable
from itertools import count
from sqlite3 import Connection

from referee.errors import CannotDo, NotFound
from referee.rules.model.terms import Player
from referee.store.names import LONGEST_NAME, name_key
from referee.store.records import Member, new_id

_SELECT = "SELECT id, name, merged_into FROM players"
_MATCHES_OF = """
    SELECT match_id FROM appearances WHERE player_id IN (
        WITH RECURSIVE same(id) AS (
            SELECT ? UNION SELECT players.id FROM players JOIN same ON merged_into = same.id
        ) SELECT id FROM same
    )"""


def everyone(db: Connection) -> list[Member]:
    return [Member(*row) for row in db.execute(f"{_SELECT} ORDER BY name_key, id")]


def by_id(db: Connection, member_id: str) -> Member | None:
    row = db.execute(f"{_SELECT} WHERE id = ?", (member_id,)).fetchone()
    return Member(*row) if row else None


def by_name(db: Connection, name: str) -> Player | None:
    row = db.execute(f"{_SELECT} WHERE name_key = ? AND merged_into IS NULL", (name_key(name),)).fetchone()
    return Player(row[0], row[1]) if row else None


def current(db: Connection, member_id: str) -> Player | None:
    """Who this id means today, after any renames and merges."""
    member = by_id(db, member_id)
    while member and member.merged_into:
        member = by_id(db, member.merged_into)
    return Player(member.id, member.name) if member else None


def as_known_now(db: Connection, players: Iterable[Player]) -> tuple[Player, ...]:
    """Bots and sample players are not members, and keep the names that they were stored with."""
    return tuple(current(db, player.id) or player for player in players)


def add(db: Connection, name: str, member_id: str | None = None) -> Player:
    player = Player(member_id or new_id(), _free(db, name))
    db.execute("INSERT INTO players VALUES (?, ?, ?, NULL)", (player.id, player.name, name_key(player.name)))
    return player


def note_appearances(db: Connection, match_id: str, players: Iterable[Player]) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO appearances VALUES (?, ?)", [(each.id, match_id) for each in players]
    )


def rename(db: Connection, member_id: str, name: str) -> None:
    player = _existing(db, member_id)
    if (namesake := by_name(db, name)) and namesake.id != player.id:
        raise CannotDo(
            f"There is already a player called {namesake.name}. If they are one person, merge them."
        )
    _update(db, player.id, name, None)


def merge(db: Connection, member_id: str, into_id: str, *, keeping_name: str | None = None) -> None:
    player, into = _existing(db, member_id), _existing(db, into_id)
    if player == into:
        raise CannotDo("Choose two different players to merge.")
    if db.execute(f"{_MATCHES_OF} INTERSECT {_MATCHES_OF}", (player.id, into.id)).fetchone():
        raise CannotDo(f"{player.name} and {into.name} played in the same match, so they are not one person.")
    _update(db, player.id, keeping_name or player.name, into.id)


def unmerge(db: Connection, member_id: str) -> None:
    member = by_id(db, member_id)
    if member is None or member.merged_into is None:
        raise NotFound("There is no such merged player.")
    _update(db, member.id, _free(db, member.name), None)


def _existing(db: Connection, member_id: str) -> Player:
    player = current(db, member_id)
    if player is None:
        raise NotFound("There is no such player.")
    return player


def _update(db: Connection, member_id: str, name: str, merged_into: str | None) -> None:
    db.execute(
        "UPDATE players SET name = ?, name_key = ?, merged_into = ? WHERE id = ?",
        (name, name_key(name), merged_into, member_id),
    )


def _free(db: Connection, name: str) -> str:
    """The name itself, or `Ana (2)` where it is taken."""
    endings = ("" if number == 1 else f" ({number})" for number in count(1))
    candidates = (name[: LONGEST_NAME - len(ending)] + ending for ending in endings)
    return next(candidate for candidate in candidates if not by_name(db, candidate))
