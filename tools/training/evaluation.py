"""Scores the reader on labeled photos, or on synthetic photos made from held-out fonts and art."""

import itertools
import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cv2

from card_vision.classifier import CARDS
from card_vision.image_decoder import decode_image
from card_vision.networks import Networks
from card_vision.photo.pipeline import read_image
from tools.training.data_generation import arrangements, surfaces
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.canvas import CARD, is_legible
from tools.training.data_generation.card_renderer import BACK
from tools.training.data_generation.decks import Deck
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import Scene, SceneSetup, deal_cards, render_scene


@dataclass(frozen=True)
class EvaluationCase:
    """A synthetic photo and its ground truth."""

    scene: Scene
    groups: list[list[str]]
    hands: list[int]
    """The sizes of the groups that are players' hands."""

    @property
    def cards(self) -> set[str]:
        return {card for group in self.groups for card in group}


_HARSHNESS = 0.8
_MIN_STRIP_FRACTION = 0.3
"""The least that a card in a slipped fan shows, as a fraction of the strip that would uncover its index."""


def generate_fan_case(
    number: int, assets: Assets, rng: Rng, slip: float = 0.0, min_visible: float = 1.0, covered: bool = False
) -> EvaluationCase:
    """Returns a five-card fan. Odd-numbered fans are held in a hand."""
    deck, hand = Deck.generate(assets, rng), deal_cards(5, rng)
    cards = arrangements.fan(hand, deck.layout, rng, slip, min_visible)
    surface = surfaces.random_surface(assets, rng)
    setup = SceneSetup(assets, deck, surface, cards, held=number % 2 == 1, covered=covered)
    size = rng.pick([(2000, 1500), (1500, 2000)])
    spin = rng.normal(0, 0.3) if rng.chance(0.7) else rng.uniform(0, math.tau)
    return EvaluationCase(render_scene(setup, size, spin, rng.uniform(0, 0.85), _HARSHNESS), [hand], [5])


def generate_table_case(number: int, assets: Assets, rng: Rng, buried: int = 0) -> EvaluationCase:
    """Returns two to four hands, one or two spreads, a discard on top of `buried` more, and the stock."""
    deck, pack = Deck.generate(assets, rng), iter(deal_cards(52, rng))
    hands = [rng.randint(2, 5) for _ in range(2 + number % 3)]
    spreads = [rng.randint(3, 4) for _ in range(rng.randint(1, 2))]
    groups = [[next(pack) for _ in range(size)] for size in [*hands, *spreads]]
    arrangers = [arrangements.fan, arrangements.row] * 2 + [arrangements.loose_row]
    placed_groups = [rng.pick(arrangers)(group, deck.layout, rng) for group in groups]
    discards = arrangements.pile([next(pack) for _ in range(1 + buried)], deck.layout, rng, 0.02)
    stock = arrangements.heap([BACK] * 3, deck.layout, rng, 0.02)
    cards = arrangements.around_a_table([stock, discards, *placed_groups], rng)
    setup = SceneSetup(assets, deck, surfaces.random_surface(assets, rng), cards)
    scene = render_scene(setup, (2000, 1500), rng.normal(0, 0.1), rng.uniform(0, 0.65), _HARSHNESS)
    return EvaluationCase(scene, [*groups, [discards[-1].card]], hands)


def generate_mirrored_case(number: int, assets: Assets, rng: Rng) -> EvaluationCase:
    """Returns a fan as a selfie camera shows it. Only the image is mirrored, and not its labels."""
    case = generate_fan_case(number, assets, rng)
    jpeg = cv2.imencode(".jpg", case.scene.image()[:, ::-1, ::-1])[1].tobytes()
    return replace(case, scene=replace(case.scene, jpeg=jpeg))


def generate_low_angle_case(number: int, assets: Assets, rng: Rng) -> EvaluationCase:
    """Returns three to six cards that lie apart, seen from 18° to 35° above the table."""
    deck, names = Deck.generate(assets, rng), deal_cards(3 + number % 4, rng)
    singles = [arrangements.heap([name], deck.layout, rng, 0) for name in names]
    cards = arrangements.around_a_table(singles, rng, (0.1, 0.8))
    setup = SceneSetup(assets, deck, surfaces.random_surface(assets, rng), cards)
    tilt = math.radians(rng.uniform(55, 72))
    scene = render_scene(setup, (1280, 960), rng.uniform(0, math.tau), tilt, _HARSHNESS)
    return EvaluationCase(scene, [[name] for name in names], [])


