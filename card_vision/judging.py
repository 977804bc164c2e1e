"""From sightings to cards: which are real, which belong to one card, and what is left in doubt."""

import math
from dataclasses import dataclass
from enum import Enum
from itertools import combinations

import numpy as np

from card_vision.indices import CARDS, Array
from card_vision.sightings import Sighting

_SUSPECTED, _BELIEVED, _FIRM = 0.25, 0.5, 0.8
"""The belief at which a sighting is a doubt if legible, a card or else a doubt, and a sure card."""
_HOT = 0.7
"""Nearly every whole index has this much heat, and nearly no false alarm."""
_GUESSED, _LEGIBLE, _CLEAR = 0.45, 0.85, 0.8
"""The clarity at which a whole index names a card, a half-hidden one does, and the name is sure."""
_RIVAL, _PLAUSIBLE = 0.15, 0.02
"""The odds against its own best reading at which an index, whole or not, may be another card's corner."""
_PRESENT, _PLAIN = 0.85, 0.97
"""The classifier's belief at which a thing is an index though it names no card, and is beyond question."""
_WHOLLY_THERE = 0.9
_ECHO = 0.75
"""The finder often marks an index a second time, askew, within so many units."""
_SMALL_PRINT = 1.5
"""How much further apart, in units, two corners lie on a deck with tiny indices."""
_SIZE_RANGE = 2.4
_FLAWLESS = 1.9
"""The strength, out of about 2, at which an index counts whatever its size."""
TABLE = 12
"""So many cards are a table, which has many more corners to raise a false alarm than one hand has."""
_HALVES = {"Q": "10", "3": "8", "5": "6"}
"""With its left half covered, each of the second ranks passes for the first."""


class Doubt(Enum):
    """Why a reading is unsure, and what to do about it."""

    NO_CARDS = "No cards found. Show the corner of each card, face up, in good light."
    HIDDEN = "One corner is hidden. Spread the cards a little."
    UNREAD = "A card may be missing. Show the corner of every card, and avoid glare."
    UNCLEAR = "A card is hard to read. Check it, or take the photo again closer and in better light."


@dataclass(eq=False)
class JudgedCard:
    sightings: list[Sighting]
    """The best first."""
    is_twinned: bool = False
    """Whether it has more indices than this deck's cards do, so that one may be another card's."""

    @property
    def number(self) -> int:
        return self.sightings[0].card

    @property
    def whole(self) -> list[Sighting]:
        return [seen for seen in self.sightings if seen.is_whole]

    @property
    def chances(self) -> Array:
        """Two corners share a deck's lettering and so its pitfalls: they count as less than two witnesses."""
        witnesses = [seen for seen in self.sightings if _speaks(seen)] or self.sightings
        logs = np.log([seen.chances + 1e-6 for seen in witnesses])
        joint = np.exp(logs.sum(axis=0) / math.sqrt(len(logs)))
        return np.asarray(joint / joint.sum())

    @property
    def confidence(self) -> float:
        return float(self.chances[self.number] * max(seen.presence for seen in self.sightings))

    @property
    def doubtful(self) -> bool:
        firm = [seen for seen in self.sightings if _is_firm(seen)]
        clear = [seen for seen in firm if seen.clarity > _CLEAR]
        # Clear indices of one name that no single card could bear: one of them is misread.
        twice = len(clear) > 1 and not all(any(on_one_card(one, other) for other in clear) for one in clear)
        disputed = any(seen.card != self.number for seen in clear)
        return self.is_twinned or twice or disputed or not firm or self.confidence < _CLEAR

    def has_room_for(self, seen: Sighting) -> bool:
        return all(
            on_one_card(other, seen)
            for other in self.sightings
            if _speaks(other) or other is self.sightings[0]
        )

    def lacks(self, seen: Sighting) -> bool:
        """Whether it lies at the card's other end, where no index has been read."""
        return bool(self.whole) and all(
            other.is_opposed_to(seen) and on_one_card(other, seen) for other in self.whole
        )


@dataclass(frozen=True)
class Verdict:
    cards: list[JudgedCard]
    doubts: set[Doubt]
    nameless: list[Sighting]
    """Indices, one for each card, that are plainly there but name no card."""


