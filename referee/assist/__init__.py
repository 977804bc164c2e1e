"""Help for the people at the table: forgotten taps, ways on, photos, words. Pure, like the rules."""
