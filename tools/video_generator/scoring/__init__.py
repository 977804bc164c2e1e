"""Scores what `tonk-referee follow` prints against the labels."""
