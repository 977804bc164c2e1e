"""What a player may be called, and when two names are the same."""

import unicodedata

from referee.rules.refusals import Invalid

LONGEST_NAME = 40
_JOINERS = "\u200c\u200d"  # Not printable alone, but part of many emoji and of Persian and Indic names.


def clean_name(text: str, field: str = "name") -> str:
    spaced = "".join(" " if unicodedata.category(letter) == "Zs" else letter for letter in text)
    name = unicodedata.normalize("NFC", " ".join(filter(None, spaced.split(" "))))
    printable = all(letter.isprintable() or letter in _JOINERS for letter in name)
    if not (printable and name.strip(_JOINERS + " ") and len(name) <= LONGEST_NAME):
        raise Invalid(field, f"a name is 1 to {LONGEST_NAME} printable characters.")
    return name


def name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
