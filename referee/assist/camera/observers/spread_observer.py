"""Observes the table away from the pile: which cards are laid together, and what becomes of them."""

import math
from collections import deque
from dataclasses import dataclass

from msgspec.structs import replace

from card_vision.video.snapshot import TableSnapshot, TrackedCard, angle_between, bearing
from referee.assist.camera.observations import LaidCardsObservation, ObservedCard, observe_card, reread
from referee.assist.camera.observers.card_clusters import (
    AlreadyObservedCards,
    Cluster,
    cluster_center,
    find_clusters,
    is_clear,
    track_ids_of,
)
from referee.assist.camera.observers.config import CARDS, SPREADS
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.spreads import MIN_NATURAL_CARDS, MIN_SPREAD_SIZE, find_spreads


@dataclass
class _WatchedCluster:
    cards: Cluster
    """In the order of the observation's faces."""
    own: frozenset[int]
    """The track ids of the cards that caused the observation."""
    fresh: frozenset[int]
    """`own`, plus the track ids of the observation that this one grew from."""
    seen_at: float


class SpreadObserver:
    def __init__(self, log: ObservationLog) -> None:
        self._log = log
        self.known = AlreadyObservedCards()
        self._singles: deque[tuple[int, TrackedCard]] = deque(maxlen=2)
        self._watched: dict[int, _WatchedCluster] = {}
        self.groups_seen_together_at = -math.inf
        """When the later of two groups was laid that were then both lying there, as shown hands do."""
        self.began_with_a_spread = False
        """One was down before the camera started, so no discard has to show that it stayed."""

    def update(self, cards: list[TrackedCard], snapshot: TableSnapshot, rules: HouseRules) -> None:
        for cluster in find_clusters(cards):
            fresh = [card for card in cluster if not card.hidden and self.known.is_new(card)]
            ages = [snapshot.timestamp - card.still_since for card in fresh]
            is_unread = any(card.has_pending_neighbor for card in fresh)
            if not fresh or (is_unread and max(ages) < SPREADS.wait_for_unread_seconds):
                continue
            settled = [
                card for card, age in zip(fresh, ages, strict=True) if age >= SPREADS.min_still_seconds
            ]
            if settled == fresh or max(ages) >= SPREADS.wait_for_moving_seconds:
                play = _first_play(settled)
                lying = [card for card in cluster if card in play or not self.known.is_new(card)]
                self._record(lying, play, snapshot, rules)
        self.known.add([card for card in cards if not self.known.is_new(card)])
        for observation_id in list(self._watched):
            if isinstance(observation := self._log.observations.get(observation_id), LaidCardsObservation):
                self._update_fate(observation, cards, snapshot)
            else:
                del self._watched[observation_id]

    def take_stack(self, rules: HouseRules) -> list[tuple[LaidCardsObservation, TrackedCard]]:
        """Removes and returns the last two single cards, if two players stacked them outside any spread."""
        singles = [(self._log.observations.get(key), card) for key, card in self._singles]
        stack = [(laid, card) for laid, card in singles if isinstance(laid, LaidCardsObservation)]
        if len(stack) < 2 or self._turn_ended_since(stack[0][0].timestamp):
            return []
        (first, under), (second, over) = stack
        cards = tuple({face.name for observation, _ in stack for face in observation.faces})
        one, other = first.brought_from, second.brought_from
        if (
            one is not None
            and other is not None
            and abs(angle_between(one, other)) < CARDS.same_player_degrees
        ):
            return []
        stacked = math.dist(under.position, over.position) < CARDS.same_place_distance
        if not stacked or under.name == over.name or len(first.faces) > 1 or find_spreads(cards, rules):
            return []
        self._singles.clear()
        self.known.forget(under.track_ids | over.track_ids)
        return stack

    def _record(self, cluster: Cluster, fresh: Cluster, snapshot: TableSnapshot, rules: HouseRules) -> None:
        first = min(fresh, key=lambda card: (not is_clear(card), card.still_since))
        at, own = first.still_since, track_ids_of(fresh)
        new = own
        arm = next((card.brought_from for card in (first, *fresh) if card.brought_from is not None), None)
        # With a joker, which the camera cannot see, two cards may be a whole spread, and a third a hit.
        whole_size = MIN_NATURAL_CARDS if rules.jokers else MIN_SPREAD_SIZE
        for observation_id, watched in list(self._watched.items()):
            earlier = self._log.observations.get(observation_id)
            if not isinstance(earlier, LaidCardsObservation) or not watched.fresh & track_ids_of(cluster):
                continue
            if not is_clear(first):  # A pip that is taken for an index has lain still as long as its card.
                at = max(at, earlier.timestamp)
            turn_ended = self._turn_ended_since(earlier.timestamp)
            # A faint card may be the tablecloth's pattern, which was there long before these cards.
            was_begun = len(earlier.faces) < whole_size and any(map(is_clear, watched.cards))
            if earlier.predates_camera and arm is not None:
                self._log.revise(observation_id, fate="stayed")  # It may have lain there for many turns.
                del self._watched[observation_id]
            elif was_begun if turn_ended else at - earlier.timestamp < SPREADS.same_play_seconds:
                at, own, new = min(at, earlier.timestamp), own | watched.own, new | watched.fresh
                arm = arm if earlier.brought_from is None else earlier.brought_from
                ids = track_ids_of(cluster)
                cluster = cluster + [card for card in watched.cards if not card.track_ids & ids]
                del self._log.observations[observation_id], self._watched[observation_id]
            elif not turn_ended and at - earlier.timestamp < SPREADS.still_laying_seconds:
                new |= watched.fresh
                self._log.revise(observation_id, fate="grew")
                del self._watched[observation_id]
        faces = tuple(observe_card(card, bool(card.track_ids & new)) for card in cluster)
        if self._log.predates_camera(at):
            self.began_with_a_spread |= bool(find_spreads(tuple({face.name for face in faces}), rules))
        side = bearing(cluster_center(cluster), snapshot.center)
        observation_id = self._log.add(
            LaidCardsObservation(id=0, timestamp=at, faces=faces, brought_from=arm, bearing=side)
        )
        lying = (
            each
            for each in self._log.laid()
            if each.fate == "lying" and not self._turn_ended_since(each.timestamp)
        )
        if sum(any(face.fresh and face.is_certain for face in each.faces) for each in lying) > 1:
            self.groups_seen_together_at = at
        self._watched[observation_id] = _WatchedCluster(cluster, own, new, snapshot.timestamp)
        whole = [card for card in fresh if card.whole and is_clear(card)]
        if len(whole) == 1 and len(cluster) <= 2:
            self._singles.append((observation_id, whole[0]))
        self.known.add(cluster)

    def _update_fate(self, laid: LaidCardsObservation, cards: Cluster, snapshot: TableSnapshot) -> None:
        now, watched = snapshot.timestamp, self._watched[laid.id]
        pairs = [
            (was, next((card for card in cards if _is_the_same(card, was)), None)) for was in watched.cards
        ]
        names = {card.name for card in cards if now - watched.seen_at < SPREADS.moved_seconds}
        own = [(was, card) for was, card in pairs if was.track_ids & watched.own]
        # A faint detection may outlast the card that it came with.
        if any(card or was.name in names for was, card in [each for each in own if is_clear(each[0])] or own):
            watched.seen_at = now
            faces = _reread_faces(laid, pairs, watched, now)
            moved_on = self._turn_ended_since(laid.timestamp, until=now - SPREADS.stayed_seconds)
            self._log.revise(laid.id, faces=faces, fate="stayed" if moved_on else "lying")
            is_old = now - laid.timestamp > SPREADS.settled_seconds
            if moved_on and is_old and len(faces) >= MIN_SPREAD_SIZE:
                del self._watched[laid.id]
        elif now - watched.seen_at >= SPREADS.gone_seconds:
            plays = (*self._log.laid(), *self._log.discards())
            if not any(
                laid.timestamp < each.timestamp < watched.seen_at - SPREADS.outlasted_seconds
                for each in plays
            ):
                self._log.revise(laid.id, fate="withdrawn")
            if now - watched.seen_at > SPREADS.still_laying_seconds:
                # If they return to the same place, that is a new play.
                self.known.forget(watched.own if laid.fate == "withdrawn" else ())
                del self._watched[laid.id]

    def _turn_ended_since(self, when: float, until: float = math.inf) -> bool:
        return any(when < each.timestamp < until for each in self._log.discards())


