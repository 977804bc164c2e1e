"""Past matches: standings, hand history, export and import."""
