"""Takes apart the decks that Debian's card games ship: pictures, pips and lettering."""

import io
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from card_vision.classifier import RANKS, SUITS
from card_vision.geometry import Array
from tools.training.scenes.ink import resized, trimmed

_CARD_WIDTH = 300
_KDE_RANKS = (*map(str, range(1, 11)), "jack", "queen", "king")
_KDE_SUITS = ("club", "diamond", "heart", "spade")


@dataclass(frozen=True)
class Art:
    ranks: dict[str, Array]
    pips: dict[str, Array]
    courts: dict[str, Array]
    """By card, cut out from between the indices."""
    jokers: list[Array]
    back: Array


@cache
def load_art(path: Path, english_courts: bool) -> Art:
    cards = _kde_cards(path) if "carddecks" in path.parts else _gnome_cards(path)
    ranks = {rank: _rank_of(cards[rank + "S"]) for rank in (RANKS if english_courts else RANKS[1:10])}
    return Art(
        ranks={rank: mask for rank, mask in ranks.items() if mask is not None},
        pips={suit: _middle_pip(cards["3" + suit]) for suit in SUITS},
        courts={rank + suit: _between_indices(cards[rank + suit]) for rank in "JQK" for suit in SUITS},
        jokers=[_inside_edge(card) for name, card in cards.items() if name.startswith("joker")],
        back=_inside_edge(cards["back"]),
    )


def _render(path: Path, *options: str) -> Array:
    command = ["rsvg-convert", "--background-color=white", *options, str(path)]
    png = subprocess.run(command, capture_output=True, check=True).stdout
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def _gnome_cards(path: Path) -> dict[str, Array]:
    sheet = _render(path, f"--width={13 * _CARD_WIDTH}")
    names = [[rank + suit for rank in RANKS] for suit in SUITS] + [["joker1", "joker2", "back"]]
    return {
        name: card
        for row, strip in zip(names, np.array_split(sheet, 5), strict=True)
        for name, card in zip(row, np.array_split(strip, 13, axis=1), strict=False)
    }


def _kde_cards(path: Path) -> dict[str, Array]:
    elements = {"back": "back"} | {
        rank + suit: f"{kde_rank}_{kde_suit}"
        for rank, kde_rank in zip(RANKS, _KDE_RANKS, strict=True)
        for suit, kde_suit in zip(SUITS, _KDE_SUITS, strict=True)
        if suit == "S" or rank in "3JQK"
    }
    return {name: _render(path, f"--width={_CARD_WIDTH}", f"--export-id={e}") for name, e in elements.items()}


def _ink(picture: Array) -> Array:
    darkness = 255 - picture.min(axis=2).astype(np.float32)
    paper, ink = np.percentile(darkness, (20, 97))
    return np.asarray(np.clip((darkness - paper) / (ink - paper + 1) * 255, 0, 255).astype(np.uint8))


def _blots(mask: Array, labels: Array, wanted: Array) -> Array:
    return trimmed(mask & cv2.dilate(np.isin(labels, wanted) * np.uint8(255), np.ones((3, 3), np.uint8)))


def _rank_of(card: Array) -> Array | None:
    """The highest blots of ink in the corner, unless they run into the frame or the picture."""
    corner = _ink(card[: card.shape[0] // 4, : card.shape[1] * 3 // 10])
    _, labels, stats, centres = cv2.connectedComponentsWithStats((corner > 128).astype(np.uint8))
    left, top, width, height, _ = stats.T
    free = (left + width < corner.shape[1]) & (top + height < corner.shape[0])
    wanted = free & (height > 25) & (top < 0.35 * corner.shape[0]) & (centres[:, 0] < 0.19 * card.shape[1])
    return _blots(corner, labels, np.flatnonzero(wanted)) if wanted.any() else None


def _middle_pip(three: Array) -> Array:
    height, width = three.shape[:2]
    middle = _ink(three[height * 36 // 100 : height * 64 // 100, width // 4 : width * 3 // 4])
    _, labels, stats, _ = cv2.connectedComponentsWithStats((middle > 128).astype(np.uint8))
    return _blots(middle, labels, 1 + stats[1:, cv2.CC_STAT_AREA].argmax(axis=0))


def _between_indices(card: Array) -> Array:
    height, width = card.shape[:2]
    return card[height * 8 // 100 : height * 92 // 100, width * 19 // 100 : width * 81 // 100].copy()


def _inside_edge(card: Array) -> Array:
    return resized(card[8:-8, 8:-8], 250, 350)
