"""The data model: cards, spreads, house rules, moves, facts and state."""