def _first_play(cards: Cluster) -> Cluster:
    """Cards that are read together, as after a blur, may have been laid turns apart."""
    start = min(card.still_since for card in [card for card in cards if is_clear(card)] or cards)
    first = [card for card in cards if card.still_since < start + SPREADS.same_play_seconds]
    # A covered card's time may be only when it was last uncovered, so it needs others to be a play apart.
    is_apart = any(card.whole and card not in first for card in cards)
    is_spread = sum(map(is_clear, first)) >= MIN_SPREAD_SIZE
    return first if is_apart or is_spread else cards


def _reread_faces(
    laid: LaidCardsObservation,
    pairs: list[tuple[TrackedCard, TrackedCard | None]],
    watched: _WatchedCluster,
    now: float,
) -> tuple[ObservedCard, ...]:
    """A card that vanishes at once from among the others, or merges with one, was a false detection."""
    faces, matched = [], set()
    for face, (was, card) in zip(laid.faces, pairs, strict=True):
        if card and card.track_ids not in matched:
            matched.add(card.track_ids)
            faces.append(reread(face, card))
        elif card or (was.track_ids & watched.own and now - was.still_since < SPREADS.same_play_seconds):
            faces.append(replace(face, evidence=min(face.evidence, SPREADS.vanished_evidence)))
        else:
            faces.append(face)
    return tuple(faces)


def _is_the_same(card: TrackedCard, was: TrackedCard) -> bool:
    """Compares names too, since a corner that a lifted card uncovers may inherit its track id."""
    return bool(card.track_ids & was.track_ids) and (
        card.name == was.name or card.still_since <= was.still_since
    )
