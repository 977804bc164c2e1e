"""From views of the table to clues: what came to lie where. It takes no side on what was played."""
