"""From clues to rival accounts of the hand. Each has a cost: minus the logarithm of its odds."""
