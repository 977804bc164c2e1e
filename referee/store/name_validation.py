"""Validation and comparison of names.

Characters are classified by fixed ranges, so that the result does not depend on Python's Unicode version.
"""

import re
import unicodedata
from collections.abc import Sequence

from referee.rules.grammar import quoted
from referee.rules.refusals import Invalid

MAX_NAME_LENGTH = 40

_FORMAT_MARKS = r"\u00ad\u061c\u200b\u200e\u200f\u202a-\u202c\u2060-\u206f\ufeff"
"""Direction and line-break marks that come along with text pasted from a web page or a contact."""
_SHAPING = (
    r"\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\u2800\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0080-\U000e0fff"
)
"""Invisible on their own, but kept because many emoji and Persian and Indic names need them."""
_TAGS = r"\U000e0000-\U000e007f"
"""Also invisible, but they distinguish England's flag from Scotland's."""

_STRIPPED = re.compile(f"[{_FORMAT_MARKS}]")
_INVISIBLE = re.compile(f"[{_FORMAT_MARKS}{_SHAPING}]")
_VISIBLE = re.compile(rf"[^\s{_FORMAT_MARKS}{_SHAPING}{_TAGS}]")
_SPACES = re.compile(r"[\t \u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]+")
_FORBIDDEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202d\u202e\ud800-\udfff]")
"""Control characters, line breaks, surrogates and bidirectional overrides."""
_APOSTROPHE = re.compile(r"[`\u00b4\u02b9\u02bb\u02bc\u2018\u2019\u201b\u2032]")
_HYPHEN = re.compile(r"[\u2010-\u2015\u2212]")


def clean_name(text: str, field: str = "name") -> str:
    """Validates a newly typed name and returns it normalized for storage."""
    name = unicodedata.normalize("NFC", _SPACES.sub(" ", _STRIPPED.sub("", text)).strip())
    if not _VISIBLE.search(name):
        raise Invalid(field, "A name needs at least one letter or symbol.")
    if _FORBIDDEN.search(name):
        raise Invalid(field, "That name has a character that can't be shown. Type it again.")
    if len(name) > MAX_NAME_LENGTH:
        raise Invalid(field, f"The name {quoted(name)} is too long. Keep it to {MAX_NAME_LENGTH} characters.")
    return name


def is_storable(name: str) -> bool:
    """Returns whether a name may be imported. Accepts every name that any release has accepted."""
    return 1 <= len(name) <= MAX_NAME_LENGTH and not _FORBIDDEN.search(name)


def name_key(name: str) -> str:
    """Returns the stored key that is unique among players. Loosening it would make stored names collide."""
    return unicodedata.normalize("NFKC", name).casefold()


def lookalike_key(name: str) -> str:
    """Returns a key that is equal for names that a reader could not tell apart."""
    plain = _HYPHEN.sub("-", _APOSTROPHE.sub("'", _INVISIBLE.sub("", name)))
    return " ".join(name_key(plain).split())


def find_name_index(typed: str, names: Sequence[str]) -> int | None:
    """Returns the index of the first name spelled like `typed`, or else of the first that looks like it."""
    for key in (name_key, lookalike_key):
        keys = [key(name) for name in names]
        if key(typed) in keys:
            return keys.index(key(typed))
    return None
