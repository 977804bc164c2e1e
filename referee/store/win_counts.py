"""Counts the matches that each player has won, in SQL, so that the home page decodes no summaries."""

from datetime import datetime
from sqlite3 import Connection

from referee.store.database import format_time

_QUERY = """
    SELECT json_extract(summary, '$.players[' || winner || '].id') AS player_id, count(*) FROM (
        SELECT summary, CASE WHEN json_valid(summary) THEN json_extract(summary, '$.winner') END AS winner
        FROM matches WHERE kind = 'real' AND deleted_at IS NULL AND played_at >= ?
    )
    WHERE typeof(winner) = 'integer' AND winner >= 0 GROUP BY player_id
"""


def count_wins(db: Connection, since: datetime | None) -> list[tuple[str, int]]:
    """Returns each winner's stored id and number of real matches won. Skips a damaged summary."""
    return db.execute(_QUERY, (format_time(since) if since else "",)).fetchall()
