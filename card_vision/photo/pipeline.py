"""The photo pipeline: detect, classify, refine, merge into cards, count hidden cards, and group."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from card_vision.classifier import CARDS, classify_proposals
from card_vision.geometry import Array, Cropper
from card_vision.networks import Networks
from card_vision.photo.card_groups import group_cards
from card_vision.photo.face_up_area import FaceUpArea
from card_vision.photo.hidden_cards import HiddenCard, find_hidden_cards
from card_vision.photo.jokers import LikelyJoker, find_jokers
from card_vision.photo.merge_detections import DetectedCard, MergedDetections, RetakeHint, merge_detections
from card_vision.photo.pyramid import detect_indices
from card_vision.photo.refinement import refine_detections
from card_vision.photo.result import Group, Reading, SeenCard

_DEFAULT_NETWORKS = Networks()
_MAX_CARDS_WITHOUT_PILE = 8  # A photo with more cards than this is of a table, not of one hand.
_MIN_COUNTED_PROBABILITY = 0.75  # Below this, a hidden card makes the reading unsure but is not listed.
_MAX_ALTERNATIVES, _MIN_ALTERNATIVE_PROBABILITY = 3, 0.002
_ONLY_JOKERS = "No card was read, but there may be a joker. Add it if so."
_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def read_image(
    image: Image.Image,
    expect: int | None,
    hands: Sequence[int] = (),
    networks: Networks = _DEFAULT_NETWORKS,
    *,
    jokers: bool = False,
) -> Reading:
    pixels = np.asarray(image)
    proposals, cropper = detect_indices(pixels, networks.detector), Cropper(pixels)
    detections = classify_proposals(cropper, proposals, networks.classifier)
    merged = merge_detections(refine_detections(cropper, detections, networks))
    likely_jokers = find_jokers(pixels, cropper, merged.cards, networks) if jokers else []
    if not (cards := merged.cards):
        positions = [joker.position for joker in likely_jokers]
        places = tuple(sorted(_to_fractions(x, y, image) for x, y in positions))
        advice: str | None = _ONLY_JOKERS if places else RetakeHint.NO_CARDS.value
        return Reading(sure=False, advice=advice, cards=(), groups=(), unread=places)
    index_size = float(np.median([card.detections[0].index_size for card in cards]))
    area = FaceUpArea(proposals.face_map_for(index_size), cards)
    gaps = area.measure_gaps(cards)
    hidden = find_hidden_cards(cropper, cards, area.diagonal_px, networks.counter)
    hidden = _exclude_piles(hidden, cards, gaps)
    unread = _locate_unread(merged, hidden, likely_jokers, area, pixels)
    groups = [
        (area.bounding_box(members, [card for card in cards if card not in members]), members)
        for members in group_cards(cards, gaps, area.diagonal_px, hands)
    ]
    groups.sort(key=lambda group: group[0])
    hints = merged.hints | {RetakeHint.HIDDEN} if hidden else merged.hints
    if jokers and expect is None:
        hints = hints | {RetakeHint.JOKERS}  # Only a known count rules out a joker that was missed.
    advice = _choose_advice(hints, len(cards), len(unread), expect, bool(likely_jokers))
    return Reading(
        sure=advice is None,
        advice=advice,
        cards=tuple(_to_seen_card(card, image) for _, members in groups for card in members),
        groups=tuple(_to_group(box, members, image) for box, members in groups),
        unread=tuple(sorted(_to_fractions(x, y, image) for x, y in unread)),
    )


def _exclude_piles(hidden: list[HiddenCard], cards: list[DetectedCard], gaps: Array) -> list[HiddenCard]:
    """Only a pile's top card is meant to show. A table always has one pile, however few of its edges show."""
    singles = [card for card, row in zip(cards, gaps, strict=True) if np.count_nonzero(row == 0) == 1]
    under_singles = [card for card in hidden if card.behind in singles and len(cards) > 1]
    piles = [card for card in under_singles if card.is_pile]
    if under_singles and not piles and len(cards) > _MAX_CARDS_WITHOUT_PILE:
        piles = [max(under_singles, key=lambda card: card.probability)]
    return [card for card in hidden if card not in piles]


def _locate_unread(
    merged: MergedDetections,
    hidden: list[HiddenCard],
    jokers: list[LikelyJoker],
    area: FaceUpArea,
    image: Array,
) -> list[Array]:
    """Returns one position for each unread card, even if several steps found it."""
    positions = [detection.center for detection in merged.illegible]
    for card in hidden:
        index_size = card.behind.detections[0].index_size
        is_new = all(math.dist(card.position, other) > index_size for other in positions)
        if is_new and card.probability > _MIN_COUNTED_PROBABILITY:
            positions.append(card.position)
    positions = [p for p in positions if not any(joker.has_corner_at(p) for joker in jokers)]
    positions += [joker.position for joker in jokers]
    patches = area.find_unread_patches(image)
    return positions + [
        p for p in patches if all(math.dist(p, other) > area.diagonal_px for other in positions)
    ]


def _choose_advice(
    hints: set[RetakeHint], read: int, unread: int, expect: int | None, has_joker: bool
) -> str | None:
    if expect is not None and read != expect and not (unread and read + unread == expect):
        fix = (
            "Spread the cards so every corner shows" if read < expect else "Keep other cards out of the photo"
        )
        return f"Found {read} card{'' if read == 1 else 's'}, but expected {expect}. {fix}, or fix the list."
    if unread:
        counted, named = (
            _NUMBER_WORDS[n] if read + unread < len(_NUMBER_WORDS) else str(n) for n in (read + unread, read)
        )
        fix = f"Spread them so every corner shows, or add the missing card{'s' if unread > 1 else ''}."
        if has_joker:
            fix = "The others may include a joker." if unread > 1 else "The other may be a joker."
        return f"{counted.capitalize()} cards, {named} read. {fix}"
    return next((hint.value for hint in RetakeHint if hint in hints), None)


def _to_seen_card(card: DetectedCard, image: Image.Image) -> SeenCard:
    probabilities = card.probabilities
    others = [i for i in np.argsort(-probabilities) if i != card.card_id][:_MAX_ALTERNATIVES]
    plausible = [i for i in others if card.doubtful or probabilities[i] > _MIN_ALTERNATIVE_PROBABILITY]
    return SeenCard(
        card=CARDS[card.card_id],
        confidence=round(card.confidence, 3),
        alternatives=tuple(CARDS[i] for i in plausible),
        corners=tuple(_to_fractions(d.center[0], d.center[1], image) for d in card.detections),
        doubtful=card.doubtful,
    )


def _to_group(box: tuple[float, ...], cards: list[DetectedCard], image: Image.Image) -> Group:
    left, top, right, bottom = box
    names = tuple(CARDS[card.card_id] for card in cards)
    return Group(names, (*_to_fractions(left, top, image), *_to_fractions(right, bottom, image)))


def _to_fractions(x: float, y: float, image: Image.Image) -> tuple[float, float]:
    across, down = np.clip((x / image.width, y / image.height), 0, 1)
    return round(float(across), 4), round(float(down), 4)
