"""Which cards lie together, by the table's own spacing and the sizes of the hands.

The cards are joined by their shortest links into one tree. Each link leans towards being kept or being
cut, and the sizes of the hands may overrule a link that leans only a little.
"""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from card_vision.indices import Array
from card_vision.judging import JudgedCard

_GAP = 0.2
"""Cards nearer than this share of a card's diagonal lie together."""
_LOOSE_GAP, _LOOSE_SHARE = 0.55, 0.65
"""Cards laid singly may lie this far apart, if that is within this share of the way to any other card."""
_FIT = 0.9
"""How much leaning is outweighed by one more group of a hand's size."""
_TOUCHING, _IN_STEP = -1.5, -10.0
"""The leaning of a link between touching cards: if they lie anyhow, and if they lie as in a fan or a row."""
_MOST_OVERRULED, _MOST_OPEN = 3, 12


@dataclass(frozen=True)
class _Link:
    one: int
    other: int
    apart: float
    """Above zero, the link leans towards being cut."""


def group(
    cards: list[JudgedCard], gaps: Array, diagonal: float, hands: Sequence[int]
) -> list[list[JudgedCard]]:
    """Each group's cards in the order they lie. `gaps` is in diagonals, and `diagonal` in pixels."""
    strides = np.array([[_stride(one, other, diagonal) for other in cards] for one in cards])
    links = [
        _Link(one, other, _apart(gaps, one, other) if gaps[one, other] else _touching(strides[one, other]))
        for one, other in _shortest_tree(gaps + 1e-3 * strides)
    ]
    kept = {link for link in links if link.apart <= 0}
    open_links = sorted(
        (link for link in links if abs(link.apart) < 2 * _FIT), key=lambda link: abs(link.apart)
    )

    def merit(overruled: tuple[_Link, ...]) -> float:
        sizes = Counter(map(len, _parts(len(cards), kept.symmetric_difference(overruled))))
        return _FIT * (sizes & Counter(hands)).total() - sum(abs(link.apart) for link in overruled)

    counts = range(1 + _MOST_OVERRULED * bool(hands))
    best = max(
        (some for n in counts for some in itertools.combinations(open_links[:_MOST_OPEN], n)), key=merit
    )
    return [
        _in_order([cards[at] for at in part]) for part in _parts(len(cards), kept.symmetric_difference(best))
    ]


def _stride(one: JudgedCard, other: JudgedCard, diagonal: float) -> float:
    """How unlike neighbours in a fan two cards lie: their indices' distance in diagonals, and their turn."""
    return min(
        math.dist(a.centre, b.centre) / diagonal + 1 - float(a.pose[2:] @ b.pose[2:]) / (a.unit * b.unit)
        for a in one.sightings
        for b in other.sightings
    )


def _touching(stride: float) -> float:
    return _TOUCHING if stride > 0.8 else _IN_STEP


def _apart(gaps: Array, one: int, other: int) -> float:
    gap, limit = float(gaps[one, other]), _GAP
    single = np.count_nonzero(gaps == 0, axis=1) == 1
    if single[one] and single[other]:
        # The run of single cards that lie about this far apart, and how far it is from everything else.
        run = np.isin(np.arange(len(gaps)), (one, other))
        for _ in gaps:
            run |= single & (gaps[run].min(axis=0) < gap / _LOOSE_SHARE)
        room = gaps[run][:, ~run].min(initial=math.inf)
        limit = float(np.clip(_LOOSE_SHARE * room, _GAP, _LOOSE_GAP))
    return math.log(gap / limit)


def _shortest_tree(lengths: Array) -> list[tuple[int, int]]:
    joined, links = np.arange(len(lengths)) == 0, []
    while not joined.all():
        one, other = divmod(int(np.where(joined[:, None] & ~joined, lengths, np.inf).argmin()), len(lengths))
        joined[other] = True
        links.append((one, other))
    return links


def _parts(count: int, links: set[_Link]) -> list[list[int]]:
    parts = {at: [at] for at in range(count)}
    for link in links:
        merged = sorted(parts[link.one] + parts[link.other])
        parts |= dict.fromkeys(merged, merged)
    return [part for at, part in parts.items() if part[0] == at]


def _in_order(cards: list[JudgedCard]) -> list[JudgedCard]:
    """Left to right, or top to bottom for a column, by the index of each that lies among the others'."""
    corners = [[seen.centre for seen in card.whole or card.sightings] for card in cards]
    middle: Array = np.median(np.concatenate(corners), axis=0)
    places = np.array([min(centres, key=lambda at: math.dist(at, middle)) for centres in corners])
    across, down = np.ptp(places, axis=0)
    return [cards[at] for at in np.argsort(places[:, int(down > 1.5 * across)])]
