"""The household's players. A merge only points one at another, so it can be taken back."""

from collections.abc import Iterable
from itertools import combinations, count
from sqlite3 import Connection

from referee.errors import CannotDo, NotFound
from referee.rules.model.base_types import Player
from referee.store.names import MAX_NAME_LENGTH, name_key, place_of
from referee.store.records import PlayerRecord, new_id

_SELECT = "SELECT id, name, merged_into FROM players"
_MATCHES_OF = """
    SELECT match_id FROM appearances JOIN matches ON id = match_id
    WHERE deleted_at IS NULL AND player_id IN (
        WITH RECURSIVE same(id) AS (
            SELECT ? UNION SELECT players.id FROM players JOIN same ON merged_into = same.id
        ) SELECT id FROM same
    )"""


def everyone(db: Connection) -> list[PlayerRecord]:
    return [PlayerRecord(*row) for row in db.execute(f"{_SELECT} ORDER BY name_key, id")]


def by_id(db: Connection, member_id: str) -> PlayerRecord | None:
    row = db.execute(f"{_SELECT} WHERE id = ?", (member_id,)).fetchone()
    return PlayerRecord(*row) if row else None


def called(db: Connection, typed: str) -> Player | None:
    """Who a typed name means. A name that was merged away means the player that it was merged into."""
    known = sorted(everyone(db), key=lambda member: member.merged_into is not None)
    place = place_of(typed, [member.name for member in known])
    return None if place is None else current(db, known[place].id)


def by_name(db: Connection, name: str) -> Player | None:
    """Who holds this very name now."""
    row = db.execute(f"{_SELECT} WHERE name_key = ? AND merged_into IS NULL", (name_key(name),)).fetchone()
    return Player(row[0], row[1]) if row else None


def current(db: Connection, member_id: str) -> Player | None:
    """Who this id means today, after any renames and merges."""
    chain = _merges_from(db, member_id)
    return Player(chain[-1].id, chain[-1].name) if chain else None


def merged(db: Connection, member_ids: Iterable[str]) -> list[tuple[PlayerRecord, Player]]:
    """Those of these members who are merged, each with the player that they count as."""
    chains = (_merges_from(db, member_id) for member_id in member_ids)
    return [(chain[0], Player(chain[-1].id, chain[-1].name)) for chain in chains if len(chain) > 1]


def merged_rivals(db: Connection, match_id: str) -> tuple[PlayerRecord, PlayerRecord] | None:
    """Two of a match's players who are now one, if any. Unmerging the first of them parts the two."""
    rows = db.execute("SELECT player_id FROM appearances WHERE match_id = ?", (match_id,)).fetchall()
    chains = sorted((_merges_from(db, player_id) for (player_id,) in rows), key=len, reverse=True)
    return next(((one[0], other[0]) for one, other in combinations(chains, 2) if one[-1] == other[-1]), None)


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
    others = [each.name for each in everyone(db) if not each.merged_into and each.id != player.id]
    if name_key(name) != name_key(player.name) and (place := place_of(name, others)) is not None:
        raise CannotDo(
            f"There is already a player called {others[place]}. If they are one person, merge them."
        )
    _update(db, player.id, name, None)


def merge(db: Connection, member_id: str, into_id: str, *, keeping_name: str | None = None) -> None:
    player, into = _existing(db, member_id), _existing(db, into_id)
    if player == into:
        raise CannotDo("Choose two different players to merge.")
    if db.execute(f"{_MATCHES_OF} INTERSECT {_MATCHES_OF}", (player.id, into.id)).fetchone():
        raise CannotDo(
            f"{player.name} and {into.name} played in the same match, so they are not one person. "
            "If that match was a mistake, delete it first."
        )
    _update(db, player.id, keeping_name or player.name, into.id)


def unmerge(db: Connection, member_id: str) -> str:
    member = by_id(db, member_id)
    if member is None or member.merged_into is None:
        raise NotFound("There is no such merged player.")
    name = _free(db, member.name)
    _update(db, member.id, name, None)
    return name


def _merges_from(db: Connection, member_id: str) -> list[PlayerRecord]:
    """This member, then whoever they were merged into, and so on."""
    chain, member = [], by_id(db, member_id)
    while member:
        chain.append(member)
        member = by_id(db, member.merged_into) if member.merged_into else None
    return chain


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
    candidates = (name[: MAX_NAME_LENGTH - len(ending)] + ending for ending in endings)
    return next(candidate for candidate in candidates if not by_name(db, candidate))
