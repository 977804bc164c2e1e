"""English formatting helpers shared by all messages."""

from collections.abc import Iterable
from itertools import groupby

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def pluralize(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def format_times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")


def spell_ordinal(number: int) -> str:
    """Returns `first` through `tenth`."""
    return _ORDINALS[number - 1]


def join_words(items: Iterable[object], conjunction: str = "and") -> str:
    """Returns `Ana`, `Ana and Ben` or `Ana, Ben and Cy`."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def quoted(text: object) -> str:
    """Quotes user input for an error message, truncated to 30 characters."""
    shown = " ".join(map(str, text)) if isinstance(text, tuple | list) else str(text)
    return f"“{shown[:30]}…”" if len(shown) > 30 else f"“{shown}”"


def format_ranges(numbers: Iterable[int]) -> str:
    """Collapses consecutive numbers into ranges: `5–13, 49 or 50`."""
    parts: list[object] = []
    for _, group in groupby(enumerate(sorted(set(numbers))), key=lambda pair: pair[1] - pair[0]):
        run = [number for _, number in group]
        parts += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
    return join_words(parts, "or")


def capitalize_first(clause: str) -> str:
    return clause[:1].upper() + clause[1:]
