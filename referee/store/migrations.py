"""Schema migrations. Each script upgrades a file by one version. Never edit a released script."""

import sqlite3
from contextlib import nullcontext
from pathlib import Path

from referee.errors import StorageFailed
from referee.store import backups

APPLICATION_ID = int.from_bytes(b"Tonk")

SCRIPTS = [
    """
    CREATE TABLE players (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        name_key TEXT NOT NULL,
        merged_into TEXT REFERENCES players
    );
    CREATE UNIQUE INDEX players_by_name ON players (name_key) WHERE merged_into IS NULL;

    CREATE TABLE matches (
        id TEXT PRIMARY KEY,
        kind TEXT NOT NULL,
        created_at TEXT NOT NULL,
        setup TEXT NOT NULL,
        request_id TEXT UNIQUE,
        digest TEXT,
        note TEXT NOT NULL,
        deleted_at TEXT,
        timer TEXT,
        -- The rest can be rebuilt from the entries. A null summary is, when the file is opened.
        version INTEGER NOT NULL,
        active_at TEXT NOT NULL,
        is_over INTEGER NOT NULL,
        summary TEXT
    );
    CREATE INDEX matches_by_age ON matches (kind, created_at, id) WHERE deleted_at IS NULL;
    CREATE INDEX matches_in_play ON matches (kind, active_at) WHERE deleted_at IS NULL AND NOT is_over;
    CREATE INDEX matches_deleted ON matches (deleted_at) WHERE deleted_at IS NOT NULL;

    CREATE TABLE entries (
        match_id TEXT NOT NULL REFERENCES matches,
        version INTEGER NOT NULL,
        kind TEXT NOT NULL,
        at TEXT NOT NULL,
        device TEXT NOT NULL,
        request_id TEXT,
        digest TEXT,
        moves TEXT NOT NULL,
        facts TEXT NOT NULL,
        PRIMARY KEY (match_id, version)
    ) WITHOUT ROWID;
    CREATE UNIQUE INDEX entries_by_request ON entries (match_id, request_id) WHERE request_id IS NOT NULL;

    CREATE TABLE appearances (
        player_id TEXT NOT NULL REFERENCES players,
        match_id TEXT NOT NULL REFERENCES matches,
        PRIMARY KEY (player_id, match_id)
    ) WITHOUT ROWID;

    CREATE TABLE phones (
        id TEXT PRIMARY KEY,
        token_hash TEXT NOT NULL UNIQUE,
        role TEXT NOT NULL,
        label TEXT NOT NULL,
        joined_at TEXT NOT NULL
    );
    """,
    # Clears the summaries to force a replay: `played_at` ignores amendments, and only `caught` is a catch.
    """
    DROP INDEX matches_in_play;
    ALTER TABLE matches RENAME COLUMN active_at TO played_at;
    CREATE INDEX matches_by_play ON matches (kind, played_at) WHERE deleted_at IS NULL;
    CREATE INDEX appearances_by_match ON appearances (match_id);
    UPDATE matches SET summary = NULL;
    CREATE TABLE rule_books (name_key TEXT PRIMARY KEY, name TEXT NOT NULL, rules TEXT NOT NULL);
    """,
    """
    ALTER TABLE matches ADD COLUMN rematch_of TEXT;
    CREATE INDEX matches_by_original ON matches (rematch_of) WHERE rematch_of IS NOT NULL;
    ALTER TABLE rule_books ADD COLUMN is_forgotten INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE withdrawn_requests (
        match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        request_id TEXT NOT NULL,
        PRIMARY KEY (match_id, request_id)
    ) WITHOUT ROWID;
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    """,
]
FORMAT_VERSION = len(SCRIPTS)
"""The version of both the database and the export file, which store the same types."""


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    if application != APPLICATION_ID and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise StorageFailed(f"{path} belongs to another program. Choose another folder with --data.")
    if version > len(SCRIPTS):
        raise StorageFailed(
            f"{path} was written by a newer Tonk Referee (format {version}; this one reads up to "
            f"{len(SCRIPTS)}). Nothing in it was changed. Upgrade Tonk Referee to open it."
        )
    if version == len(SCRIPTS):
        return
    if version:
        backups.create(lambda: nullcontext(connection), path.parent, f"format-{version}")
    connection.executescript(
        f"BEGIN IMMEDIATE; {''.join(SCRIPTS[version:])}"
        f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(SCRIPTS)}; COMMIT;"
    )
