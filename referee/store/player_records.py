"""The household's player records. A merge only points one record at another, so it can be undone."""

from collections.abc import Iterable
from itertools import combinations, count
from sqlite3 import Connection

from referee.errors import NotFound, StateConflict
from referee.rules.model.base_types import Player
from referee.store.name_validation import MAX_NAME_LENGTH, find_name_index, name_key
from referee.store.records import StoredPlayer, new_id

_SELECT = "SELECT id, name, merged_into FROM players"
_MATCHES_OF = """
    SELECT match_id FROM appearances JOIN matches ON id = match_id
    WHERE deleted_at IS NULL AND player_id IN (
        WITH RECURSIVE same(id) AS (
            SELECT ? UNION SELECT players.id FROM players JOIN same ON merged_into = same.id
        ) SELECT id FROM same
    )"""


def list_all(db: Connection) -> list[StoredPlayer]:
    return [StoredPlayer(*row) for row in db.execute(f"{_SELECT} ORDER BY name_key, id")]


def join_order(db: Connection) -> dict[str, int]:
    rows = db.execute("SELECT id FROM players ORDER BY rowid")
    return {player_id: number for number, (player_id,) in enumerate(rows)}


def get(db: Connection, player_id: str) -> StoredPlayer | None:
    row = db.execute(f"{_SELECT} WHERE id = ?", (player_id,)).fetchone()
    return StoredPlayer(*row) if row else None


def find_by_typed_name(db: Connection, typed: str) -> Player | None:
    """Returns the player that a typed name refers to, following merges."""
    known = sorted(list_all(db), key=lambda record: record.merged_into is not None)
    index = find_name_index(typed, [record.name for record in known])
    return None if index is None else resolve(db, known[index].id)


def find_by_name(db: Connection, name: str) -> Player | None:
    """Returns the unmerged player who has exactly this name, ignoring case."""
    row = db.execute(f"{_SELECT} WHERE name_key = ? AND merged_into IS NULL", (name_key(name),)).fetchone()
    return Player(row[0], row[1]) if row else None


def resolve(db: Connection, player_id: str) -> Player | None:
    """Returns the player that this id refers to after any renames and merges."""
    chain = _merge_chain(db, player_id)
    return Player(chain[-1].id, chain[-1].name) if chain else None


def list_merged(db: Connection, player_ids: Iterable[str]) -> list[tuple[StoredPlayer, Player]]:
    """Returns those of these records that are merged, each with the player that it now counts as."""
    chains = (_merge_chain(db, player_id) for player_id in player_ids)
    return [(chain[0], Player(chain[-1].id, chain[-1].name)) for chain in chains if len(chain) > 1]


def find_merged_opponents(db: Connection, match_id: str) -> tuple[StoredPlayer, StoredPlayer] | None:
    """Returns two of a match's players who are now merged, if any. Unmerging the first separates them."""
    rows = db.execute("SELECT player_id FROM appearances WHERE match_id = ?", (match_id,)).fetchall()
    chains = sorted((_merge_chain(db, player_id) for (player_id,) in rows), key=len, reverse=True)
    return next(((one[0], other[0]) for one, other in combinations(chains, 2) if one[-1] == other[-1]), None)


def add(db: Connection, name: str, player_id: str | None = None) -> Player:
    player = Player(player_id or new_id(), _unused_name(db, name))
    db.execute("INSERT INTO players VALUES (?, ?, ?, NULL)", (player.id, player.name, name_key(player.name)))
    return player


def add_appearances(db: Connection, match_id: str, players: Iterable[Player]) -> None:
    rows = [(player.id, match_id) for player in players]
    db.executemany("INSERT OR IGNORE INTO appearances VALUES (?, ?)", rows)


def rename(db: Connection, player_id: str, name: str) -> None:
    player = require(db, player_id)
    others = [each.name for each in list_all(db) if not each.merged_into and each.id != player.id]
    if name_key(name) != name_key(player.name) and (index := find_name_index(name, others)) is not None:
        raise StateConflict(
            f"There's already a player called {others[index]}. If they're the same person, merge them."
        )
    _update(db, player.id, name, None)


def merge(db: Connection, player_id: str, into_id: str, *, name: str | None = None) -> None:
    player, into = require(db, player_id), require(db, into_id)
    if player == into:
        raise StateConflict("Choose two different players to merge.")
    if db.execute(f"{_MATCHES_OF} INTERSECT {_MATCHES_OF}", (player.id, into.id)).fetchone():
        raise StateConflict(
            f"{player.name} and {into.name} played in the same game, so they can't be merged. "
            "If that game was a mistake, delete it first."
        )
    # `into_id` may itself be merged. Pointing at it keeps the two together if it is separated again.
    _update(db, player.id, name or player.name, into_id)


def unmerge(db: Connection, player_id: str) -> str:
    record = get(db, player_id)
    if record is None or record.merged_into is None:
        raise NotFound("That player isn't merged with anyone.")
    name = _unused_name(db, record.name)
    _update(db, record.id, name, None)
    return name


def _merge_chain(db: Connection, player_id: str) -> list[StoredPlayer]:
    """Returns this record, then the record it was merged into, and so on."""
    chain, record = [], get(db, player_id)
    while record:
        chain.append(record)
        record = get(db, record.merged_into) if record.merged_into else None
    return chain


def require(db: Connection, player_id: str) -> Player:
    player = resolve(db, player_id)
    if player is None:
        raise NotFound("That player doesn't exist.")
    return player


def _update(db: Connection, player_id: str, name: str, merged_into: str | None) -> None:
    query = "UPDATE players SET name = ?, name_key = ?, merged_into = ? WHERE id = ?"
    db.execute(query, (name, name_key(name), merged_into, player_id))


def _unused_name(db: Connection, name: str) -> str:
    """Returns the name, with a suffix as in `Ana (2)` if it is taken."""
    suffixes = ("" if number == 1 else f" ({number})" for number in count(1))
    candidates = (name[: MAX_NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
    return next(candidate for candidate in candidates if not find_by_name(db, candidate))
