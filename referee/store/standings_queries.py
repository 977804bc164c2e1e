"""Reads the real, undeleted matches by their time of last play. Times are as `format_time` stores them."""

from collections.abc import Collection, Iterator
from sqlite3 import Connection

_COUNTED = "FROM matches WHERE kind = 'real' AND deleted_at IS NULL AND played_at >= ? AND played_at < ?"
_LINE = "played_at || char(9) || created_at || char(9) || id || char(9) || ifnull(summary, '')"


def packed_summaries(db: Connection, start: str, end: str) -> bytes:
    """Returns a line for each match, in one value. That is much quicker than a row for each."""
    query = f"SELECT CAST(group_concat(replace({_LINE}, char(10), ' '), char(10)) AS BLOB) {_COUNTED}"
    return db.execute(query, (start, end)).fetchone()[0] or b""


def unpack_summaries(packed: bytes) -> Iterator[tuple[str, str, str]]:
    """Yields each match's id, time of last play and encoded summary, in order of play."""
    for line in sorted(packed.decode(errors="replace").split("\n")) if packed else ():
        played_at, _, match_id, summary = line.split("\t", 3)
        yield match_id, played_at, summary


def last_play_between(db: Connection, start: str, end: str, skipped_ids: Collection[str]) -> str | None:
    query = f"SELECT id, played_at {_COUNTED} ORDER BY played_at DESC LIMIT ?"
    rows = db.execute(query, (start, end, len(skipped_ids) + 1)).fetchall()
    return next((played_at for match_id, played_at in rows if match_id not in skipped_ids), None)
