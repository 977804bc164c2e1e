"""How likely each control is to be used next. Even odds would seldom get past the first sheet."""

import re
from collections import Counter

BY_KIND = {
    "button": 10,
    "foot": 8,
    "player": 4,
    "field": 6,
    "choice": 8,
    "owner": 3,
    "card": 8,
    "deck": 3,
    "text": 8,
    "number": 10,
    "select": 4,
    "file": 2,
    "link": 3,
}
"""Shared among the controls of a kind, so that 52 cards do not crowd out one button."""

BY_LABEL = {
    "Open the secure page": 0,  # It is another origin, behind the browser's own warning.
    r"Deal(, .*)?|Put it in the tally|Enter .*": 5,
    r"One photo of all hands": 15,
    r"(?!Undo).*[’']s (run|set)": 8,
    r"Spread|Drop|Dispute|Amend.*": 3,
    r"Change.*|Menu": 2,
    r"This hand.s moves|Correct the referee|Declare a result|Seats.*|The record|New match": 3,
    r"Opening tonk|Close|Home|Back.*|Undo.*|Start again|Clear|Speak .*|Keep the screen on.*|Rules": 0.4,
    r"Delete.*|End the match.*|Remove|Export.*|Results for.*|Not about this match": 0.2,
}
TO_FILL_IN = {"field": 8, "choice": 6, "owner": 15}


class Choices:
    def __init__(self, chance):
        self.chance, self.tried, self.refused = chance, set(), Counter()

    def next_on(self, screen):
        if not screen.controls:
            return None
        crowd = Counter(control.kind for control in screen.controls)
        has_blanks = any(control.is_blank for control in screen.of_kind(*TO_FILL_IN))
        is_bare_table = screen.is_table and not screen.has_sheet

        def weight(control):
            odds = BY_KIND[control.kind] / crowd[control.kind] ** (1 if control.kind == "deck" else 0.7)
            odds *= next((by for label, by in BY_LABEL.items() if re.fullmatch(label, control.label)), 1)
            if control.is_blank:
                odds *= TO_FILL_IN.get(control.kind, 1)
            if control.is_main and not (has_blanks or is_bare_table):
                odds *= 5
            if (screen.place, control.label) not in self.tried:
                odds *= 1.5
            return odds / (1 + 3 * self.refused[control.key])

        chosen = self.chance.choices(screen.controls, [weight(control) for control in screen.controls])[0]
        self.tried.add((screen.place, chosen.label))
        return chosen

    def was_refused(self, control):
        self.refused[control.key] += 1

    def start_afresh(self):
        self.refused.clear()
