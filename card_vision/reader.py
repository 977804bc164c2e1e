"""The reader's steps in order: find, sight, judge, group."""

import numpy as np
from PIL import Image

from card_vision.finding import find
from card_vision.grouping import FaceUpArea
from card_vision.indices import CARDS
from card_vision.judging import Doubt, JudgedCard, judge
from card_vision.networks import Networks
from card_vision.reading import Group, Reading, SeenCard
from card_vision.sightings import sight

_SHIPPED = Networks()
_MOST_ALTERNATIVES = 3
_LEAST_ALTERNATIVE = 0.002


def read_picture(image: Image.Image, expect: int | None, networks: Networks = _SHIPPED) -> Reading:
    picture = np.asarray(image)
    finds = find(picture, networks.finder)
    cards, doubts = judge(sight(picture, finds, networks.classifier))
    if not cards:
        return Reading(sure=False, advice=Doubt.NO_CARDS.value, cards=(), groups=())
    table = FaceUpArea(finds.faces(float(np.median([card.sightings[0].unit for card in cards]))), cards)
    if table.has_unread_card():
        doubts.add(Doubt.UNREAD)
    groups = table.groups()
    advice = _advice(doubts, len(cards), expect)
    return Reading(
        sure=advice is None,
        advice=advice,
        cards=tuple(_seen(card, image) for members, _ in groups for card in members),
        groups=tuple(
            Group(
                cards=tuple(CARDS[card.number] for card in members),
                box=(*_fractions(left, top, image), *_fractions(right, bottom, image)),
            )
            for members, (left, top, right, bottom) in groups
        ),
    )


def _advice(doubts: set[Doubt], count: int, expect: int | None) -> str | None:
    if expect is not None and count != expect:
        way_on = (
            "Spread the cards so that every corner shows"
            if count < expect
            else "Keep other cards out of view"
        )
        return f"Found {count} card{'s' * (count != 1)}, but expected {expect}. {way_on}, or mend the list."
    return next((doubt.value for doubt in Doubt if doubt in doubts), None)


def _seen(card: JudgedCard, image: Image.Image) -> SeenCard:
    chances = card.chances
    others = [number for number in np.argsort(-chances) if number != card.number][:_MOST_ALTERNATIVES]
    return SeenCard(
        card=CARDS[card.number],
        confidence=round(card.confidence, 3),
        alternatives=tuple(CARDS[at] for at in others if card.doubtful or chances[at] > _LEAST_ALTERNATIVE),
        corners=tuple(_fractions(seen.centre[0], seen.centre[1], image) for seen in card.sightings),
        doubtful=card.doubtful,
    )


def _fractions(x: float, y: float, image: Image.Image) -> tuple[float, float]:
    across, down = np.clip((x / image.width, y / image.height), 0, 1)
    return round(float(across), 4), round(float(down), 4)
