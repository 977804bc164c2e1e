"""Catches a hand up from one photo of the table."""