@dataclass(frozen=True)
class PhotoSet:
    """One row of the model card's table."""

    description: str
    generate_case: Callable[[int, Assets, Rng], EvaluationCase]
    default_count: int
    is_legible: bool = True
    """Whether every card shows an index. A set in which some card does not mainly tests the `sure` flag."""

    def generate(self, count: int, assets: Assets, seed: int) -> Iterator[EvaluationCase]:
        """Yields `count` cases by rejection sampling, each from its own seed."""
        for number in range(count):
            rng = Rng(seed, number)
            attempts = (self.generate_case(number, assets, rng) for _ in itertools.count())
            yield next(case for case in attempts if _is_legible(case) == self.is_legible)


_slipped_case = partial(generate_fan_case, slip=0.3, min_visible=_MIN_STRIP_FRACTION)
_sliver_case = partial(generate_fan_case, slip=0.3, min_visible=arrangements.MIN_SLIP_FRACTION)
PHOTO_SETS = {
    "fans": PhotoSet("fans", generate_fan_case, 150),
    "mirrored": PhotoSet("mirrored fans", generate_mirrored_case, 40),
    "tables": PhotoSet("tables", generate_table_case, 25),
    "piled": PhotoSet("tables with a pile", partial(generate_table_case, buried=4), 10),
    "low": PhotoSet("cards that lie apart, from a low angle", generate_low_angle_case, 60),
    "covered": PhotoSet(
        "fans with a finger on an index", partial(generate_fan_case, covered=True), 60, False
    ),
    "slipped": PhotoSet("slipped fans", _slipped_case, 30, False),
    "slivered": PhotoSet("slipped fans, down to a sliver", _sliver_case, 30, False),
}


def _is_legible(case: EvaluationCase) -> bool:
    """Returns whether every card, and no buried one, shows a legible index."""
    indices = case.scene.indices
    return {CARDS[int(number)] for number in indices[is_legible(indices), CARD]} == case.cards


def score(cases: Iterable[EvaluationCase], models: Path) -> Counter[str]:
    """Reads each case's photo and counts how often the reader got it right."""
    networks, counts = Networks(models), Counter[str]()
    for case in cases:
        image, groups = decode_image(case.scene.jpeg), set(map(frozenset, case.groups))
        reading = read_image(image, None, (), networks)
        with_hands = read_image(image, None, case.hands, networks) if len(groups) > 1 else reading
        exact = {found.card for found in reading.cards} == case.cards
        counts["photos"] += 1
        counts["exact cards"] += exact
        counts["exact count"] += len(reading.cards) + len(reading.unread) == len(case.cards)
        counts["exact groups"] += {frozenset(group.cards) for group in reading.groups} == groups
        counts["exact groups given the hands"] += {
            frozenset(group.cards) for group in with_hands.groups
        } == groups
        counts["sure"] += reading.sure
        counts["sure but wrong"] += reading.sure and not exact
    return counts


def score_labeled(labels: Path, folder: Path, models: Path) -> dict[str, Counter[str]]:
    """Scores the photos in `folder`, by set. `labels` is JSON Lines with `file`, `cards` and any `set`."""
    networks, counts_by_set = Networks(models), dict[str, Counter[str]]()
    for row in map(json.loads, labels.read_text(encoding="utf-8").splitlines()):
        counts = counts_by_set.setdefault(row.get("set", "all"), Counter())
        if not (folder / row["file"]).exists():
            counts["not in the folder"] += 1
            continue
        reading = read_image(decode_image(folder / row["file"]), None, (), networks)
        exact = {found.card for found in reading.cards} == set(row["cards"])
        counts["photos"] += 1
        counts["exact cards"] += exact
        counts["sure"] += reading.sure
        counts["sure but wrong"] += reading.sure and not exact
    return counts_by_set
