"""Scores the reader on whole photos, drawn from fonts and art that training never saw."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from card_vision.decoding import decode
from card_vision.indices import CARDS
from card_vision.networks import Networks
from card_vision.reader import read_picture
from card_vision.training.scenes import arrangements, patterns
from card_vision.training.scenes.canvas import CARD, RANK_SHOWN, SUIT_SHOWN
from card_vision.training.scenes.chance import Chance
from card_vision.training.scenes.decks import Deck
from card_vision.training.scenes.faces import BACK
from card_vision.training.scenes.materials import Materials
from card_vision.training.scenes.staging import Scene, Setting, deal, photograph

Case = tuple[Scene, list[list[str]]]
"""A photo, and its true groups."""

_HARSHNESS = 0.8


def fan_case(number: int, materials: Materials, chance: Chance, slip: float = 0.0) -> Case:
    """Five cards; every other fan is held in a hand."""
    deck, hand = Deck.invent(materials, chance), deal(5, chance)
    cards = arrangements.fan(hand, deck.layout, chance, slip)
    setting = Setting(materials, deck, patterns.table(materials, chance), cards, held=number % 2 == 1)
    size = chance.pick([(2000, 1500), (1500, 2000)])
    spin = chance.normal(0, 0.3) if chance.happens(0.7) else chance.uniform(0, math.tau)
    return photograph(setting, size, spin, chance.uniform(0, 0.85), _HARSHNESS), [hand]


def table_case(number: int, materials: Materials, chance: Chance) -> Case:
    """Two to four hands, one or two spreads, a discard and the stock."""
    deck, pack = Deck.invent(materials, chance), iter(deal(52, chance))
    sizes = [chance.between(2, 5) for _ in range(2 + number % 3)]
    sizes += [chance.between(3, 4) for _ in range(chance.between(1, 2))]
    groups = [[next(pack) for _ in range(size)] for size in [1, *sizes]]
    piles = [
        chance.pick((arrangements.fan, arrangements.row))(group, deck.layout, chance) for group in groups
    ]
    stock = arrangements.heap([BACK] * 3, deck.layout, chance, 0.02)
    cards = arrangements.around_a_table([stock, *piles], chance)
    setting = Setting(materials, deck, patterns.table(materials, chance), cards)
    return photograph(
        setting, (2000, 1500), chance.normal(0, 0.1), chance.uniform(0, 0.65), _HARSHNESS
    ), groups


def fans(count: int, materials: Materials, seed: int) -> Iterator[Case]:
    return _cases(fan_case, count, materials, seed, legible=True)


def tables(count: int, materials: Materials, seed: int) -> Iterator[Case]:
    return _cases(table_case, count, materials, seed, legible=True)


def slipped_fans(count: int, materials: Materials, seed: int) -> Iterator[Case]:
    """Fans in which some card shows no whole index. These test `sure`, more than the reading."""
    return _cases(partial(fan_case, slip=0.3), count, materials, seed, legible=False)


def _cases(
    draw: Callable[[int, Materials, Chance], Case], count: int, materials: Materials, seed: int, legible: bool
) -> Iterator[Case]:
    for number in range(count):
        chance = Chance(seed, number)
        attempts = (draw(number, materials, chance) for _ in itertools.count())
        yield next(case for case in attempts if _legible(case) == legible)


def _legible(case: Case) -> bool:
    """Whether every card shows three quarters of both the rank and the suit of some index."""
    scene, groups = case
    shown = scene.indices[np.minimum(scene.indices[:, RANK_SHOWN], scene.indices[:, SUIT_SHOWN]) > 0.75]
    return {CARDS[int(number)] for number in shown[:, CARD]} == {card for group in groups for card in group}


def score(photos: Iterable[Case], models: Path) -> Counter[str]:
    networks, tally = Networks(models), Counter[str]()
    for scene, groups in photos:
        reading = read_picture(decode(scene.jpeg), None, networks)
        exact = {seen.card for seen in reading.cards} == {card for group in groups for card in group}
        tally["photos"] += 1
        tally["exact cards"] += exact
        tally["exact groups"] += {frozenset(group.cards) for group in reading.groups} == set(
            map(frozenset, groups)
        )
        tally["sure"] += reading.sure
        tally["sure but wrong"] += reading.sure and not exact
    return tally
