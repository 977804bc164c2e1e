"""Scores how the reader treats jokers, on synthetic photos made from held-out fonts and art."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from card_vision.classifier import CARDS
from card_vision.geometry import Array, index_sizes
from card_vision.image_decoder import decode_image
from card_vision.networks import Networks
from card_vision.photo.pipeline import read_image
from tools.training.data_generation import arrangements, surfaces
from tools.training.data_generation.assets import Assets
from tools.training.data_generation.canvas import CARD, LAYER, is_legible
from tools.training.data_generation.card_renderer import JOKER
from tools.training.data_generation.decks import Deck
from tools.training.data_generation.rng import Rng
from tools.training.data_generation.scene_renderer import Scene, SceneSetup, deal_cards, render_scene

LAYOUTS = {
    "first in a fan": "Jcccc",
    "in the middle of a fan": "ccJcc",
    "last in a fan": "ccccJ",
    "two in a fan": "cJJcc",
    "alone": "J",
    "in a spread": "cJc",
    "two on a table": "ccJcc cccc cJc ccc c",
    "a fan with none": "ccccc",
    "a table with none": "ccccc cccc ccc ccc c",
}
"""Each word is a group of cards, where J is a joker. A group of three is a row, and any other is a fan."""
_HARSHNESS = 0.8
_MARK_RADIUS = 2.0  # In index sizes.


def generate_scenes(layout: str, count: int, assets: Assets, seed: int) -> Iterator[Scene]:
    """Yields photos in which every card shows three quarters of a corner."""
    for number in range(count):
        rng = Rng(seed, number, *layout.encode())
        attempts = (_generate_scene(layout, number % 2 == 1, assets, rng) for _ in itertools.count())
        yield next(scene for scene in attempts if _count_cards(scene) == len(layout.replace(" ", "")))


def _generate_scene(layout: str, held: bool, assets: Assets, rng: Rng) -> Scene:
    deck, pack = Deck.generate(assets, rng), iter(deal_cards(52, rng))
    names = [[JOKER if letter == "J" else next(pack) for letter in word] for word in layout.split()]
    groups = [(arrangements.row if len(n) == 3 else arrangements.fan)(n, deck.layout, rng) for n in names]
    cards = arrangements.around_a_table(groups, rng) if len(groups) > 1 else groups[0]
    setup = SceneSetup(assets, deck, surfaces.random_surface(assets, rng), cards, held and len(cards) == 5)
    return render_scene(setup, (2000, 1500), rng.normal(0, 0.3), rng.uniform(0, 0.65), _HARSHNESS)


def _count_cards(scene: Scene) -> int:
    corners = np.vstack([scene.indices, scene.joker_corners])
    return len(set(corners[is_legible(corners), LAYER]))


def score(scenes: Iterable[Scene], models: Path) -> Counter[str]:
    """Counts the jokers that an unread mark shows, and the photos with a mark that no card accounts for."""
    networks, counts = Networks(models), Counter[str]()
    for scene in scenes:
        image, total = decode_image(scene.jpeg), _count_cards(scene)
        plain = read_image(image, None, (), networks)
        reading = read_image(image, total, (), networks, jokers=True)
        cards = {CARDS[int(number)] for number in scene.indices[:, CARD]}
        read = {seen.card for seen in reading.cards}
        jokers = [
            scene.joker_corners[scene.joker_corners[:, LAYER] == layer]
            for layer in set(scene.joker_corners[:, LAYER])
        ]
        counts["photos"] += 1
        counts["jokers"] += len(jokers)
        counts["shown as unread"] += _count_marked(jokers, np.reshape(reading.unread, (-1, 2)) * image.size)
        counts["the same, by default"] += _count_marked(
            jokers, np.reshape(plain.unread, (-1, 2)) * image.size
        )
        counts["false alarms"] += len(reading.unread) > len(jokers) + len(cards - read)
        counts["the same false alarms by default"] += len(plain.unread) > len(jokers) + len(cards - read)
        counts["a card too many"] += len(read) > len(cards)
        counts["sure given the count"] += reading.sure
    return counts


def _count_marked(jokers: list[Array], marks: Array) -> int:
    """Counts the jokers with a mark of their own, at a corner or at the center."""
    unused = list(map(tuple, marks))
    for corners in jokers:
        places = [*corners[:, :2], corners[:, :2].mean(axis=0)]
        distances = [min(math.dist(mark, place) for place in places) for mark in unused]
        if distances and min(distances) < _MARK_RADIUS * index_sizes(corners).mean():
            del unused[int(np.argmin(distances))]
    return len(marks) - len(unused)
