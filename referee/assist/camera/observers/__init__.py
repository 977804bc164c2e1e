"""Turns snapshots into observations of which cards came to lie where, without deciding what was played."""
