"""Rulings, waits and moves in the family's words."""
