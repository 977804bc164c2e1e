"""Deciding moves, and applying the facts that they come to."""
