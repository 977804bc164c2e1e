"""The public routes under /api/v1. They must stay backward compatible: add, but never change."""
