"""Observes the discard pile: which card appears on top, and whether it is picked up again."""

import math

from msgspec.structs import replace

from card_vision.video.snapshot import Point, TableSnapshot, TrackedCard
from referee.assist.camera.observations import PileObservation, observe_card, reread
from referee.assist.camera.observers.card_clusters import AlreadyObservedCards, is_clear, track_ids_of
from referee.assist.camera.observers.config import PILE
from referee.assist.camera.observers.observation_log import ObservationLog


class PileObserver:
    def __init__(self, log: ObservationLog, position: Point) -> None:
        self._log, self.position = log, position
        self.known = AlreadyObservedCards()
        self.names: set[str] = set()
        self._top: tuple[int, TrackedCard] | None = None
        self._top_seen_at = self._top_missed_at = 0.0
        self._arriving: list[TrackedCard] = []
        self._last_arm: tuple[float, float] | None = None
        self._is_bare = False
        self._unread_id = -1

    def holds(self, card: TrackedCard) -> bool:
        radius = PILE.bare_radius if self._is_bare else PILE.radius
        return self.known.has(card) or math.dist(card.position, self.position) < radius

    @property
    def depth(self) -> int:
        """How many cards were seen to come and not to go."""
        return sum(not each.was_lifted for each in self._log.discards())

    def update(self, cards: list[TrackedCard], unread: list[TrackedCard], snapshot: TableSnapshot) -> None:
        self._record_arms(snapshot)
        self._is_bare = not cards
        showing = [card for card in cards if not card.hidden]
        for glimpsed in self._arriving:
            if glimpsed.whole and not glimpsed.track_ids & track_ids_of(showing):
                self._record(glimpsed, snapshot, beneath=False, weight=PILE.glimpse_weight)
        fresh = [card for card in showing if self.known.is_new(card)]
        now = snapshot.timestamp
        self._arriving = [card for card in fresh if now - card.still_since < PILE.min_still_seconds]
        may_be_covered = any(card.whole or card.name not in self.names for card in fresh)
        self._update_top(cards, snapshot, may_be_covered)
        if self._arriving:
            return
        for card in sorted(fresh, key=lambda card: (card.whole, card.still_since)):
            # A card that lies crosswise shows both its corners from under the top one.
            over = fresh if is_clear(card) and card.brought_from is not None else showing
            self._record(card, snapshot, beneath=not card.whole and any(other.whole for other in over))
        self.known.add(showing)
        whole = [card for card in showing if card.whole]
        if unread and not whole:
            self._record_unread(max(unread, key=lambda card: card.still_since), showing, snapshot)
        if whole and self._top and not self._top[1].track_ids & track_ids_of(cards):
            self._record(max(whole, key=lambda card: card.still_since), snapshot, beneath=False, fresh=False)

    def adopt(self, top_id: int, card: TrackedCard) -> None:
        """Makes a card that was thought to lie elsewhere the top discard."""
        self.position, self._top = card.position, (top_id, card)
        self.known.add([card])
        self.names.add(card.name)

    def _record_arms(self, snapshot: TableSnapshot) -> None:
        for arm in snapshot.arms:
            distance = math.dist(arm.tip, self.position)
            if distance < PILE.stock_distance:
                self._log.record_arm(arm.bearing)
            if distance < PILE.arm_distance:
                self._last_arm = snapshot.timestamp, arm.bearing

    def _update_top(self, cards: list[TrackedCard], snapshot: TableSnapshot, may_be_covered: bool) -> None:
        top = self._log.observations.get(self._top[0]) if self._top else None
        if self._top is None or not isinstance(top, PileObservation):
            return
        now, previous = snapshot.timestamp, self._top[1]
        current = next((card for card in cards if card.track_ids & previous.track_ids), None)
        if current is not None:
            self._top_missed_at = now
            if not current.hidden:
                self._top, self._top_seen_at = (top.id, current), now
                if current.whole and not top.whole:
                    self.position = current.position
                face, whole = reread(top.face, current), top.whole or current.whole
                self._log.revise(top.id, face=face, whole=whole, lifted_after_seconds=None, lifted_by=None)
        elif not top.was_lifted and not may_be_covered and all(card.name != previous.name for card in cards):
            uncovered = any(card.whole and not card.hidden for card in cards)
            if uncovered or now - self._top_missed_at >= PILE.gone_seconds:
                arm = self._arm_since(self._top_seen_at - PILE.gone_seconds)
                seconds = max(self._top_seen_at - top.timestamp, 0)
                self._log.revise(top.id, lifted_after_seconds=seconds, lifted_by=arm)

    def _was_misread(self, at: float, card: TrackedCard, snapshot: TableSnapshot) -> bool:
        """Returns whether `card` is just a new reading of the top card, since nothing has moved."""
        assert self._top is not None
        others = track_ids_of([other for other in snapshot.cards if other is not card])
        return abs(card.still_since - at) < PILE.gone_seconds and not self._top[1].track_ids & others

    def _arm_since(self, when: float) -> float | None:
        return self._last_arm[1] if self._last_arm and self._last_arm[0] >= when else None

    def _record_unread(self, card: TrackedCard, showing: list[TrackedCard], snapshot: TableSnapshot) -> None:
        """Records a discard that cannot be read, unless it is part of a card that was."""
        times = [each.timestamp for each in self._log.discards()] + [each.still_since for each in showing]
        if card.still_since < max(times, default=-math.inf) + PILE.same_card_seconds:
            return
        face = replace(observe_card(card), evidence=PILE.unread_evidence)
        observation = PileObservation(
            id=0, timestamp=card.still_since, face=face, brought_from=card.brought_from
        )
        if self._top:  # It was covered, not lifted.
            self._log.revise(self._top[0], lifted_after_seconds=None, lifted_by=None)
        self._top, self._unread_id = None, self._log.add(observation)
        self._log.reset_turn_context()

    def _drop_unread(self, card: TrackedCard) -> None:
        """Removes the observation of an unread discard if this is that card, read at last."""
        unread = self._log.observations.get(self._unread_id)
        if (
            unread
            and card.still_since < unread.timestamp + PILE.same_card_seconds
            and card.name not in self.names
        ):
            del self._log.observations[unread.id]

    def _record(
        self, card: TrackedCard, snapshot: TableSnapshot, beneath: bool, fresh: bool = True, weight: float = 1
    ) -> None:
        self._drop_unread(card)
        face = observe_card(card, fresh)
        earlier = self._log.observations.get(self._top[0]) if self._top else None
        if earlier and fresh and card.whole and self._was_misread(earlier.timestamp, card, snapshot):
            was_certain = isinstance(earlier, PileObservation) and earlier.face.is_certain
            if was_certain and not face.is_certain:
                self.known.add([card])  # A blurred reading does not replace a clear one.
                return
            del self._log.observations[earlier.id]
        at = max(card.still_since, earlier.timestamp if earlier else 0) if fresh else snapshot.timestamp
        observation = PileObservation(
            id=0,
            timestamp=at,
            face=replace(face, evidence=weight * face.evidence),
            whole=card.whole,
            beneath=beneath,
            brought_from=card.brought_from
            if fresh
            else self._arm_since(snapshot.timestamp - PILE.uncover_seconds),
        )
        top_id = self._log.add(observation)
        is_new = card.name not in self.names
        self.known.add([card])
        if beneath or not (card.whole or (is_new and card.confidence > PILE.min_corner_confidence)):
            return
        if self._top and isinstance(earlier, PileObservation) and earlier.was_lifted:
            # If the lifted card returns to the same spot, that is a new discard.
            self.known.forget(self._top[1].track_ids - card.track_ids)
        self.names.add(card.name)
        self._top = top_id, card
        self._top_seen_at = self._top_missed_at = snapshot.timestamp
        self.position = (self.position[0] + card.position[0]) / 2, (self.position[1] + card.position[1]) / 2
        if fresh and is_new:
            self._log.reset_turn_context()
