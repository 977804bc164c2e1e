"""What a household can do, with no Flask in it."""
