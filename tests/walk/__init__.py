"""A seeded random walk through the pages. It knows only the HTTP API and what is on the screen."""
