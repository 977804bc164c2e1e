"""A page of clues for each hand. It finds the pile, and sees the table cleared for the next deal."""

from itertools import count

from card_vision.video.snapshot import TableSnapshot, TrackedCard
from referee.assist.camera.observations import LaidCardsObservation, PileObservation, face_of
from referee.assist.camera.observers.card_clusters import Cluster, heaps, middle
from referee.assist.camera.observers.known_cards import is_plain
from referee.assist.camera.observers.observation_log import ObservationLog
from referee.assist.camera.observers.pile_observer import PileObserver
from referee.assist.camera.observers.spread_observer import SpreadObserver
from referee.rules.model.cards import Card
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.spreads import MIN_SPREAD_SIZE, spreads_within

_LAIN_FOR, _A_CORNER_FOR = 0.55, 3.0
"""A lone corner may be of the dealer's own hand, so it waits for a whole card to be turned up."""
_FOUND_WITHIN = 0.3
_TOGETHER = 1.0
_A_GAP = 3.0
"""Longer than this between views, and the camera was not watching."""
_CLEARED_FOR, _SPREADS_GONE_FOR, _PILE_GONE_FOR, _LONG_CLEARED = 0.8, 2.5, 7.0, 30.0
"""How long the table is bare before a deal: after a hand's end, and by what lay there if none was seen."""


