"""Counts the matches that each player has won, in SQL, so that the home page decodes no summaries."""

from datetime import datetime
from sqlite3 import Connection

from referee.store.database import format_time

_QUERY = """
    SELECT json_extract(summary, '$.players[' || json_extract(summary, '$.winner') || '].id') AS winner,
        count(*)
    FROM matches
    WHERE kind = 'real' AND deleted_at IS NULL AND played_at >= ?
        AND CASE WHEN json_valid(summary) THEN json_type(summary, '$.winner') = 'integer'
            AND json_extract(summary, '$.winner') >= 0 END
    GROUP BY winner
"""


def count_wins(db: Connection, since: datetime | None) -> list[tuple[str, int]]:
    """Returns each winner's stored id and number of real matches won. Skips a damaged summary."""
    return db.execute(_QUERY, (format_time(since) if since else "",)).fetchall()
