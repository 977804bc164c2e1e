"""Extracts pictures, pips and rank glyphs from the SVG decks in Debian's card games."""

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
from tools.training.data_generation.ink_masks import resize, trim

_CARD_WIDTH_PX = 300
_KDE_RANKS = (*map(str, range(1, 11)), "jack", "queen", "king")
_KDE_SUITS = ("club", "diamond", "heart", "spade")


@dataclass(frozen=True)
class CardArt:
    ranks: dict[str, Array]
    pips: dict[str, Array]
    courts: dict[str, Array]
    """Each court card's picture, cropped to leave out the indices."""
    jokers: list[Array]
    back: Array


@cache
def load_art(path: Path, english_courts: bool) -> CardArt:
    cards = _load_kde_cards(path) if "carddecks" in path.parts else _load_gnome_cards(path)
    ranks = {rank: _extract_rank(cards[rank + "S"]) for rank in (RANKS if english_courts else RANKS[1:10])}
    return CardArt(
        ranks={rank: mask for rank, mask in ranks.items() if mask is not None},
        pips={suit: _extract_pip(cards["3" + suit]) for suit in SUITS},
        courts={rank + suit: _crop_between_indices(cards[rank + suit]) for rank in "JQK" for suit in SUITS},
        jokers=[_crop_border(card) for name, card in cards.items() if name.startswith("joker")],
        back=_crop_border(cards["back"]),
    )


def _render_svg(path: Path, *options: str) -> Array:
    command = ["rsvg-convert", "--background-color=white", *options, str(path)]
    png = subprocess.run(command, capture_output=True, check=True).stdout
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def _load_gnome_cards(path: Path) -> dict[str, Array]:
    sheet = _render_svg(path, f"--width={13 * _CARD_WIDTH_PX}")
    names = [[rank + suit for rank in RANKS] for suit in SUITS] + [["joker1", "joker2", "back"]]
    return {
        name: card
        for row, strip in zip(names, np.array_split(sheet, 5), strict=True)
        for name, card in zip(row, np.array_split(strip, 13, axis=1), strict=False)
    }


def _load_kde_cards(path: Path) -> dict[str, Array]:
    elements = {"back": "back"} | {
        rank + suit: f"{kde_rank}_{kde_suit}"
        for rank, kde_rank in zip(RANKS, _KDE_RANKS, strict=True)
        for suit, kde_suit in zip(SUITS, _KDE_SUITS, strict=True)
        if suit == "S" or rank in "3JQK"
    }
    return {
        name: _render_svg(path, f"--width={_CARD_WIDTH_PX}", f"--export-id={e}")
        for name, e in elements.items()
    }


def _ink_mask(image: Array) -> Array:
    darkness = 255 - image.min(axis=2).astype(np.float32)
    paper, ink = np.percentile(darkness, (20, 97))
    return np.asarray(np.clip((darkness - paper) / (ink - paper + 1) * 255, 0, 255).astype(np.uint8))


def _select_components(mask: Array, labels: Array, wanted: Array) -> Array:
    return trim(mask & cv2.dilate(np.isin(labels, wanted) * np.uint8(255), np.ones((3, 3), np.uint8)))


def _extract_rank(card: Array) -> Array | None:
    """Returns the topmost ink components in the corner, or None if they touch the frame or picture."""
    corner = _ink_mask(card[: card.shape[0] // 4, : card.shape[1] * 3 // 10])
    _, labels, stats, centers = cv2.connectedComponentsWithStats((corner > 128).astype(np.uint8))
    left, top, width, height, _ = stats.T
    inside = (left + width < corner.shape[1]) & (top + height < corner.shape[0])
    wanted = inside & (height > 25) & (top < 0.35 * corner.shape[0]) & (centers[:, 0] < 0.19 * card.shape[1])
    return _select_components(corner, labels, np.flatnonzero(wanted)) if wanted.any() else None


def _extract_pip(three: Array) -> Array:
    height, width = three.shape[:2]
    middle = _ink_mask(three[height * 36 // 100 : height * 64 // 100, width // 4 : width * 3 // 4])
    _, labels, stats, _ = cv2.connectedComponentsWithStats((middle > 128).astype(np.uint8))
    return _select_components(middle, labels, 1 + stats[1:, cv2.CC_STAT_AREA].argmax(axis=0))


def _crop_between_indices(card: Array) -> Array:
    height, width = card.shape[:2]
    return card[height * 8 // 100 : height * 92 // 100, width * 19 // 100 : width * 81 // 100].copy()


def _crop_border(card: Array) -> Array:
    return resize(card[8:-8, 8:-8], 250, 350)
