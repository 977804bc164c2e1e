"""Monkey testing: a seeded random walk through the pages. It uses only the HTTP API and the screen."""
