"""The public routes under /api/v1. They are kept for good: add to them, and change none."""
