"""Counts the matches that each player has won, in SQL, so that the home page decodes no summaries."""

from datetime import datetime
from sqlite3 import Connection

from referee.store.database import format_time

_FINISHED = "FROM matches WHERE kind = 'real' AND deleted_at IS NULL AND is_over AND played_at >= ?"
_WINNER_INDEX = "json_extract(summary, '$.winner')"
_WINS = f"""
    SELECT json_extract(summary, '$.players[' || {_WINNER_INDEX} || '].id') AS winner, count(*) {_FINISHED}
        AND CASE WHEN json_valid(summary) THEN typeof({_WINNER_INDEX}) = 'integer' AND {_WINNER_INDEX} >= 0 END
    GROUP BY winner
"""


def count_wins(db: Connection, since: datetime | None) -> list[tuple[str, int]]:
    """Returns each winner's stored id and number of real matches won. Skips a damaged summary."""
    return db.execute(_WINS, (format_time(since) if since else "",)).fetchall()


def fingerprint(db: Connection, since: datetime | None) -> tuple[object, ...]:
    """Returns a cheaper value that changes when a match is finished, edited, deleted or restored."""
    query = f"SELECT count(*), total(rowid), total(rowid * version), max(played_at) {_FINISHED}"
    return tuple(db.execute(query, (format_time(since) if since else "",)).fetchone())
