"""The HTML pages and the routes that only their scripts use. None of this is public API."""
