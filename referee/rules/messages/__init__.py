"""User-facing text for results, waits, moves and rules."""
