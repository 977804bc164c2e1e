"""The household's data: one SQLite file, its backups and the key."""
