"""What a card that shows on the pile may mean."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from referee.assist.camera.inference.hypothesis import Hypothesis, Interpretation, PileCard
from referee.assist.camera.inference.turns import is_recent, turns_on
from referee.assist.camera.observations import PileObservation
from referee.rules.model.cards import DECKS, Card
from referee.rules.model.moves import Deal, Discard, Reveal
from referee.rules.play.card_locations import in_spreads
from referee.rules.play.hand_setup import is_untouched

_ONE_CORNER, _BENEATH, _NOT_MOVED, _NO_ARM = 1.0, 3.0, 2.0, 1.5
_TAKEN_UNSEEN, _FROM_ANOTHER_HAND, _PUT_STRAIGHT_BACK = 1.2, 4.0, 4.0
_NOT_TAKEN_AFTER_ALL = 2.0
_REGRETS = ((2.5, 1.4), (6.0, 3.5), (math.inf, 4.7))
"""The cost of a card being taken back, by the longest that it lay. It may also have gone unseen."""
_UPCARD_MISSED, _NO_UPCARD_YET = 4.5, 3.0
_CLEARING_UP, _DURING_A_SHOWDOWN, _OUT_OF_A_SPREAD = 2.0, 4.0, 1.5
_TAPPED_LONG_AGO, _TAPPED_AS_ANOTHER = 2.0, 2.0
_MAX_NAMES = 3

Successors = Iterator[tuple[Hypothesis, Interpretation]]


def rivals(account: Hypothesis, clue: PileObservation, limit: float) -> Successors:
    nothing = Interpretation(clue.id)
    playing = account.match.phase == "playing" and not account.is_over
    if account.hand and not playing:
        is_news = clue.face.fresh and clue.face.name not in _on_the_table(account)
        most = _CLEARING_UP if account.is_over else _DURING_A_SHOWDOWN
        yield account.charged(min(most, clue.face.firmness) * is_news), nothing
        return
    yield account.charged(clue.face.firmness * clue.face.fresh + _NOT_MOVED * (not clue.face.fresh)), nothing
    if account.hand is None:
        yield from _deals(account, clue, limit)
        return
    for card, cost in clue.face.names[:_MAX_NAMES]:
        if (named := account.charged(cost)).cost <= limit:
            yield from ((each, nothing) for each in _no_move(named, clue, card))
            yield from _already_tapped(named, clue, card)
            yield from _discarded(named, clue, card, limit)


def _on_the_table(account: Hypothesis) -> set[Card]:
    assert account.hand is not None
    shown = (card for move in account.moves if isinstance(move, Reveal) for card in move.cards or ())
    return {*shown, *in_spreads(account.hand), *(each.card for each in account.discards if not each.taken)}


def _deals(account: Hypothesis, clue: PileObservation, limit: float) -> Successors:
    card, dealer = clue.face.name, account.match.dealer
    if clue.lifted_after is not None:
        yield account.charged(_NO_UPCARD_YET), Interpretation(clue.id)
    if dealt := account.then(Deal(upcard=_if_in_the_deck(account, card))):
        cost = _doubt(clue) + account.seats.cost(dealer, clue.brought_from)
        dealt = replace(dealt, seats=account.seats.with_arm(dealer, clue.brought_from))
        yield _on_top(dealt.charged(cost), clue, card), Interpretation(clue.id, dealer, dealt.moves)
    if not clue.found and (dealt := account.then(Deal())):
        yield from _discarded(dealt.charged(_UPCARD_MISSED), clue, card, limit)


def _no_move(account: Hypothesis, clue: PileObservation, card: Card) -> Iterator[Hypothesis]:
    hand, discards = account.match.hand, account.discards
    assert hand is not None
    if clue.found or (is_untouched(hand) and not discards):
        differs = hand.top not in (None, card) and not clue.beneath
        yield _on_top(account.charged(_NO_UPCARD_YET * differs), clue, card)
    elif card in in_spreads(hand):
        yield account.charged(_OUT_OF_A_SPREAD)
    elif (depth := _depth(account, card)) is not None:
        own, above = discards[-1 - depth], discards[len(discards) - depth :]
        if not clue.whole:
            yield account
            return
        # The pile was squared, or the cards that lay on this one were taken.
        cost = _NOT_TAKEN_AFTER_ALL * own.taken + _TAKEN_UNSEEN * sum(not each.taken for each in above)
        own = replace(own, taken=clue.lifted_after is not None)
        now = (*discards[: -1 - depth], own, *(replace(each, taken=True) for each in above))
        yield account.charged(cost, discards=now)
    if clue.face.fresh and clue.whole and hand.turn is not None:
        seats = account.seats.with_arm(hand.turn, clue.brought_from)
        arms = account.seats.cost(hand.turn, clue.brought_from) + seats.cost(hand.turn, clue.lifted_by)
        lay = math.inf if clue.lifted_after is None else clue.lifted_after
        yield account.charged(arms + next(cost for most, cost in _REGRETS if lay <= most), seats=seats)


def _already_tapped(account: Hypothesis, clue: PileObservation, card: Card) -> Successors:
    for place, tapped in enumerate(account.tapped):
        move = tapped.move
        cost = _doubt(clue) + account.seats.cost(move.player, clue.brought_from) + 0.5 * place
        if move.card != card:
            cost += _TAPPED_AS_ANOTHER * bool(move.card) + _TAPPED_LONG_AGO * (not is_recent(tapped.at, clue))
            cost += coming_back(account, card, move.player)
        seats = account.seats.with_arm(move.player, clue.brought_from)
        seen = account.charged(cost, tapped=account.tapped[place + 1 :], seats=seats)
        yield _on_top(seen, clue, card, seen.match.left_of(move.player)), Interpretation(clue.id, move.player)


def _discarded(account: Hypothesis, clue: PileObservation, card: Card, limit: float) -> Successors:
    no_arm = clue.brought_from is None and len(account.seats.bearings) > 1 and not clue.unwatched
    for now, unseen in turns_on(account.charged(_doubt(clue) + _NO_ARM * no_arm), clue, limit):
        assert now.match.hand is not None
        if (player := now.match.hand.turn) is None:
            continue
        following = now.match.left_of(player)
        cost = now.seats.cost(player, clue.brought_from) + coming_back(now, card, player)
        seats = now.seats.with_arm(player, clue.brought_from)
        move = Discard(player, _if_in_the_deck(now, card))
        if now.cost + cost <= limit and (after := now.then(move)):
            cost += seats.cost(following, clue.lifted_by) * (after.match.phase == "playing")
            after = after.charged(cost, seats=seats, last_discard_at=clue.at)
            yield _on_top(after, clue, card, following), Interpretation(clue.id, player, (move,), unseen)


def _if_in_the_deck(account: Hypothesis, card: Card) -> Card | None:
    """Any other card was misread, but it came to the pile all the same."""
    return card if card in DECKS[account.match.rules.deck] else None


def _doubt(clue: PileObservation) -> float:
    faint = max(0.0, 2.5 - clue.face.firmness)
    return (
        faint + _ONE_CORNER * (not clue.whole) + _BENEATH * clue.beneath + _NOT_MOVED * (not clue.face.fresh)
    )


def coming_back(account: Hypothesis, card: Card, player: int) -> float:
    """The cost of this player having a card that has been on the pile before."""
    depth = _depth(account, card)
    if depth is None:
        return 0.0
    earlier = account.discards[-1 - depth]
    cost = _TAKEN_UNSEEN * (not earlier.taken) + _PUT_STRAIGHT_BACK * (depth == 0)
    return cost + _FROM_ANOTHER_HAND * (earlier.taker not in (None, player))


def _depth(account: Hypothesis, card: Card) -> int | None:
    return next((depth for depth, each in enumerate(reversed(account.discards)) if each.card == card), None)


def _on_top(account: Hypothesis, clue: PileObservation, card: Card, taker: int | None = None) -> Hypothesis:
    if taker is None and account.match.hand and not clue.beneath:
        taker = account.match.hand.turn
    others = tuple(each for each in account.discards if each.card != card)
    return replace(account, discards=(*others, PileCard(card, taker, clue.lifted_after is not None)))