def judge(sightings: list[Sighting]) -> Verdict:
    cards: dict[int, JudgedCard] = {}
    doubts = set()
    nameless: list[Sighting] = []
    for seen in _candidates(sightings):
        if owner := _owner(seen, list(cards.values())):
            owner.sightings.append(seen)
        elif _is_echo(seen, list(cards.values())):
            continue
        elif _is_far_corner(seen, list(cards.values())):
            if _names_a_card(seen):
                doubts.add(Doubt.HIDDEN)
        elif _names_a_card(seen) and _is_doubly_weak(seen):
            doubts.add(Doubt.UNREAD)
        elif _names_a_card(seen):
            cards.setdefault(seen.card, JudgedCard([])).sightings.append(seen)
        elif _is_worrying(seen, len(cards)):
            doubts.add(Doubt.UNREAD if seen.is_whole else Doubt.HIDDEN)
            if _belief(seen) > _FIRM and not any(on_one_card(seen, other) for other in nameless):
                nameless.append(seen)
    return _taken_together(list(cards.values()), doubts, nameless)


def _taken_together(named: list[JudgedCard], doubts: set[Doubt], nameless: list[Sighting]) -> Verdict:
    cards = [card for card in named if not any(_is_half_of(card, other) for other in named)]
    if len(cards) < len(named):
        doubts.add(Doubt.HIDDEN)
    for card in _twinned(cards):
        card.is_twinned = True
    if any(card.doubtful for card in cards):
        doubts.add(Doubt.UNCLEAR)
    return Verdict(cards, doubts, nameless) if cards else Verdict([], {Doubt.NO_CARDS}, [])


def on_one_card(one: Sighting, other: Sighting) -> bool:
    """Whether two indices lie as two corners of one card would, allowing for a steep view."""
    down, other_down = one.pose[2:] / one.unit, other.pose[2:] / other.unit
    between = (other.centre - one.centre) / ((one.unit + other.unit) / 2)
    if down @ other_down < -0.75:
        is_same = one.card == other.card and min(one.clarity, other.clarity) > _PLAIN
        reach = _SMALL_PRINT if is_same else 1
        return bool(1.5 < between @ down < 14 * reach and np.hypot(*between) < 20 * reach)
    side_by_side = down @ other_down > 0.95 and abs(between @ down) < 0.7 * np.hypot(*between)
    return bool(side_by_side and 2 < np.hypot(*between) < 14)


def _twinned(cards: list[JudgedCard]) -> list[JudgedCard]:
    """Two like indices side by side are one card in a deck with four corners, and two cards in any other."""
    abreast = [card for card in cards if any(_abreast(*pair) for pair in combinations(card.whole, 2))]
    crosswise = [card for card in cards if len(card.whole) == 2 and _crosswise(*card.whole)]
    return abreast if len(crosswise) >= len(abreast) else []


def _abreast(one: Sighting, other: Sighting) -> bool:
    return _is_firm(one) and _is_firm(other) and not one.is_opposed_to(other) and on_one_card(one, other)


def _crosswise(one: Sighting, other: Sighting) -> bool:
    (x, y), (dx, dy) = other.centre - one.centre, one.pose[2:]
    return one.is_opposed_to(other) and bool(abs(x * dy - y * dx) > 2 * one.unit**2)


def _speaks(seen: Sighting) -> bool:
    return seen.is_whole and seen.clarity > 0.5


def _is_firm(seen: Sighting) -> bool:
    plain = min(seen.presence, seen.clarity) > _PLAIN and _belief(seen) > _BELIEVED
    return _speaks(seen) and (plain or _belief(seen) > _FIRM)


def _is_echo(seen: Sighting, cards: list[JudgedCard]) -> bool:
    """Half-hidden indices are let off less: a card that has slipped lies just as close."""
    others = (other for card in cards for other in card.sightings)
    near = [other for other in others if math.dist(seen.centre, other.centre) < _ECHO * other.unit]
    if seen.is_whole and (seen.clarity < _GUESSED or any(other.card == seen.card for other in near)):
        return bool(near)
    legible = seen.is_whole and seen.clarity > _CLEAR and _belief(seen) > _BELIEVED
    return bool(near) and seen.presence < _PRESENT and not legible


