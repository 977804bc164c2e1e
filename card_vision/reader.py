"""The reader's steps in order: find, sight, recheck, judge, count, group."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from card_vision.counting import Hidden, look_behind
from card_vision.cropping import Cropper
from card_vision.face_up import FaceUpArea
from card_vision.finding import find
from card_vision.grouping import group
from card_vision.indices import CARDS, Array
from card_vision.judging import Doubt, JudgedCard, Verdict, judge
from card_vision.networks import Networks
from card_vision.reading import Group, Reading, SeenCard
from card_vision.rechecking import recheck
from card_vision.sightings import sight

_SHIPPED = Networks()
_LARGEST_HAND = 8
_MOST_ALTERNATIVES = 3
_LEAST_ALTERNATIVE = 0.002
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def read_picture(
    image: Image.Image, expect: int | None, hands: Sequence[int] = (), networks: Networks = _SHIPPED
) -> Reading:
    picture = np.asarray(image)
    finds, cropper = find(picture, networks.finder), Cropper(picture)
    verdict = judge(recheck(cropper, sight(cropper, finds, networks.classifier), networks))
    cards = verdict.cards
    if not cards:
        return Reading(sure=False, advice=Doubt.NO_CARDS.value, cards=(), groups=())
    area = FaceUpArea(finds.faces(float(np.median([card.sightings[0].unit for card in cards]))), cards)
    gaps = area.gaps(cards)
    hidden = _without_piles(look_behind(cropper, cards, area.diagonal, networks.counter), cards, gaps)
    unread = _unread(verdict, hidden, area, picture)
    boxed = [
        (area.box(members, [card for card in cards if card not in members]), members)
        for members in group(cards, gaps, area.diagonal, hands)
    ]
    boxed.sort(key=lambda each: each[0])
    advice = _advice(
        verdict.doubts | {Doubt.HIDDEN} if hidden else verdict.doubts, len(cards), len(unread), expect
    )
    return Reading(
        sure=advice is None,
        advice=advice,
        cards=tuple(_seen(card, image) for _, members in boxed for card in members),
        groups=tuple(
            Group(
                cards=tuple(CARDS[card.number] for card in members),
                box=(*_fractions(left, top, image), *_fractions(right, bottom, image)),
            )
            for (left, top, right, bottom), members in boxed
        ),
        unread=tuple(sorted(_fractions(x, y, image) for x, y in unread)),
    )


def _without_piles(hidden: list[Hidden], cards: list[JudgedCard], gaps: Array) -> list[Hidden]:
    """Only the top of a pile is meant to show. A table has one pile, however few of its cards peep out."""
    alone = [card for card, row in zip(cards, gaps, strict=True) if np.count_nonzero(row == 0) == 1]
    lone = [each for each in hidden if each.behind in alone and len(cards) > 1]
    piles = [each for each in lone if each.is_pile]
    if lone and not piles and len(cards) > _LARGEST_HAND:
        piles = [max(lone, key=lambda each: each.chance)]
    return [each for each in hidden if each not in piles]


def _unread(verdict: Verdict, hidden: list[Hidden], area: FaceUpArea, picture: Array) -> list[Array]:
    """One place for each card, however many signs of it there are."""
    places = [seen.centre for seen in verdict.nameless]
    for each in hidden:
        unit = each.behind.sightings[0].unit
        if each.is_counted and all(math.dist(each.place, place) > unit for place in places):
            places.append(each.place)
    return places + [
        bare
        for bare in area.bare_places(picture)
        if all(math.dist(bare, at) > area.diagonal for at in places)
    ]


def _advice(doubts: set[Doubt], read: int, unread: int, expect: int | None) -> str | None:
    if expect is not None and read != expect and not (unread and read + unread == expect):
        way_on = (
            "Spread the cards so that every corner shows" if read < expect else "Keep other cards out of view"
        )
        return f"Found {read} card{'s' * (read != 1)}, but expected {expect}. {way_on}, or mend the list."
    if unread:
        counted, named = (
            _NUMBERS[n] if read + unread < len(_NUMBERS) else str(n) for n in (read + unread, read)
        )
        way_on = f"Spread them so that every corner shows, or add the missing card{'s' * (unread > 1)}."
        return f"{counted.capitalize()} cards, {named} read. {way_on}"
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
