"""Observes one hand: finds its discard pile, and divides the cards between the pile and the spreads."""

import math

from card_vision.video.snapshot import TableSnapshot, TrackedCard, UnreadPatch
from referee.assist.camera.observations import PileObservation, observe_card
from referee.assist.camera.observers.arrivals import Arrivals
from referee.assist.camera.observers.card_clusters import (
    Cluster,
    came_together,
    clear_cards,
    cluster_center,
    find_clusters,
)
from referee.assist.camera.observers.config import HANDS, PILE, SPREADS
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.observers.pile_observer import PileObserver
from referee.assist.camera.observers.spread_observer import SpreadObserver
from referee.assist.camera.observers.unread_cards import UnreadCards
from referee.assist.camera.possible_plays import completing_cards
from referee.rules.model.cards import Card
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.spreads import find_spreads


class HandObserver:
    def __init__(self, log: ObservationLog, follows_clearing: bool) -> None:
        self.log, self._follows_clearing = log, follows_clearing
        self.pile: PileObserver | None = None
        self.spreads = SpreadObserver(log)
        self._unread, self._arrivals = UnreadCards(), Arrivals()
        self._unread_before_pile: tuple[UnreadPatch, ...] = ()
        self.has_ended = False
        """It is known to be over, so the next hand cannot be more of this one."""

    def update(self, snapshot: TableSnapshot, rules: HouseRules) -> None:
        self._arrivals.update(snapshot)
        self.pile = pile = self.pile or self._find_pile(snapshot, rules)
        if pile is None:
            self._unread_before_pile = snapshot.unread or self._unread_before_pile
            return
        self._find_moved_pile(pile, snapshot, rules)
        on_pile = [card for card in snapshot.cards if self.spreads.known.is_new(card) and pile.holds(card)]
        laid = [
            self._arrivals.correct(card, snapshot.center) if self.spreads.known.is_new(card) else card
            for card in snapshot.cards
            if card not in on_pile
        ]
        unread = self._unread.as_cards(snapshot)
        pile.update(on_pile, [card for card in unread if pile.holds(card)], snapshot)
        if rules.jokers:
            laid += [card for card in unread if not pile.holds(card)]
        self.spreads.update(laid, snapshot, rules)
        self._relocate_pile(pile, rules)

    def update_blind(self, snapshot: TableSnapshot, since: float) -> bool:
        """Follows the arms alone, and returns whether one has been at the pile."""
        self._arrivals.update(snapshot)
        return self.pile is not None and self.pile.update_blind(snapshot, since)

    def recognizes(self, card: TrackedCard) -> bool:
        """Returns whether the card lay there earlier in this hand, and the tracker has found it again."""
        parts = (part.known for part in (self.spreads, self.pile) if part)
        return any(known.has(card) and known.lay_here(card) for known in parts)

    def absorb(self, later: "HandObserver") -> None:
        """Takes over what was mistaken for the next hand."""
        self.log.observations |= later.log.observations
        self.spreads.known.join(later.spreads.known)
        if self.pile and later.pile:
            self.pile.known.join(later.pile.known)

    def _find_pile(self, snapshot: TableSnapshot, rules: HouseRules) -> PileObserver | None:
        firm, log = [card for card in clear_cards(snapshot) if not card.hidden], self.log
        if any(snapshot.timestamp - card.still_since < HANDS.min_still_seconds for card in firm):
            return None
        # A hidden or faint neighbor still shows that a card is part of a spread.
        groups = (each for each in find_clusters(snapshot.cards) if not _looks_like_a_spread(each, rules))
        loose = [
            cluster
            for group in groups
            if (cluster := [card for card in group if card in firm])
            and (log.predates_camera(cluster[0].still_since) or not came_together(cluster))
        ]
        if not loose:
            return None
        if self._follows_clearing:
            pile = max(loose, key=lambda each: (any(card.whole for card in each), each[0].still_since))
        else:
            pile = min(loose, key=lambda each: math.dist(cluster_center(each), snapshot.center))
        at_startup = [card for card in firm if log.predates_camera(card.still_since)]
        log.joined_late = pile[0] in at_startup and (len(pile) > 1 or len(at_startup) > 2)
        found, first_at = PileObserver(log, cluster_center(pile)), min(card.still_since for card in pile)
        for patch in self._unread_before_pile:  # The upcard, if it could not be read.
            if (
                math.dist(patch.position, found.position) < PILE.radius
                and patch.still_since < first_at - PILE.uncover_seconds
            ):
                found.record_unread(patch.still_since, patch.brought_from)
        return found

    def _find_moved_pile(self, pile: PileObserver, snapshot: TableSnapshot, rules: HouseRules) -> None:
        if any(pile.holds(card) for card in snapshot.cards):
            return
        now, cards = snapshot.timestamp, clear_cards(snapshot)
        for cluster in find_clusters(cards):
            if any(now - card.still_since < PILE.moved_still_seconds for card in cluster):
                continue
            if any(card.has_pending_neighbor or self.spreads.known.has(card) for card in cluster):
                continue
            from_pile = sum(card.name in pile.names for card in cluster)
            was_pushed = pile.depth > 0 and from_pile > len(cluster) / 2
            # A card that showed while the deck was being shuffled was taken for the upcard.
            dealt_again = len(cards) == len(pile.names) == 1 and self._follows_clearing and cluster[0].whole
            if (was_pushed or dealt_again) and not _looks_like_a_spread(cluster, rules):
                pile.position = cluster_center(cluster)
                return

    def _relocate_pile(self, pile: PileObserver, rules: HouseRules) -> None:
        """Moves the pile to where single cards are being stacked turn after turn."""
        for laid, card in self.spreads.take_stack(rules):
            face = observe_card(card)
            self.log.observations[laid.id] = PileObservation(
                id=laid.id, timestamp=laid.timestamp, brought_from=laid.brought_from, face=face
            )
            pile.adopt(laid.id, card)


def _looks_like_a_spread(cluster: Cluster, rules: HouseRules) -> bool:
    """It may have a card missing or misread. Cards that are stacked are a pile, whatever they are."""
    cards = tuple(dict.fromkeys(Card(card.name) for card in cluster))
    length = max(math.dist(one.position, other.position) for one in cluster for other in cluster)
    if len(cards) == 1 or length < SPREADS.min_step:
        return False
    is_row = length >= SPREADS.min_step * (len(cards) - 1)
    is_most = any(len(spread.cards) >= len(cards) - 1 for spread in find_spreads(cards, rules))
    return is_most or (is_row and bool(completing_cards((), cards, rules)))
