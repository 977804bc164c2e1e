"""Brings a hand up to date from one photo of the table."""
