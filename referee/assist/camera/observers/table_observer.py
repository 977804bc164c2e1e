"""Finds the discard pile, and starts a new observation log when the table is cleared for the next deal."""

from dataclasses import replace
from itertools import count

from card_vision.video.snapshot import Point, TableSnapshot, TrackedCard
from referee.assist.camera.observations import PileObservation, observe_card
from referee.assist.camera.observers.card_clusters import Cluster, cluster_center, find_clusters, is_clear
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.observers.pile_observer import PileObserver
from referee.assist.camera.observers.spread_observer import SpreadObserver
from referee.rules.model.cards import DECK, Card, Cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.spreads import MIN_SPREAD_SIZE, find_spreads

_MIN_STILL_SECONDS = 0.55
_MIN_CORNER_STILL_SECONDS = 3.0  # A lone corner may be in the dealer's hand, so wait for a whole card.
_STARTUP_SECONDS = 0.3  # Cards that are still by then were there before the camera started.
_MOVED_PILE_STILL_SECONDS = 0.3
_TOGETHER_SECONDS = 1.0
_CAMERA_GAP_SECONDS = 3.0  # A longer time between snapshots means that the camera was not watching.
# How long the table must be bare before a deal. It takes longer if the hand was not seen to end.
_BARE_AFTER_END_SECONDS = 0.8
_BARE_AFTER_SPREADS_SECONDS = 2.5
_BARE_AFTER_PILE_SECONDS = 7.0
_BARE_AFTER_SMALL_PILE_SECONDS = 30.0


