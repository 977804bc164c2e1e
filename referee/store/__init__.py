"""Storage for one household: a SQLite database, its backups, the keys and the joined phones."""
