"""Reads the cards in one still photo. `pipeline` runs the steps in order."""
