"""Picks the next control at random, with weights. A uniform choice would seldom get past the first sheet."""

import re
from collections import Counter

WEIGHT_BY_KIND = {
    "button": 10,
    "foot": 8,
    "player": 7,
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
"""Divided among the controls of a kind, so that 52 cards do not crowd out one button."""

FACTOR_BY_LABEL = {
    r"Set up the camera": 0,  # It is another origin, behind the browser's certificate warning.
    r"Score it|Mark paid|Cash out|Enter .*|Edit|New game|Past games|Settings": 3,
    r"Spread|Drop|Hit|Settle a drop|History|Menu|Change.*": 2,
    r"Tonk on the deal|Close|Clear|Cancel|Camera.*": 0.4,
    r"Delete.*|End game|Remove": 0.3,
}
FACTOR_IF_BLANK = {"field": 8, "choice": 6, "owner": 15}


class ControlPicker:
    """Favors blank fields and untried controls, and avoids controls that were just refused."""

    def __init__(self, rng):
        self.rng, self.tried, self.refusals = rng, set(), Counter()
        self._factors = dict(FACTOR_BY_LABEL)

    def avoid(self, label_pattern):
        self._factors = {label_pattern: 0} | self._factors

    def pick(self, screen):
        if not screen.controls:
            return None
        kind_counts = Counter(control.kind for control in screen.controls)
        has_blanks = any(control.is_blank for control in screen.of_kind(*FACTOR_IF_BLANK))
        is_bare_table = screen.is_table and not screen.sheets

        def weigh(control):
            exponent = 1 if control.kind == "deck" else 0.7
            weight = WEIGHT_BY_KIND[control.kind] / kind_counts[control.kind] ** exponent
            weight *= next(
                (factor for label, factor in self._factors.items() if re.fullmatch(label, control.label)), 1
            )
            if control.is_blank:
                weight *= FACTOR_IF_BLANK.get(control.kind, 1)
            if control.is_main and not (has_blanks or is_bare_table):
                weight *= 5
            if (screen.route, control.label) not in self.tried:
                weight *= 1.5
            return weight / (1 + 3 * self.refusals[control.key])

        picked = self.rng.choices(screen.controls, [weigh(control) for control in screen.controls])[0]
        self.tried.add((screen.route, picked.label))
        return picked
