"""Game logic: `decide` turns moves into facts, and `apply` folds facts into state."""
