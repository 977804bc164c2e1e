"""Invariant: no message shows a field path or a programmer's words."""

import re

SIGNS = {
    "a field path": r"\b[a-z_]+(?:\.\w+)+:|\$\.\w+|\b[a-z_]+\[\d+\]",
    "a field's name": r"(?:^|(?<=[.!?] ))[a-z][a-z_]*: \w",
    "a name from the code": r"\b[a-z]+(?:_[a-z]+)+\b",
    "quoted code": r"`[^`\n]+`",
    "a Python value": r"[(\[](?:-?\d+|'[^'\n]*')(?:,|(?:, (?:-?\d+|'[^'\n]*'))+)[)\]]|\{['\"]\w+['\"]:",
    "a script's leftovers": r"\b(?:undefined|null|NaN|Infinity|Traceback|[A-Z]\w+Error)\b|\[object \w+\]",
}


def signs_in(text):
    """Pairs of a sign and the line that shows it."""
    lines = re.sub(r"https?://\S+", "", text).splitlines()
    return [(sign, line) for line in lines for sign, pattern in SIGNS.items() if re.search(pattern, line)]