class TableObserver:
    def __init__(self) -> None:
        self._ids = count()
        self.pages: list[ObservationLog] = []
        self._pile: PileObserver | None = None
        self._laying: SpreadObserver
        self._last_at = 0.0
        self._bare_since: float | None = None
        self._before_clearing: tuple[PileObserver, SpreadObserver] | None = None

    def see(self, view: TableSnapshot, rules: HouseRules, hand_is_over: bool) -> None:
        if not self.pages:
            self._turn_page(found_until=view.timestamp + _FOUND_WITHIN)
        elif view.timestamp - self._last_at > _A_GAP:
            self.pages[-1].unwatched_for(view.timestamp - self._last_at)
        self._last_at = view.timestamp
        self._see_clearing(view, hand_is_over)
        if self._pile is None:
            self._find_pile(view, rules)
        if self._pile is not None and not self._may_be_a_deal(view, hand_is_over):
            self._find_moved_pile(self._pile, view, rules)
            on_pile = [card for card in view.cards if self._is_on(self._pile, card, view)]
            self._pile.see(on_pile, view)
            self._laying.see([card for card in view.cards if card not in on_pile], view)
            self._find_true_pile(self._pile, rules)

    def rejoin(self) -> None:
        """The table was not cleared after all, so the last two pages are of one hand."""
        if len(self.pages) > 1 and self._before_clearing:
            mistaken = self.pages.pop()
            self.pages[-1].clues |= mistaken.clues
            pile, laying = self._before_clearing
            pile.known.join((self._pile or pile).known)
            laying.known.join(self._laying.known)
            self._pile, self._laying, self._before_clearing = pile, laying, None

    def keep_apart(self) -> None:
        """The hand before the last page is over, so its clues must not be taken for the next hand's."""
        self._before_clearing = None

    def forget_before(self, page: ObservationLog) -> None:
        """One earlier page stays, since this one may yet be rejoined to it."""
        del self.pages[: max(self.pages.index(page) - 1, 0)]

    def _turn_page(self, found_until: float = -1.0) -> None:
        self.pages.append(ObservationLog(self._ids, found_until))
        self._pile, self._laying, self._bare_since = None, SpreadObserver(self.pages[-1]), None

    def _is_on(self, pile: PileObserver, card: TrackedCard, view: TableSnapshot) -> bool:
        return not card.cut_off and self._laying.known.is_news(card) and pile.holds(card, view)

    def _see_clearing(self, view: TableSnapshot, hand_is_over: bool) -> None:
        if self._before_clearing and len(self.pages) > 1:
            pile, laying = self._before_clearing
            back = (not (pile.known.is_news(card) and laying.known.is_news(card)) for card in _plain(view))
            if sum(back) > 2:
                self.rejoin()
        if self._pile is None:
            return
        if self._may_be_a_deal(view, hand_is_over):
            new = self._new_cards(view, hand_is_over)
            if len(new) == 1 and view.timestamp - new[0].still_since >= (
                _LAIN_FOR if new[0].whole else _A_CORNER_FOR
            ):
                self._before_clearing = self._pile, self._laying
                self._turn_page()
            return
        # One card may be left over: a joker, or the picture on the box.
        if self._new_cards(view, hand_is_over) or len(_plain(view)) > 1:
            self._bare_since = None
        elif self._bare_since is None:
            self._bare_since = view.timestamp

    def _new_cards(self, view: TableSnapshot, hand_is_over: bool) -> Cluster:
        """An upcard shows whole, and alone. Other cards that come to a bare table are a hand being sorted."""
        new = [card for card in _plain(view) if self._laying.known.is_news(card)]
        if self._bare_since is None:
            return [card for card in new if card.whole] or new
        alone = [card for heap in heaps(new, view) if not _came_together(heap) for card in heap]
        whole = sorted((card for card in alone if card.whole), key=lambda card: card.still_since)
        return (whole[-1:] if hand_is_over else whole) or (new if len(new) == 1 else [])

    def _may_be_a_deal(self, view: TableSnapshot, hand_is_over: bool) -> bool:
        """Whether the table was cleared, and now has at most one new card on it."""
        if self._pile is None or self._bare_since is None:
            return False
        new = self._new_cards(view, hand_is_over)
        if len(new) > 1 or sum(not self._laying.known.is_news(card) for card in _plain(view)) > 1:
            return False
        bare_for = (new[0].still_since if new else view.timestamp) - self._bare_since
        is_back = not all(map(self._pile.known.is_news, new))
        if hand_is_over:
            return bare_for >= (_SPREADS_GONE_FOR if is_back else _CLEARED_FOR)
        if is_back:
            return False
        # Taking the only discard, or covering the pile with one that cannot be read, leaves it bare too.
        laid = (clue for clue in self.pages[-1].clues.values() if isinstance(clue, LaidCardsObservation))
        had_spreads = any(len(clue.faces) >= MIN_SPREAD_SIZE and clue.fate == "stayed" for clue in laid)
        if had_spreads or self._pile.depth >= MIN_SPREAD_SIZE:
            return bare_for >= (_SPREADS_GONE_FOR if had_spreads else _PILE_GONE_FOR)
        return self._pile.depth > 0 and bare_for >= _LONG_CLEARED

    def _find_pile(self, view: TableSnapshot, rules: HouseRules) -> None:
        firm = [card for card in _plain(view) if not card.hidden]
        if not firm or any(view.timestamp - card.still_since < _LAIN_FOR for card in firm):
            return
        loose = [heap for heap in heaps(firm, view) if not _is_mostly_a_spread(heap, rules)]
        loose = [
            heap
            for heap in loose
            if self.pages[-1].was_found(heap[0].still_since) or not _came_together(heap)
        ]
        if loose:
            heap = min(loose, key=lambda heap: view.distance(middle(heap), view.center))
            if len(self.pages) > 1:
                heap = max(loose, key=lambda heap: (any(card.whole for card in heap), heap[0].still_since))
            self._pile = PileObserver(self.pages[-1], middle(heap), heap[0].size)
            found = [card for card in firm if self.pages[-1].was_found(card.still_since)]
            self.pages[-1].joined_late = heap[0] in found and (len(heap) > 1 or len(found) > 2)

    def _find_moved_pile(self, pile: PileObserver, view: TableSnapshot, rules: HouseRules) -> None:
        if any(pile.holds(card, view) for card in view.cards):
            return
        for heap in heaps(_plain(view), view):
            is_settled = all(
                view.timestamp - card.still_since >= _FOUND_WITHIN and not card.has_pending_neighbor
                for card in heap
            )
            if any(map(self._laying.known.has, heap)) or not is_settled or _is_mostly_a_spread(heap, rules):
                continue
            was_pushed = sum(card.name in pile.names for card in heap) > len(heap) / 2 and pile.depth > 0
            # A card that showed while the deck was being shuffled was taken for the upcard.
            dealt_again = len(_plain(view)) == len(pile.names) == 1 and len(self.pages) > 1 and heap[0].whole
            if was_pushed or dealt_again:
                pile.place = middle(heap)
                return

    def _find_true_pile(self, pile: PileObserver, rules: HouseRules) -> None:
        """Where single cards come one on another, turn after turn, is the pile, whatever was thought."""
        page = self.pages[-1]
        if stacked := self._laying.take_stack(rules):
            for clue, card in stacked:
                face = face_of(card, 1.0)
                page.clues[clue.id] = PileObservation(
                    id=clue.id, at=clue.at, brought_from=clue.brought_from, face=face
                )
                pile.adopt(clue.id, card)


def _plain(view: TableSnapshot) -> Cluster:
    return [card for card in view.cards if is_plain(card) and not card.cut_off]


def _came_together(heap: Cluster) -> bool:
    """As a fan does. A pile grows by one card at a time."""
    times = [card.still_since for card in heap]
    return len(heap) >= MIN_SPREAD_SIZE and max(times) - min(times) < _TOGETHER


def _is_mostly_a_spread(heap: Cluster, rules: HouseRules) -> bool:
    cards = tuple(dict.fromkeys(Card(card.name) for card in heap))
    return any(len(spread.cards) >= len(cards) - 1 for spread in spreads_within(cards, rules))
