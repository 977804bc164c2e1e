"""Watches the rest of the table: which cards are laid down together, and what becomes of them."""

import math
from collections import deque
from dataclasses import dataclass

from msgspec.structs import replace

from card_vision.video.snapshot import TableSnapshot, TrackedCard, angle_between, bearing
from referee.assist.camera.observations import LaidCardsObservation, PileObservation, face_of
from referee.assist.camera.observers.card_clusters import Cluster, heaps, marks_of, middle
from referee.assist.camera.observers.known_cards import KnownCards, is_plain
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.spreads import MIN_SPREAD_SIZE, spreads_within

_LAIN_FOR = 0.55
_WAITS_FOR_THE_REST, _WAITS_FOR_COMPANY = 1.4, 4.0
_ONE_LAYING, _STILL_LAYING = 1.5, 6.0
"""Cards that join a heap within the first are laid with it. Within the second, they may be."""
_GONE_FOR, _MOVED_WITHIN = 0.5, 2.5
_STACKED, _ONE_PLAYERS_ARM = 0.45, 30


@dataclass
class _Watched:
    cards: Cluster
    """In the order of its clue's faces."""
    own: frozenset[int]
    """The marks of the cards that made this clue."""
    fresh: frozenset[int]
    """With those of the clue that it grew from."""
    seen_at: float


