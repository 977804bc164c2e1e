"""Watches the discard pile: which card comes to show on top, and whether it is picked up again."""

from msgspec.structs import replace

from card_vision.video.snapshot import Point, TableSnapshot, TrackedCard
from referee.assist.camera.observations import PileObservation, face_of
from referee.assist.camera.observers.card_clusters import marks_of
from referee.assist.camera.observers.known_cards import KnownCards, is_plain
from referee.assist.camera.observers.observation_log import ObservationLog

_WITHIN, _WITHIN_WHEN_BARE = 0.75, 1.1
"""Of the pile's middle, in card diagonals."""
_AN_ARM_AT_THE_PILE, _AN_ARM_AT_THE_STOCK = 1.1, 2.0
_LAIN_FOR = 0.35
_GONE_FOR = 0.3
_GLIMPSE = 0.6
"""How firm a card is that was gone before it had lain."""


class PileObserver:
    def __init__(self, page: ObservationLog, place: Point, size: float) -> None:
        self._page, self.place, self.size = page, place, size
        self.known = KnownCards()
        self.names: set[str] = set()
        self._top: tuple[int, TrackedCard] | None = None
        self._top_seen_at = self._top_missed_at = 0.0
        self._arriving: list[TrackedCard] = []
        self._last_arm: tuple[float, float] | None = None
        self._is_bare = False

    def holds(self, card: TrackedCard, view: TableSnapshot) -> bool:
        within = _WITHIN_WHEN_BARE if self._is_bare else _WITHIN
        return self.known.has(card) or view.distance(card.position, self.place) < within * self.size

    @property
    def depth(self) -> int:
        """How many cards were seen to come and not to go."""
        on_pile = (clue for clue in self._page.clues.values() if isinstance(clue, PileObservation))
        return sum(clue.face.fresh and clue.whole and clue.lifted_after is None for clue in on_pile)

    def see(self, cards: list[TrackedCard], view: TableSnapshot) -> None:
        self._see_arms(view)
        self._is_bare = not cards
        showing = [card for card in cards if not card.hidden]
        for glimpsed in self._arriving:
            if glimpsed.whole and not glimpsed.track_ids & marks_of(showing):
                self._write(glimpsed, view, beneath=False, weight=_GLIMPSE)
        fresh = [card for card in showing if self.known.is_news(card)]
        self._arriving = [card for card in fresh if view.timestamp - card.still_since < _LAIN_FOR]
        self._follow_top(cards, view, may_be_covered=any(c.whole or c.name not in self.names for c in fresh))
        if self._arriving:
            return
        for card in sorted(fresh, key=lambda card: (card.whole, card.still_since)):
            # A card that lies crosswise shows both its corners from under the top one.
            over = fresh if is_plain(card) and card.brought_from is not None else showing
            self._write(card, view, beneath=not card.whole and any(other.whole for other in over))
        self.known.add(showing)
        whole = [card for card in showing if card.whole]
        if whole and self._top and not self._top[1].track_ids & marks_of(cards):
            self._write(max(whole, key=lambda card: card.still_since), view, beneath=False, fresh=False)

    def adopt(self, clue: int, card: TrackedCard) -> None:
        """Takes a card that was thought to lie elsewhere for the top discard."""
        self.place, self.size, self._top = card.position, card.size, (clue, card)
        self.known.add([card])
        self.names.add(card.name)

    def _see_arms(self, view: TableSnapshot) -> None:
        for arm in view.arms:
            apart = view.distance(arm.tip, self.place) / self.size
            if apart < _AN_ARM_AT_THE_STOCK:
                self._page.visited_from(arm.bearing)
            if apart < _AN_ARM_AT_THE_PILE:
                self._last_arm = view.timestamp, arm.bearing

    def _follow_top(self, cards: list[TrackedCard], view: TableSnapshot, may_be_covered: bool) -> None:
        if self._top is None or not isinstance(clue := self._page.clues.get(self._top[0]), PileObservation):
            return
        number, was = self._top
        now = next((card for card in cards if card.track_ids & was.track_ids), None)
        if now is not None:
            self._top_missed_at = view.timestamp
            if not now.hidden:
                self._top, self._top_seen_at = (number, now), view.timestamp
                if now.whole and not clue.whole:
                    self.place, self.size = now.position, now.size
                face = replace(face_of(now, view.foreshortening, clue.face.fresh), place=clue.face.place)
                better = face if face.firmness >= clue.face.firmness else clue.face
                self._page.revise(
                    number, face=better, whole=clue.whole or now.whole, lifted_after=None, lifted_by=None
                )
        elif clue.lifted_after is None and not may_be_covered and all(c.name != was.name for c in cards):
            uncovered = any(card.whole and not card.hidden for card in cards)
            if uncovered or view.timestamp - self._top_missed_at >= _GONE_FOR:
                by = self._arm_since(self._top_seen_at - _GONE_FOR)
                self._page.revise(number, lifted_after=max(self._top_seen_at - clue.at, 0), lifted_by=by)

    def _was_misread(self, at: float, card: TrackedCard, view: TableSnapshot) -> bool:
        """Whether the top card has only been read anew, for nothing has moved since it came."""
        assert self._top is not None
        others = marks_of([other for other in view.cards if other is not card])
        return abs(card.still_since - at) < _GONE_FOR and not self._top[1].track_ids & others

    def _arm_since(self, when: float) -> float | None:
        return self._last_arm[1] if self._last_arm and self._last_arm[0] >= when else None

    def _write(
        self, card: TrackedCard, view: TableSnapshot, beneath: bool, fresh: bool = True, weight: float = 1
    ) -> None:
        face = face_of(card, view.foreshortening, fresh)
        earlier = self._page.clues.get(self._top[0]) if self._top else None
        if earlier and fresh and card.whole and self._was_misread(earlier.at, card, view):
            if (
                isinstance(earlier, PileObservation)
                and earlier.face.is_surely_named
                and not face.is_surely_named
            ):
                self.known.add([card])  # A blurred look does not outweigh a clear one.
                return
            del self._page.clues[earlier.id]
        at = max(card.still_since, earlier.at if earlier else 0) if fresh else view.timestamp
        clue = PileObservation(
            id=0,
            at=at,
            face=replace(face, firmness=weight * face.firmness),
            whole=card.whole,
            beneath=beneath,
            brought_from=card.brought_from if fresh else self._arm_since(view.timestamp - 2),
        )
        number = self._page.write(clue)
        is_news = card.name not in self.names
        self.known.add([card])
        if beneath or not (card.whole or (is_news and card.confidence > 0.8)):
            return
        if self._top and isinstance(earlier, PileObservation) and earlier.lifted_after is not None:
            # Should it come back to just where it lay, it has been discarded anew.
            self.known.forget(self._top[1].track_ids - card.track_ids)
        self.names.add(card.name)
        self._top, self._top_seen_at, self._top_missed_at = (number, card), view.timestamp, view.timestamp
        self.place = (self.place[0] + card.position[0]) / 2, (self.place[1] + card.position[1]) / 2
        self.size = (self.size + card.size) / 2
        if fresh and is_news:
            self._page.turn_may_have_ended()
