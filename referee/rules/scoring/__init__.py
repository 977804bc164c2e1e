"""Who won a hand, what it was worth, and who has won the match."""
