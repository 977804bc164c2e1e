"""Invariant: the screen shows no field path, no programmer jargon, and no word that a player wouldn't use."""

import re

RETIRED_WORDS = (
    "(?<!n't )(re)?match(es)?|tally|amend(s|ed|ment)?|mend(s|ed)?|stock|households?|standings|rule ?books?"
    "|coins|tick(ed)?|level with|may drop|put out|bring back|finish the night|as printed|house decision"
    "|the record|out of reach|not entered|the referee"
)
"""In "doesn't match", the word is a verb that anyone would use."""
PATTERNS = {
    "a field path": r"\b[a-z_]+(?:\.\w+)+:|\$\.\w+|\b[a-z_]+\[\d+\]",
    "a field's name": r"(?:^|(?<=[.!?] ))[a-z][a-z_]*: \w",
    "a name from the code": r"\b[a-z]+(?:_[a-z]+)+\b",
    "quoted code": r"`[^`\n]+`",
    "a Python value": r"[(\[](?:-?\d+|'[^'\n]*')(?:,|(?:, (?:-?\d+|'[^'\n]*'))+)[)\]]|\{['\"]\w+['\"]:",
    "a JS value or error": r"\b(?:undefined|null|NaN|Infinity|Traceback|[A-Z]\w+Error)\b|\[object \w+\]",
    "a retired word": rf"(?i)\b(?:{RETIRED_WORDS})\b",
}


def find_jargon(text):
    """Returns (kind of jargon, line) for each match in the text."""
    lines = re.sub(r"https?://\S+", "", text).splitlines()
    return [(kind, line) for line in lines for kind, pattern in PATTERNS.items() if re.search(pattern, line)]
