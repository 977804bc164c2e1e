"""Teaches Tonk: a review after the hand, and a practice table. The referee does not depend on it."""
