"""A referee for Tonk played with a real deck. Only `referee.rules` is public."""
