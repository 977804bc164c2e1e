"""The color and initial that mark a player on every screen."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from referee.rules.model.base_types import Player

COLOR_COUNT = 10
"""The colors themselves are in app.css."""


class Badge(Struct, frozen=True):
    name: str
    initial: str
    color: int


def assign_badges(players: Sequence[Player], join_order: Mapping[str, int]) -> list[Badge]:
    """Returns a badge for each of the players who appear together.

    A color follows from the order in which the household's players were added, or from the seat for a bot
    or a guest. If two players would share one, the newer player borrows a free color.
    """
    numbers = [join_order.get(player.id, seat) for seat, player in enumerate(players)]
    colors = [number % COLOR_COUNT for number in numbers]
    free = [color for color in range(COLOR_COUNT) if color not in colors]
    taken: set[int] = set()
    for seat in sorted(range(len(players)), key=numbers.__getitem__):
        if colors[seat] in taken and free:
            colors[seat] = free.pop(0)
        taken.add(colors[seat])
    names = [player.name for player in players]
    return [Badge(*fields) for fields in zip(names, _initials(names), colors, strict=True)]


def _initials(names: Sequence[str]) -> list[str]:
    """Returns first letters. Names that share one get a second: Ray and Ruth are Ra and Ru."""
    letters = ["".join(filter(str.isalnum, name)) or name for name in names]
    counts = Counter(each[0].upper() for each in letters)
    initials: list[str] = []
    for name, each in zip(names, letters, strict=True):
        first, last_word = each[0].upper(), name.split()[1:][-1:]
        seconds = [*(word[0] for word in last_word if word[0].isalnum()), *each[1:]]
        longer = (first + second for second in seconds if first + second not in initials)
        initials.append(first if counts[first] == 1 else next(longer, first))
    return initials
