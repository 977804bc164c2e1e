"""Follows a hand from what lies on the table, with no picture, clock or store.

`noticing` turns views of the table into clues, `explaining` finds the hands that would have left those clues,
and `follower` says what to enter, ask or call. `catching_up` does the like for a single photo.
"""
