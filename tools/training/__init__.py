"""Draws scenes of invented decks, and trains the reader's two nets on them."""
