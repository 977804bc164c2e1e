"""Finds the hypotheses (sequences of moves) that best explain the observations."""
