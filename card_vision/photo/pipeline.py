"""The photo pipeline: detect, classify, unmirror, refine, merge into cards, count unread cards, and group."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from card_vision.classifier import CARDS, classify_proposals
from card_vision.geometry import Array, Cropper
from card_vision.mirror import is_plainly_unmirrored, mirror_evidence
from card_vision.networks import Networks
from card_vision.photo.advice import choose_advice
from card_vision.photo.card_groups import group_cards
from card_vision.photo.config import MERGE, MIRROR
from card_vision.photo.face_up_area import FaceUpArea
from card_vision.photo.far_cards import add_far_cards
from card_vision.photo.jokers import find_jokers
from card_vision.photo.merge_detections import DetectedCard, RetakeHint, merge_detections
from card_vision.photo.pyramid import detect_indices
from card_vision.photo.refinement import refine_detections
from card_vision.photo.result import Group, Reading, SeenCard
from card_vision.photo.unread_cards import find_unread_cards

_DEFAULT_NETWORKS = Networks()


class _Photo:
    """A photo as the networks see it, which is flipped if it was sent mirrored, and its detections."""

    def __init__(self, as_sent: Array, networks: Networks, flip: bool = False) -> None:
        self._is_flipped, self.pixels = flip, cv2.flip(as_sent, 1) if flip else as_sent
        self.cropper, self.proposals = Cropper(self.pixels), detect_indices(self.pixels, networks.detector)
        self.detections = classify_proposals(self.cropper, self.proposals, networks.classifier)

    def to_fractions(self, point: Array | Sequence[float]) -> tuple[float, float]:
        """Returns a position in the photo as it was sent."""
        across, down = np.clip(np.divide(point, self.pixels.shape[1::-1]), 0, 1)
        return round(float(1 - across if self._is_flipped else across), 4), round(float(down), 4)


def read_image(
    image: Image.Image | Array,
    expect: int | None,
    hands: Sequence[int] = (),
    networks: Networks = _DEFAULT_NETWORKS,
    *,
    jokers: bool = False,
) -> Reading:
    photo, hints = _Photo(np.asarray(image), networks), set[RetakeHint]()
    if (
        not is_plainly_unmirrored(photo.detections)
        and _weigh_mirroring(photo, networks) > MIRROR.min_evidence
    ):
        flipped = _Photo(photo.pixels, networks, flip=True)
        if _weigh_mirroring(flipped, networks) < -MIRROR.min_evidence:
            photo = flipped
        else:
            hints.add(RetakeHint.UNCLEAR)
    merged = merge_detections(refine_detections(photo.cropper, photo.detections, networks))
    merged = add_far_cards(photo.pixels, photo.proposals, merged, networks)
    likely_jokers = find_jokers(photo.pixels, photo.cropper, merged.cards, networks) if jokers else []
    if not (cards := merged.cards):
        places = tuple(sorted(photo.to_fractions(joker.position) for joker in likely_jokers))
        return Reading(False, choose_advice(set(), 0, len(places), expect, bool(places)), (), (), places)
    area = FaceUpArea(photo.proposals.face_map_for(merged.index_size), cards)
    unread = find_unread_cards(photo.pixels, photo.cropper, merged, likely_jokers, area, networks)
    groups = {
        _to_group(members, area.bounding_box(members), photo): members
        for members in group_cards(cards, area.measure_gaps(), area.diagonal_px, hands)
    }
    order = sorted(groups, key=lambda group: group.box)
    hints |= merged.hints | unread.hints
    if jokers and expect is None:
        hints.add(RetakeHint.JOKERS)  # Only a known count rules out a joker that was missed.
    advice = choose_advice(hints, len(cards), len(unread.positions), expect, bool(likely_jokers))
    return Reading(
        sure=advice is None,
        advice=advice,
        cards=tuple(_to_seen_card(card, photo) for group in order for card in groups[group]),
        groups=tuple(order),
        unread=tuple(sorted(map(photo.to_fractions, unread.positions))),
    )


def _weigh_mirroring(photo: _Photo, networks: Networks) -> float:
    """Returns the evidence that it is mirrored. The clearest few indices are usually enough."""
    indices, evidence = sorted(photo.detections, key=lambda d: -d.confidence * d.whole_probability), 0.0
    for start in range(0, len(indices), MIRROR.batch_size):
        evidence += mirror_evidence(photo.cropper, indices[start:][: MIRROR.batch_size], networks.classifier)
        if abs(evidence) > MIRROR.decisive_evidence:
            break
    return evidence


def _to_seen_card(card: DetectedCard, photo: _Photo) -> SeenCard:
    probabilities, doubtful = card.probabilities, card.doubtful
    others = [i for i in np.argsort(-probabilities) if i != card.card_id][: MERGE.max_alternatives]
    plausible = [i for i in others if doubtful or probabilities[i] > MERGE.min_alternative_probability]
    return SeenCard(
        card=CARDS[card.card_id],
        confidence=round(card.confidence, 3),
        alternatives=tuple(CARDS[i] for i in plausible),
        corners=tuple(photo.to_fractions(d.center) for d in card.detections),
        doubtful=doubtful,
    )


def _to_group(cards: list[DetectedCard], box: Sequence[float], photo: _Photo) -> Group:
    (x, top), (other_x, bottom) = photo.to_fractions(box[:2]), photo.to_fractions(box[2:])
    return Group(
        tuple(CARDS[card.card_id] for card in cards), (min(x, other_x), top, max(x, other_x), bottom)
    )
