"""The phone pages, and the routes that only they use. These are internal."""