def _is_far_corner(seen: Sighting, cards: list[JudgedCard]) -> bool:
    """At the far end of a fan, scraps of the cards that were read show, and may pass for other cards."""
    if seen.whole > _PLAIN and seen.clarity > _PLAIN:
        return False
    lacking = [card for card in cards if card.lacks(seen)]
    if not seen.is_whole:
        return bool(lacking) and not _names_a_card(seen)
    return len(lacking) > 1 and any(CARDS[card.number][-1] == CARDS[seen.card][-1] for card in lacking)


def _is_half_of(card: JudgedCard, other: JudgedCard) -> bool:
    """Whether all that is known of a card could be the other's far corner, half covered."""
    rank, suit = CARDS[card.number][:-1], CARDS[card.number][-1]
    return _HALVES.get(rank, "") + suit == CARDS[other.number] and all(map(other.lacks, card.sightings))


def _names_a_card(seen: Sighting) -> bool:
    if seen.is_whole and seen.clarity > _PLAIN and min(seen.heat, seen.on_face) > _HOT:
        return seen.presence > _SUSPECTED
    return _belief(seen) > _BELIEVED and seen.clarity > (_GUESSED if seen.is_whole else _LEGIBLE)


def _is_doubly_weak(seen: Sighting) -> bool:
    """Neither plainly a whole index nor clearly named: more often a scrap of another card than a card."""
    return seen.clarity < _CLEAR and seen.presence * seen.whole < _WHOLLY_THERE


def _is_worrying(seen: Sighting, read: int) -> bool:
    """Whether something that names no card may be one all the same."""
    if read >= TABLE and not seen.is_whole and seen.heat < _HOT:
        return False
    if seen.is_whole and seen.clarity > _LEGIBLE:
        return seen.presence > _SUSPECTED
    return _belief(seen) > _BELIEVED and seen.presence > _PRESENT and seen.on_face > 0.5


def _belief(seen: Sighting) -> float:
    """Both nets must believe. Lying off any card leaves a plain index in doubt, but does not hide it."""
    return seen.presence * math.sqrt(min(1.0, seen.heat / _HOT)) * min(1.0, 0.4 + seen.on_face)


def _strength(seen: Sighting) -> float:
    return _belief(seen) * seen.clarity * (1 + seen.whole) + 0.01 * seen.heat


def _candidates(sightings: list[Sighting]) -> list[Sighting]:
    """The strongest first, without those that overlap a stronger one or are the wrong size for the photo."""
    kept: list[Sighting] = []
    for seen in sorted(sightings, key=_strength, reverse=True):
        suspected = _belief(seen) > _SUSPECTED or min(seen.heat, seen.on_face) > _HOT
        if suspected and not any(_overlap(seen, other) for other in kept):
            kept.append(seen)
    if not kept:
        return []
    usual = np.median([seen.unit for seen in kept if _strength(seen) >= 0.8 * _strength(kept[0])])
    return [
        seen
        for seen in kept
        if 1 / _SIZE_RANGE < seen.unit / usual < _SIZE_RANGE or _strength(seen) > _FLAWLESS
    ]


def _overlap(one: Sighting, other: Sighting) -> bool:
    """No two indices share a rank. Two of one size may stand close, as in a fan; two of two sizes may not."""
    small, large = sorted((one.unit, other.unit))
    if np.hypot(*one.rank_centre - other.rank_centre) < 0.25 * large:
        return True
    return bool(np.hypot(*one.centre - other.centre) < large * (0.35 if large < 1.3 * small else 0.8))


def _owner(seen: Sighting, cards: list[JudgedCard]) -> JudgedCard | None:
    """The card already read that this is most likely another corner of."""
    # A whole index speaks for itself. A half-hidden one need only not contradict the card.
    least = seen.clarity * (_RIVAL if _speaks(seen) else _PLAUSIBLE)
    owners = [card for card in cards if seen.chances[card.number] > least and card.has_room_for(seen)]
    return max(owners, key=lambda card: float(seen.chances[card.number]), default=None)
