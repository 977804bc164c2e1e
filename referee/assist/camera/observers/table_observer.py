"""Starts a new hand's observations whenever the table is cleared and a card is turned up."""

import math
from dataclasses import replace
from itertools import count

from card_vision.video.snapshot import Point, TableSnapshot, TrackedCard
from referee.assist.camera.observers.card_clusters import Cluster, came_together, clear_cards, find_clusters
from referee.assist.camera.observers.config import HANDS, PILE
from referee.assist.camera.observers.hand_observer import HandObserver
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.rules.model.cards import DECK, Cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.spreads import MIN_SPREAD_SIZE


class TableObserver:
    """Keeps a log for the hand being followed, for the one before it, and for any played since."""

    def __init__(self) -> None:
        self._ids = count()
        self._hands: list[HandObserver] = []
        self._followed: HandObserver | None = None
        self._last_seen_at = self._gap_ended_at = 0.0
        self._saw_arms_in_gap = False
        """Arms show through a blur, and then the turns were watched, though the cards were not."""
        self._bare_since: float | None = None

    @property
    def logs(self) -> list[ObservationLog]:
        return [hand.log for hand in self._hands]

    @property
    def pile_position(self) -> Point | None:
        pile = self._hands[-1].pile if self._hands else None
        return pile.position if pile else None

    def update(self, snapshot: TableSnapshot, rules: HouseRules, hand_is_over: bool) -> None:
        now, snapshot = snapshot.timestamp, _normalized(snapshot, rules)
        if not self._hands:
            self._last_seen_at = now
            self._start_hand(unseen_until=now + HANDS.startup_seconds)
        if snapshot.is_blind:
            self._saw_arms_in_gap |= self._hands[-1].update_blind(snapshot, self._last_seen_at)
            return
        if now - self._last_seen_at > HANDS.min_gap_seconds:
            self._record_gap(now, hand_is_over)
        self._last_seen_at, self._saw_arms_in_gap = now, False
        self._undo_false_clearing(snapshot)
        if not self._await_deal(snapshot, hand_is_over):
            self._hands[-1].update(snapshot, rules)

    def merge_next_hand(self) -> None:
        """Merges the followed hand's log with the next, because the table was not cleared after all."""
        if self._followed and self._followed is not self._hands[-1]:
            self._merge_into(self._followed)

    def mark_hand_over(self) -> None:
        """Records that the followed hand is over, so that the next is never merged into it."""
        if self._followed:
            self._followed.has_ended = True

    def follow(self, log: ObservationLog) -> None:
        """Makes this the followed hand's log. One earlier is kept, since this may still be merged into it."""
        index = self.logs.index(log)
        self._followed = self._hands[index]
        del self._hands[: max(index - 1, 0)]

    def _start_hand(self, unseen_until: float) -> None:
        self._hands.append(HandObserver(ObservationLog(self._ids, unseen_until), bool(self._hands)))
        self._bare_since = None

    def _record_gap(self, now: float, hand_is_over: bool) -> None:
        hand, self._gap_ended_at = self._hands[-1], now
        if not self._saw_arms_in_gap:
            hand.log.record_gap(self._last_seen_at, now)
        # The table may have been cleared meanwhile. Only spreads can tell, since a pile covers its own cards.
        if self._bare_since is None and (hand_is_over or _had_spreads(hand)):
            self._bare_since = self._last_seen_at

    def _merge_into(self, hand: HandObserver) -> None:
        hand.absorb(self._hands.pop(self._hands.index(hand) + 1))
        self._bare_since = None

    def _undo_false_clearing(self, snapshot: TableSnapshot) -> None:
        """Merges the last two hands if the earlier one's cards are back where they were."""
        for earlier in self._hands[-2:-1]:
            if (
                not earlier.has_ended
                and sum(map(earlier.recognizes, clear_cards(snapshot))) >= MIN_SPREAD_SIZE
            ):
                self._merge_into(earlier)

    def _await_deal(self, snapshot: TableSnapshot, hand_is_over: bool) -> bool:
        """Returns whether the table was cleared and has no upcard yet. With one, it starts the next hand."""
        hand, now, cards = self._hands[-1], snapshot.timestamp, clear_cards(snapshot)
        if hand.pile is None:
            return False
        new = [card for card in cards if hand.spreads.known.is_new(card)]
        upcards = new if self._bare_since is None else _possible_upcards(new, hand_is_over)
        left_over = sum(card not in new or hand.spreads.known.lay_here(card) for card in cards)
        if self._bare_since is not None and len(upcards) <= 1 and left_over <= 1:
            bare_seconds = (upcards[0].still_since if upcards else now) - self._bare_since
            is_back = not all(map(hand.pile.known.is_new, upcards))
            if bare_seconds >= _seconds_to_clear(hand, hand_is_over, is_back):
                return not (upcards and self._deal(upcards[0], now))
            # However briefly the table was bare, spreads that do not come back were gathered up.
            is_fresh = bool(upcards) and upcards[0].still_since >= self._bare_since
            if is_fresh and _spreads_are_gone(hand, cards):
                gone_seconds = now - max(self._bare_since, self._gap_ended_at)
                return gone_seconds < HANDS.bare_after_spreads_seconds or not self._deal(upcards[0], now)
        # One card may be left over: a joker, or the picture on the box.
        is_covered = any(
            math.dist(patch.position, hand.pile.position) < PILE.radius for patch in snapshot.unread
        )
        if upcards or len(cards) > 1 or (is_covered and not hand_is_over and not _had_spreads(hand)):
            self._bare_since = None
        elif self._bare_since is None:
            self._bare_since = now
        return False

    def _deal(self, upcard: TrackedCard, now: float) -> bool:
        """Starts the next hand if the upcard has settled, and returns whether it did."""
        needed = HANDS.min_still_seconds if upcard.whole else HANDS.min_corner_still_seconds
        if has_settled := now - upcard.still_since >= needed:
            self._start_hand(unseen_until=self._gap_ended_at + HANDS.catch_up_seconds)
        return has_settled