class TableObserver:
    def __init__(self) -> None:
        self._ids = count()
        self.logs: list[ObservationLog] = []
        self._pile: PileObserver | None = None
        self._spreads: SpreadObserver
        self._last_at = 0.0
        self._bare_since: float | None = None
        self._before_clearing: tuple[PileObserver, SpreadObserver] | None = None

    @property
    def pile_position(self) -> Point | None:
        return self._pile.position if self._pile else None

    def update(self, snapshot: TableSnapshot, rules: HouseRules, hand_is_over: bool) -> None:
        # Sorted, so that a recording, which lists the doubtful cards apart, replays the same.
        cards = sorted(snapshot.cards, key=lambda card: sorted(card.track_ids))
        if rules.deck != len(DECK):
            cards = [_restrict_to_deck(card, rules.cards) for card in cards]
        snapshot = replace(snapshot, cards=tuple(cards))
        if not self.logs:
            self._start_log(startup_until=snapshot.timestamp + _STARTUP_SECONDS)
        elif snapshot.timestamp - self._last_at > _CAMERA_GAP_SECONDS:
            self.logs[-1].unwatched_seconds += snapshot.timestamp - self._last_at
        self._last_at = snapshot.timestamp
        self._detect_clearing(snapshot, hand_is_over)
        if self._pile is None:
            self._find_pile(snapshot, rules)
        if self._pile is not None and not self._may_be_a_deal(snapshot, hand_is_over):
            self._find_moved_pile(self._pile, snapshot, rules)
            on_pile = [card for card in snapshot.cards if self._is_on_pile(self._pile, card, snapshot)]
            self._pile.update(on_pile, snapshot)
            self._spreads.update([card for card in snapshot.cards if card not in on_pile], snapshot, rules)
            self._relocate_pile(self._pile, rules)

    def merge_last_logs(self) -> None:
        """Merges the last two logs, because the table was not cleared after all."""
        if len(self.logs) > 1 and self._before_clearing:
            mistaken = self.logs.pop()
            self.logs[-1].observations |= mistaken.observations
            pile, spreads = self._before_clearing
            pile.known.join((self._pile or pile).known)
            spreads.known.join(self._spreads.known)
            self._pile, self._spreads, self._before_clearing = pile, spreads, None

    def forbid_merge(self) -> None:
        """Prevents `merge_last_logs`, because the previous hand is known to be over."""
        self._before_clearing = None

    def forget_before(self, log: ObservationLog) -> None:
        """Drops old logs. One earlier log is kept, since this one may still be merged into it."""
        del self.logs[: max(self.logs.index(log) - 1, 0)]

    def _start_log(self, startup_until: float = -1.0) -> None:
        self.logs.append(ObservationLog(self._ids, startup_until))
        self._pile, self._spreads, self._bare_since = None, SpreadObserver(self.logs[-1]), None

    def _is_on_pile(self, pile: PileObserver, card: TrackedCard, snapshot: TableSnapshot) -> bool:
        return not card.cut_off and self._spreads.known.is_new(card) and pile.holds(card, snapshot)

    def _detect_clearing(self, snapshot: TableSnapshot, hand_is_over: bool) -> None:
        if self._before_clearing and len(self.logs) > 1:
            pile, spreads = self._before_clearing
            cards = _clear_cards(snapshot)
            if sum(not (pile.known.is_new(card) and spreads.known.is_new(card)) for card in cards) > 2:
                self.merge_last_logs()
        if self._pile is None:
            return
        if self._may_be_a_deal(snapshot, hand_is_over):
            new = self._possible_upcards(snapshot, hand_is_over)
            needed = _MIN_STILL_SECONDS if new and new[0].whole else _MIN_CORNER_STILL_SECONDS
            if len(new) == 1 and snapshot.timestamp - new[0].still_since >= needed:
                self._before_clearing = self._pile, self._spreads
                self._start_log()
            return
        # One card may be left over: a joker, or the picture on the box.
        if self._possible_upcards(snapshot, hand_is_over) or len(_clear_cards(snapshot)) > 1:
            self._bare_since = None
        elif self._bare_since is None:
            self._bare_since = snapshot.timestamp

    def _possible_upcards(self, snapshot: TableSnapshot, hand_is_over: bool) -> Cluster:
        """Returns possible upcards. An upcard is whole and alone, unlike a hand that is being sorted."""
        new = [card for card in _clear_cards(snapshot) if self._spreads.known.is_new(card)]
        if self._bare_since is None:
            return [card for card in new if card.whole] or new
        alone = [card for each in find_clusters(new, snapshot) if not _came_together(each) for card in each]
        whole = sorted((card for card in alone if card.whole), key=lambda card: card.still_since)
        return (whole[-1:] if hand_is_over else whole) or (new if len(new) == 1 else [])

    def _may_be_a_deal(self, snapshot: TableSnapshot, hand_is_over: bool) -> bool:
        """Returns whether the table was cleared and now has at most one new card on it."""
        if self._pile is None or self._bare_since is None:
            return False
        new = self._possible_upcards(snapshot, hand_is_over)
        if len(new) > 1 or sum(not self._spreads.known.is_new(card) for card in _clear_cards(snapshot)) > 1:
            return False
        bare_for = (new[0].still_since if new else snapshot.timestamp) - self._bare_since
        is_back = not all(map(self._pile.known.is_new, new))
        if hand_is_over:
            return bare_for >= (_BARE_AFTER_SPREADS_SECONDS if is_back else _BARE_AFTER_END_SECONDS)
        if is_back:
            return False
        # Taking the only discard, or covering the pile with one that cannot be read, leaves it bare too.
        stayed = (each for each in self.logs[-1].laid() if each.fate == "stayed")
        had_spreads = any(len(each.faces) >= MIN_SPREAD_SIZE for each in stayed)
        if had_spreads or self._pile.depth >= MIN_SPREAD_SIZE:
            return bare_for >= (_BARE_AFTER_SPREADS_SECONDS if had_spreads else _BARE_AFTER_PILE_SECONDS)
        return self._pile.depth > 0 and bare_for >= _BARE_AFTER_SMALL_PILE_SECONDS

    def _find_pile(self, snapshot: TableSnapshot, rules: HouseRules) -> None:
        firm = [card for card in _clear_cards(snapshot) if not card.hidden]
        if not firm or any(snapshot.timestamp - card.still_since < _MIN_STILL_SECONDS for card in firm):
            return
        log = self.logs[-1]
        loose = [
            cluster
            for cluster in find_clusters(firm, snapshot)
            if not _is_mostly_a_spread(cluster, rules)
            and (log.predates_camera(cluster[0].still_since) or not _came_together(cluster))
        ]
        if not loose:
            return
        if len(self.logs) > 1:
            pile = max(loose, key=lambda each: (any(card.whole for card in each), each[0].still_since))
        else:
            pile = min(loose, key=lambda each: snapshot.distance(cluster_center(each), snapshot.center))
        self._pile = PileObserver(log, cluster_center(pile), pile[0].size)
        at_startup = [card for card in firm if log.predates_camera(card.still_since)]
        log.joined_late = pile[0] in at_startup and (len(pile) > 1 or len(at_startup) > 2)

    def _find_moved_pile(self, pile: PileObserver, snapshot: TableSnapshot, rules: HouseRules) -> None:
        if any(pile.holds(card, snapshot) for card in snapshot.cards):
            return
        now, cards = snapshot.timestamp, _clear_cards(snapshot)
        for cluster in find_clusters(cards, snapshot):
            if any(now - card.still_since < _MOVED_PILE_STILL_SECONDS for card in cluster):
                continue
            if any(card.has_pending_neighbor or self._spreads.known.has(card) for card in cluster):
                continue
            from_pile = sum(card.name in pile.names for card in cluster)
            was_pushed = pile.depth > 0 and from_pile > len(cluster) / 2
            # A card that showed while the deck was being shuffled was taken for the upcard.
            dealt_again = len(cards) == len(pile.names) == 1 and len(self.logs) > 1 and cluster[0].whole
            if (was_pushed or dealt_again) and not _is_mostly_a_spread(cluster, rules):
                pile.position = cluster_center(cluster)
                return

    def _relocate_pile(self, pile: PileObserver, rules: HouseRules) -> None:
        """Moves the pile to where single cards are being stacked turn after turn."""
        for laid, card in self._spreads.take_stack(rules):
            face = observe_card(card, foreshortening=1.0)
            self.logs[-1].observations[laid.id] = PileObservation(
                id=laid.id, timestamp=laid.timestamp, brought_from=laid.brought_from, face=face
            )
            pile.adopt(laid.id, card)


def _restrict_to_deck(card: TrackedCard, deck: Cards) -> TrackedCard:
    """Drops names that a short deck lacks, unless none is left: the card may have been left in by mistake."""
    possible = [(name, chance) for name, chance in card.probabilities if name in deck]
    rest = 1 - sum(chance for name, chance in card.probabilities if name not in deck)
    scale = max(rest, sum(chance for _, chance in possible))
    probabilities = tuple((name, chance / scale) for name, chance in possible)
    return replace(card, probabilities=probabilities or card.probabilities)


def _clear_cards(snapshot: TableSnapshot) -> Cluster:
    return [card for card in snapshot.cards if is_clear(card) and not card.cut_off]


def _came_together(cluster: Cluster) -> bool:
    """Returns whether the cards arrived at once, as a fan does. A pile grows one card at a time."""
    times = [card.still_since for card in cluster]
    return len(cluster) >= MIN_SPREAD_SIZE and max(times) - min(times) < _TOGETHER_SECONDS


def _is_mostly_a_spread(cluster: Cluster, rules: HouseRules) -> bool:
    cards = tuple(dict.fromkeys(Card(card.name) for card in cluster))
    return any(len(spread.cards) >= len(cards) - 1 for spread in find_spreads(cards, rules))
