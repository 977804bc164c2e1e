"""What a player may be called, and when two names are the same.

Characters are judged by fixed ranges, so that a name is taken whatever Unicode version Python knows.
"""

import re
import unicodedata
from collections.abc import Sequence

from referee.rules.refusals import Invalid
from referee.rules.text_format import quoted

MAX_NAME_LENGTH = 40

_PASTED_IN = r"\u00ad\u061c\u200b\u200e\u200f\u202a-\u202c\u2060-\u206f\ufeff"
"""Marks of direction and of line breaking, which come along with text copied from a page or a contact."""
_SHAPING = (
    r"\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\u2800\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0080-\U000e0fff"
)
"""Blank alone, but kept, as many emoji and Persian and Indic names are drawn with them."""
_TAGS = r"\U000e0000-\U000e007f"
"""Blank too, but they tell England's flag from Scotland's."""

_STRAY = re.compile(f"[{_PASTED_IN}]")
_UNSEEN = re.compile(f"[{_PASTED_IN}{_SHAPING}]")
_VISIBLE = re.compile(rf"[^\s{_PASTED_IN}{_SHAPING}{_TAGS}]")
_SPACES = re.compile(r"[\t \u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]+")
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202d\u202e\ud800-\udfff]")
"""Controls, line breaks, and the overrides that would turn the rest of a sentence backwards."""
_APOSTROPHE = re.compile(r"[`\u00b4\u02b9\u02bb\u02bc\u2018\u2019\u201b\u2032]")
_HYPHEN = re.compile(r"[\u2010-\u2015\u2212]")


def clean_name(text: str, field: str = "name") -> str:
    """A newly typed name, as it is to be stored."""
    name = unicodedata.normalize("NFC", _SPACES.sub(" ", _STRAY.sub("", text)).strip())
    if not _VISIBLE.search(name):
        raise Invalid(field, "A name needs a letter or a symbol that can be seen.")
    if _NOT_TEXT.search(name):
        raise Invalid(field, "That name holds something that cannot be shown. Type it again.")
    if len(name) > MAX_NAME_LENGTH:
        raise Invalid(field, f"The name {quoted(name)} is too long: keep it to {MAX_NAME_LENGTH} characters.")
    return name


def is_storable(name: str) -> bool:
    """True of every name that any release has taken."""
    return 1 <= len(name) <= MAX_NAME_LENGTH and not _NOT_TEXT.search(name)


def name_key(name: str) -> str:
    """Stored, and unique among the players. Making it looser would merge some who are already there."""
    return unicodedata.normalize("NFKC", name).casefold()


def likeness(name: str) -> str:
    """The same for two names that a reader could not tell apart."""
    plain = _HYPHEN.sub("-", _APOSTROPHE.sub("'", _UNSEEN.sub("", name)))
    return " ".join(name_key(plain).split())


def place_of(typed: str, names: Sequence[str]) -> int | None:
    """Which of these names is meant: the first that is spelt the same, or else the first that looks it."""
    for key in (name_key, likeness):
        keys = [key(name) for name in names]
        if key(typed) in keys:
            return keys.index(key(typed))
    return None