def _possible_upcards(new: Cluster, hand_is_over: bool) -> Cluster:
    """An upcard is whole and alone, unlike a hand that is being sorted."""
    alone = [card for each in find_clusters(new) if not came_together(each) for card in each]
    whole = sorted((card for card in alone if card.whole), key=lambda card: card.still_since)
    return (whole[-1:] if hand_is_over else whole) or (new if len(new) == 1 else [])


def _seconds_to_clear(hand: HandObserver, hand_is_over: bool, is_back: bool) -> float:
    """Returns how long the table must be bare. `is_back` says that the card now on it was on the pile."""
    assert hand.pile is not None
    if hand_is_over:
        return HANDS.bare_after_spreads_seconds if is_back else HANDS.bare_after_end_seconds
    if is_back:
        return math.inf
    if _had_spreads(hand):
        return HANDS.bare_after_spreads_seconds
    # Taking the only discard, or covering the pile with one that cannot be read, leaves it bare too.
    if hand.pile.depth >= MIN_SPREAD_SIZE:
        return HANDS.bare_after_pile_seconds
    return HANDS.bare_after_small_pile_seconds if hand.pile.depth else math.inf


def _had_spreads(hand: HandObserver) -> bool:
    """Returns whether cards were laid that only the end of the hand takes away: a spread, or a showdown."""
    stayed = (each for each in hand.log.laid() if each.fate == "stayed")
    if hand.spreads.began_with_a_spread or any(len(each.faces) >= MIN_SPREAD_SIZE for each in stayed):
        return True
    last_discard_at = max((each.timestamp for each in hand.log.discards()), default=0.0)
    return hand.spreads.groups_seen_together_at > last_discard_at


def _spreads_are_gone(hand: HandObserver, cards: Cluster) -> bool:
    """Goes by name, since they may have been moved. One of their cards may be the next upcard."""
    laid = {face.name for each in hand.log.laid() for face in each.faces}
    return _had_spreads(hand) and sum(card.name in laid for card in cards) <= 1


def _normalized(snapshot: TableSnapshot, rules: HouseRules) -> TableSnapshot:
    # Sorted, so that a recording, which lists the doubtful cards apart, replays the same.
    cards = sorted(snapshot.cards, key=lambda card: sorted(card.track_ids))
    if rules.deck != len(DECK):
        cards = [_restrict_to_deck(card, rules.cards) for card in cards]
    return replace(snapshot, cards=tuple(cards))


def _restrict_to_deck(card: TrackedCard, deck: Cards) -> TrackedCard:
    """Drops names that a short deck lacks, unless none is left: the card may have been left in by mistake."""
    possible = [(name, chance) for name, chance in card.probabilities if name in deck]
    rest = 1 - sum(chance for name, chance in card.probabilities if name not in deck)
    scale = max(rest, sum(chance for _, chance in possible))
    probabilities = tuple((name, chance / scale) for name, chance in possible)
    return replace(card, probabilities=probabilities or card.probabilities)
