"""Invariant: no message shows a field path or other programmer jargon."""

import re

PATTERNS = {
    "a field path": r"\b[a-z_]+(?:\.\w+)+:|\$\.\w+|\b[a-z_]+\[\d+\]",
    "a field's name": r"(?:^|(?<=[.!?] ))[a-z][a-z_]*: \w",
    "a name from the code": r"\b[a-z]+(?:_[a-z]+)+\b",
    "quoted code": r"`[^`\n]+`",
    "a Python value": r"[(\[](?:-?\d+|'[^'\n]*')(?:,|(?:, (?:-?\d+|'[^'\n]*'))+)[)\]]|\{['\"]\w+['\"]:",
    "a JS value or error": r"\b(?:undefined|null|NaN|Infinity|Traceback|[A-Z]\w+Error)\b|\[object \w+\]",
}


def find_jargon(text):
    """Returns (kind of jargon, line) for each match in the text."""
    lines = re.sub(r"https?://\S+", "", text).splitlines()
    return [(kind, line) for line in lines for kind, pattern in PATTERNS.items() if re.search(pattern, line)]
