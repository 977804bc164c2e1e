"""Scoring: the winner of a hand, its points and payments, and the winner of the match."""