class SpreadObserver:
    def __init__(self, page: ObservationLog) -> None:
        self._page = page
        self.known = KnownCards()
        self._singles: deque[tuple[int, TrackedCard]] = deque(maxlen=2)
        self._watched: dict[int, _Watched] = {}

    def see(self, cards: list[TrackedCard], view: TableSnapshot) -> None:
        for heap in heaps(cards, view):
            fresh = [card for card in heap if not card.hidden and self.known.is_news(card)]
            ages = [view.timestamp - card.still_since for card in fresh]
            is_whole = not any(card.has_pending_neighbor for card in fresh) or max(ages) >= _WAITS_FOR_COMPANY
            if fresh and is_whole and (min(ages) >= _LAIN_FOR or max(ages) >= _WAITS_FOR_THE_REST):
                ripe = [card for card in fresh if view.timestamp - card.still_since >= _LAIN_FOR]
                self._write(
                    [card for card in heap if card in ripe or not self.known.is_news(card)], ripe, view
                )
        self.known.add([card for card in cards if not self.known.is_news(card)])
        for number, watched in list(self._watched.items()):
            if isinstance(clue := self._page.clues.get(number), LaidCardsObservation):
                self._follow(clue, watched, cards, view)
            else:
                del self._watched[number]

    def take_stack(self, rules: HouseRules) -> list[tuple[LaidCardsObservation, TrackedCard]]:
        """Gives up the last two single cards, if two players put them in one place and in no spread."""
        singles = [(self._page.clues.get(number), card) for number, card in self._singles]
        stack = [(clue, card) for clue, card in singles if isinstance(clue, LaidCardsObservation)]
        if len(stack) < 2 or self._turn_ended_since(stack[0][0].at):
            return []
        (first, under), (second, over) = stack
        cards = tuple({face.name for clue, _ in stack for face in clue.faces})
        arms = first.brought_from, second.brought_from
        one_player = None not in arms and abs(angle_between(arms[0] or 0, arms[1] or 0)) < _ONE_PLAYERS_ARM
        together = math.dist(under.position, over.position) < _STACKED * over.size and under.name != over.name
        if not together or one_player or len(first.faces) > 1 or spreads_within(cards, rules):
            return []
        self._singles.clear()
        self.known.forget(under.track_ids | over.track_ids)
        return stack

    def _write(self, heap: Cluster, fresh: Cluster, view: TableSnapshot) -> None:
        first = min(fresh, key=lambda card: (not is_plain(card), card.still_since))
        at, own = first.still_since, marks_of(fresh)
        new = own
        arm = next((card.brought_from for card in (first, *fresh) if card.brought_from is not None), None)
        for number, watched in list(self._watched.items()):
            earlier = self._page.clues.get(number)
            if not isinstance(earlier, LaidCardsObservation) or not watched.fresh & marks_of(heap):
                continue
            since_then = self._turn_ended_since(earlier.at)
            # What is faint may be the cloth's pattern, which was there long before these cards.
            was_begun = len(earlier.faces) < MIN_SPREAD_SIZE and any(map(is_plain, watched.cards))
            if was_begun if since_then else at - earlier.at < _ONE_LAYING:
                at, own, new = min(at, earlier.at), own | watched.own, new | watched.fresh
                arm = arm if earlier.brought_from is None else earlier.brought_from
                heap = [*heap, *(card for card in watched.cards if not card.track_ids & marks_of(heap))]
                del self._page.clues[number], self._watched[number]
            elif not since_then and at - earlier.at < _STILL_LAYING:
                new |= watched.fresh
                self._page.revise(number, fate="grew")
                del self._watched[number]
        faces = tuple(face_of(card, view.foreshortening, bool(card.track_ids & new)) for card in heap)
        clue = LaidCardsObservation(
            id=0, at=at, faces=faces, brought_from=arm, side=bearing(middle(heap), view.center)
        )
        number = self._page.write(clue)
        self._watched[number] = _Watched(heap, own, new, view.timestamp)
        if (
            len(whole := [card for card in fresh if card.whole and is_plain(card) and not card.cut_off]) == 1
            and len(heap) <= 2
        ):
            self._singles.append((number, whole[0]))
        self.known.add(heap)

    def _follow(
        self, clue: LaidCardsObservation, watched: _Watched, cards: list[TrackedCard], view: TableSnapshot
    ) -> None:
        now = [next((card for card in cards if _is_the_same(card, was)), None) for was in watched.cards]
        names = {card.name for card in cards if view.timestamp - watched.seen_at < _MOVED_WITHIN}
        own = [
            (card, was) for card, was in zip(now, watched.cards, strict=True) if was.track_ids & watched.own
        ]
        if any(card or was.name in names for card, was in own):
            watched.seen_at = view.timestamp
            faces = tuple(
                replace(read, place=face.place)
                if card and (read := face_of(card, view.foreshortening, face.fresh)).firmness >= face.firmness
                else face
                for card, face in zip(now, clue.faces, strict=True)
            )
            moved_on = self._turn_ended_since(clue.at, until=view.timestamp - _STILL_LAYING / 2)
            self._page.revise(clue.id, faces=faces, fate="stayed" if moved_on else "lying")
            if moved_on and view.timestamp - clue.at > 2 * _STILL_LAYING and len(faces) >= MIN_SPREAD_SIZE:
                del self._watched[clue.id]
        elif view.timestamp - watched.seen_at >= _GONE_FOR:
            later = (each for each in self._page.clues.values() if clue.at < each.at < watched.seen_at - 1)
            if not any(isinstance(each, LaidCardsObservation) or _is_a_discard(each) for each in later):
                self._page.revise(clue.id, fate="withdrawn")
            if view.timestamp - watched.seen_at > _STILL_LAYING:
                # Should they come back to the same place, they have been played anew.
                self.known.forget(watched.own if clue.fate == "withdrawn" else ())
                del self._watched[clue.id]

    def _turn_ended_since(self, when: float, until: float = float("inf")) -> bool:
        on_pile = (clue for clue in self._page.clues.values() if isinstance(clue, PileObservation))
        return any(when < clue.at < until and _is_a_discard(clue) for clue in on_pile)


def _is_the_same(card: TrackedCard, was: TrackedCard) -> bool:
    """When a card is picked up, the corner that it uncovers may take over its mark."""
    return bool(card.track_ids & was.track_ids) and (
        card.name == was.name or card.still_since <= was.still_since
    )


def _is_a_discard(clue: PileObservation) -> bool:
    return clue.face.fresh and clue.whole
