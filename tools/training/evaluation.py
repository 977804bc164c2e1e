"""Scores the reader on whole photos: labelled ones, or those drawn from fonts and art that it never saw."""

import itertools
import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from card_vision.classifier import CARDS
from card_vision.image_decoder import decode_image
from card_vision.networks import Networks
from card_vision.photo.pipeline import read_image
from tools.training.scenes import arrangements, surfaces
from tools.training.scenes.canvas import CARD, RANK_SHOWN, SUIT_SHOWN
from tools.training.scenes.chance import Chance
from tools.training.scenes.decks import Deck
from tools.training.scenes.faces import BACK
from tools.training.scenes.materials import Materials
from tools.training.scenes.staging import Scene, Setting, deal, photograph


@dataclass(frozen=True)
class Case:
    scene: Scene
    groups: list[list[str]]
    hands: list[int]
    """The sizes of those groups that are hands."""

    @property
    def cards(self) -> set[str]:
        return {card for group in self.groups for card in group}


_HARSHNESS = 0.8
_STRIP = 0.3
"""The least that a card of a slipped fan shows, as a share of what would show its index."""


def fan_case(
    number: int, materials: Materials, chance: Chance, slip: float = 0.0, showing: float = 1.0
) -> Case:
    """Five cards; every other fan is held in a hand."""
    deck, hand = Deck.invent(materials, chance), deal(5, chance)
    cards = arrangements.fan(hand, deck.layout, chance, slip, showing)
    setting = Setting(materials, deck, surfaces.table(materials, chance), cards, held=number % 2 == 1)
    size = chance.pick([(2000, 1500), (1500, 2000)])
    spin = chance.normal(0, 0.3) if chance.happens(0.7) else chance.uniform(0, math.tau)
    return Case(photograph(setting, size, spin, chance.uniform(0, 0.85), _HARSHNESS), [hand], [5])


def table_case(number: int, materials: Materials, chance: Chance, buried: int = 0) -> Case:
    """Two to four hands, one or two spreads, a discard on top of `buried` more, and the stock."""
    deck, pack = Deck.invent(materials, chance), iter(deal(52, chance))
    hands = [chance.between(2, 5) for _ in range(2 + number % 3)]
    spreads = [chance.between(3, 4) for _ in range(chance.between(1, 2))]
    groups = [[next(pack) for _ in range(size)] for size in [*hands, *spreads]]
    ways = [arrangements.fan, arrangements.row] * 2 + [arrangements.loose_row]
    laid = [chance.pick(ways)(group, deck.layout, chance) for group in groups]
    discards = arrangements.pile([next(pack) for _ in range(1 + buried)], deck.layout, chance, 0.02)
    stock = arrangements.heap([BACK] * 3, deck.layout, chance, 0.02)
    cards = arrangements.around_a_table([stock, discards, *laid], chance)
    setting = Setting(materials, deck, surfaces.table(materials, chance), cards)
    scene = photograph(setting, (2000, 1500), chance.normal(0, 0.1), chance.uniform(0, 0.65), _HARSHNESS)
    return Case(scene, [*groups, [discards[-1].card]], hands)


def fans(count: int, materials: Materials, seed: int) -> Iterator[Case]:
    return _cases(fan_case, count, materials, seed, legible=True)


def tables(count: int, materials: Materials, seed: int) -> Iterator[Case]:
    return _cases(table_case, count, materials, seed, legible=True)


def piled_tables(count: int, materials: Materials, seed: int) -> Iterator[Case]:
    """Tables where the edges of four earlier discards show under the top one."""
    return _cases(partial(table_case, buried=4), count, materials, seed, legible=True)


def slipped_fans(count: int, materials: Materials, seed: int) -> Iterator[Case]:
    """Fans in which some card shows no whole index. These test `sure`, more than the reading."""
    return _cases(partial(fan_case, slip=0.3, showing=_STRIP), count, materials, seed, legible=False)


def slivered_fans(count: int, materials: Materials, seed: int) -> Iterator[Case]:
    """Slipped fans in which a card may show no more than a line."""
    draw = partial(fan_case, slip=0.3, showing=arrangements.SLIVER)
    return _cases(draw, count, materials, seed, legible=False)


def _cases(
    draw: Callable[[int, Materials, Chance], Case], count: int, materials: Materials, seed: int, legible: bool
) -> Iterator[Case]:
    for number in range(count):
        chance = Chance(seed, number)
        attempts = (draw(number, materials, chance) for _ in itertools.count())
        yield next(case for case in attempts if _legible(case) == legible)


def _legible(case: Case) -> bool:
    """Whether every card, and no buried one, shows three quarters of the rank and the suit of some index."""
    indices = case.scene.indices
    shown = indices[np.minimum(indices[:, RANK_SHOWN], indices[:, SUIT_SHOWN]) > 0.75]
    return {CARDS[int(number)] for number in shown[:, CARD]} == case.cards


def score(cases: Iterable[Case], models: Path) -> Counter[str]:
    networks, tally = Networks(models), Counter[str]()
    for case in cases:
        image, groups = decode_image(case.scene.jpeg), set(map(frozenset, case.groups))
        reading = read_image(image, None, (), networks)
        told = read_image(image, None, case.hands, networks) if len(groups) > 1 else reading
        exact = {seen.card for seen in reading.cards} == case.cards
        tally["photos"] += 1
        tally["exact cards"] += exact
        tally["exact count"] += len(reading.cards) + len(reading.unread) == len(case.cards)
        tally["exact groups"] += {frozenset(group.cards) for group in reading.groups} == groups
        tally["exact groups given the hands"] += {frozenset(group.cards) for group in told.groups} == groups
        tally["sure"] += reading.sure
        tally["sure but wrong"] += reading.sure and not exact
    return tally


def score_labelled(labels: Path, folder: Path, models: Path) -> dict[str, Counter[str]]:
    """`labels` has a line of JSON for each photo, with its `set`, its `file` in `folder`, and its `cards`."""
    networks, tallies = Networks(models), dict[str, Counter[str]]()
    for row in map(json.loads, labels.read_text(encoding="utf-8").splitlines()):
        tally = tallies.setdefault(row["set"], Counter())
        if not (folder / row["file"]).exists():
            tally["not in the folder"] += 1
            continue
        reading = read_image(decode_image(folder / row["file"]), None, (), networks)
        exact = {seen.card for seen in reading.cards} == set(row["cards"])
        tally["photos"] += 1
        tally["exact cards"] += exact
        tally["sure"] += reading.sure
        tally["sure but wrong"] += reading.sure and not exact
    return tallies
