"""Observes the discard pile: which card appears on top, and whether it is picked up again."""

import math
from dataclasses import dataclass, replace

from msgspec import structs

from card_vision.video.snapshot import Point, TableSnapshot, TrackedCard
from referee.assist.camera.observations import UNREAD, ObservedCard, PileObservation, observe_card, reread
from referee.assist.camera.observers.card_clusters import (
    AlreadyObservedCards,
    Cluster,
    is_clear,
    track_ids_of,
)
from referee.assist.camera.observers.config import PILE
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.observers.pile_arms import PileArms


@dataclass
class _TopCard:
    observation_id: int
    card: TrackedCard
    """As it was last seen."""
    seen_at: float
    tracked_at: float
    """When it was last there, even if an arm hid it."""


class PileObserver:
    def __init__(self, log: ObservationLog, position: Point) -> None:
        self._log, self.position, self._arms = log, position, PileArms(log)
        self.known = AlreadyObservedCards()
        self.names: set[str] = set()
        self._top: _TopCard | None = None
        self._arriving: Cluster = []
        self._corners: dict[int, TrackedCard] = {}
        """Faint corners that came after the top card, by observation id. One may prove to be a new top."""
        self._is_bare = False
        self._blind_spell = -math.inf, -math.inf

    def holds(self, card: TrackedCard) -> bool:
        radius = PILE.bare_radius if self._is_bare else PILE.radius
        return self.known.has(card) or math.dist(card.position, self.position) < radius

    @property
    def depth(self) -> int:
        """How many cards were seen to come and not to go."""
        return sum(not each.was_lifted for each in self._log.discards())

    def update(self, cards: Cluster, unread: Cluster, snapshot: TableSnapshot) -> None:
        self._follow_arms(snapshot)
        now, self._is_bare = snapshot.timestamp, not cards
        showing = [card for card in cards if not card.hidden]
        for glimpsed in self._arriving:
            if glimpsed.whole and not glimpsed.track_ids & track_ids_of(showing):
                self._record_new(glimpsed, snapshot, weight=PILE.glimpse_weight)
        fresh = [
            card for card in showing if self.known.is_new(card) or (card.whole and self._is_corner(card))
        ]
        self._arriving = [card for card in fresh if now - card.still_since < PILE.min_still_seconds]
        self._update_top(cards, now, any(card.whole or card.name not in self.names for card in fresh))
        if self._arriving:
            return
        for card in sorted(fresh, key=lambda card: (card.whole, card.still_since)):
            # A card that lies crosswise shows both its corners from under the top one.
            over = fresh if is_clear(card) and card.brought_from is not None else showing
            self._record_new(card, snapshot, beneath=not card.whole and any(other.whole for other in over))
        self.known.add(showing)
        whole = [card for card in showing if card.whole]
        if whole and self._top and not self._top.card.track_ids & track_ids_of(cards):
            self._record_uncovered(max(whole, key=lambda card: card.still_since), now)
        elif unread and not whole:
            patch = max(unread, key=lambda card: card.still_since)
            times = [each.timestamp for each in self._log.discards()] + [each.still_since for each in showing]
            if patch.still_since >= max(times, default=-math.inf) + PILE.same_card_seconds:
                self.record_unread(patch.still_since, patch.brought_from)

    def update_blind(self, snapshot: TableSnapshot, since: float) -> bool:
        """Follows the turns by the arms alone, and returns whether an arm has been at the pile."""
        if snapshot.timestamp - since >= PILE.min_blind_seconds:
            self._blind_spell = since, snapshot.timestamp
        self._follow_arms(snapshot)
        return self._arms.bearing_since(snapshot.timestamp) is not None

    def record_unread(self, at: float, arm: float | None) -> None:
        """Records a discard that was seen to come, but not read."""
        if self._top:  # It was covered, not lifted.
            self._log.revise(self._top.observation_id, lifted_after_seconds=None, lifted_by=None)
        face = ObservedCard(((UNREAD, 0.0),), PILE.unread_evidence, self.position)
        self._add(PileObservation(id=0, timestamp=at, face=face, brought_from=arm))
        self._log.record_turn_end(at)
        self._arms.explain_until(at + PILE.same_card_seconds)
        self._top = None

    def adopt(self, top_id: int, card: TrackedCard) -> None:
        """Makes a card that was thought to lie elsewhere the top discard."""
        self.position, self._top = card.position, _TopCard(top_id, card, card.still_since, card.still_since)
        self.known.add([card])
        self.names.add(card.name)

    def _follow_arms(self, snapshot: TableSnapshot) -> None:
        touch = self._arms.update(self.position, snapshot)
        if touch and self._was_blind_at(touch.at):
            self.record_unread(touch.at, touch.bearing)

    def _was_blind_at(self, when: float) -> bool:
        return self._blind_spell[0] <= when <= self._blind_spell[1]

    def _add(self, observation: PileObservation) -> int:
        during_blur = observation.brought_from is not None and self._was_blind_at(observation.timestamp)
        return self._log.add(structs.replace(observation, during_blur=during_blur))

    def _top_observation(self) -> PileObservation | None:
        top = self._log.observations.get(self._top.observation_id) if self._top else None
        return top if isinstance(top, PileObservation) else None

    def _update_top(self, cards: Cluster, now: float, may_be_covered: bool) -> None:
        top, observation = self._top, self._top_observation()
        if top is None or observation is None:
            return
        # The card beneath may be given one of this card's corners for a moment.
        sharing = (card for card in cards if card.track_ids & top.card.track_ids)
        if current := max(sharing, key=lambda card: len(card.track_ids & top.card.track_ids), default=None):
            top.tracked_at = now
            if not current.hidden:
                self._reread_top(top, observation, current, now)
        elif not (observation.was_lifted or may_be_covered or any(c.name == top.card.name for c in cards)):
            uncovered = any(card.whole and not card.hidden for card in cards)
            if uncovered or now - top.tracked_at >= PILE.gone_seconds:
                arm = self._arms.bearing_since(top.seen_at - PILE.gone_seconds)
                seconds = max(top.seen_at - observation.timestamp, 0)
                self._log.revise(observation.id, lifted_after_seconds=seconds, lifted_by=arm)

    def _reread_top(self, top: _TopCard, observation: PileObservation, card: TrackedCard, now: float) -> None:
        top.card, top.seen_at = card, now
        if card.whole and not observation.whole:
            self.position = card.position
        # The arm's bearing improves once the table's plane has been measured.
        is_same_arm = card.still_since == observation.timestamp and observation.brought_from is not None
        arm = card.brought_from if is_same_arm else None
        self._log.revise(
            observation.id,
            face=reread(observation.face, card),
            whole=observation.whole or card.whole,
            brought_from=observation.brought_from if arm is None else arm,
            lifted_after_seconds=None,
            lifted_by=None,
        )

    def _record_new(
        self, card: TrackedCard, snapshot: TableSnapshot, beneath: bool = False, weight: float = 1
    ) -> None:
        face, is_new, earlier = observe_card(card), card.name not in self.names, self._top_observation()
        is_top = not beneath and (card.whole or (is_new and card.confidence > PILE.min_corner_confidence))
        self.known.add([card])
        unread = self._unread_discard_of(card, is_top, snapshot) if is_new else None
        may_be_top_again = unread or (earlier and face.name in dict(earlier.face.names))
        if is_top and not may_be_top_again and not self._is_corner(card):
            card = self._with_latest_touch(card, snapshot.timestamp)
        if earlier and card.whole and self._was_misread(earlier, card, snapshot):
            if earlier.face.is_certain and not face.is_certain:
                return  # A doubtful reading does not replace a clear one.
            del self._log.observations[earlier.id]
        at, arm = max(card.still_since, earlier.timestamp if earlier else 0), card.brought_from
        if unread:
            if not is_top and not is_clear(card):
                return
            at, arm, beneath = unread.timestamp, unread.brought_from, False
            del self._log.observations[unread.id]
        self._drop_corners_of(card)
        face, whole = structs.replace(face, evidence=weight * face.evidence), card.whole or bool(unread)
        observation_id = self._add(
            PileObservation(id=0, timestamp=at, face=face, whole=whole, beneath=beneath, brought_from=arm)
        )
        if is_top:
            self._put_on_top(observation_id, card, snapshot.timestamp)
            if is_new:
                self._log.record_turn_end(at)
        elif not beneath and is_new and not unread:
            self._corners[observation_id] = card

    def _record_uncovered(self, card: TrackedCard, now: float) -> None:
        arm = self._arms.bearing_since(now - PILE.uncover_seconds)
        observation = PileObservation(
            id=0, timestamp=now, face=observe_card(card, fresh=False), brought_from=arm
        )
        self._put_on_top(self._log.add(observation), card, now)

    def _put_on_top(self, observation_id: int, card: TrackedCard, now: float) -> None:
        earlier = self._top_observation()
        if self._top and earlier and earlier.was_lifted:
            # If the lifted card returns to the same spot, that is a new discard.
            self.known.forget(self._top.card.track_ids - card.track_ids)
        self.names.add(card.name)
        self._top, self._corners = _TopCard(observation_id, card, now, now), {}
        self._arms.explain_until(card.still_since + PILE.same_card_seconds)
        self.position = (self.position[0] + card.position[0]) / 2, (self.position[1] + card.position[1]) / 2

    def _with_latest_touch(self, card: TrackedCard, now: float) -> TrackedCard:
        """A card that shows just after an arm was there came with it, though its track may be older."""
        touch = self._arms.unexplained
        if touch and touch.at > max(card.still_since + PILE.same_card_seconds, now - PILE.uncover_seconds):
            return replace(card, still_since=touch.at, brought_from=touch.bearing)
        return card

    def _was_misread(self, top: PileObservation, card: TrackedCard, snapshot: TableSnapshot) -> bool:
        """Returns whether `card` is just a new reading of the top card, since nothing has moved."""
        assert self._top is not None
        others = track_ids_of([other for other in snapshot.cards if other.track_ids != card.track_ids])
        return (
            abs(card.still_since - top.timestamp) < PILE.gone_seconds
            and not self._top.card.track_ids & others
        )

    def _unread_discard_of(
        self, card: TrackedCard, is_top: bool, snapshot: TableSnapshot
    ) -> PileObservation | None:
        """Returns the unread discard that this card proves to be: the one of its time, or else the last."""
        tops = (each for each in snapshot.cards if each.whole and self.holds(each))
        if not is_top and any(
            abs(top.still_since - card.still_since) < PILE.same_card_seconds for top in tops
        ):
            return None  # It has the time of the card that lies on it.
        discards = sorted(self._log.discards(), key=lambda each: each.timestamp)
        for each in discards:
            if each.face.is_unread and abs(each.timestamp - card.still_since) < PILE.same_card_seconds:
                return each
        is_last_on_top = is_top and self._arms.unexplained is None and card.brought_from is None
        return discards[-1] if is_last_on_top and discards and discards[-1].face.is_unread else None

    def _is_corner(self, card: TrackedCard) -> bool:
        return any(corner.track_ids & card.track_ids for corner in self._corners.values())

    def _drop_corners_of(self, card: TrackedCard) -> None:
        for observation_id, corner in list(self._corners.items()):
            if corner.track_ids & card.track_ids:
                del self._corners[observation_id]
                self._log.observations.pop(observation_id, None)
