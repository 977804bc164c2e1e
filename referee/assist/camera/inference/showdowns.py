"""Cards that are a whole hand, laid face up: a drop, an opening tonk, or a hand shown at the end."""

from collections.abc import Iterator

from msgspec.structs import replace

from referee.assist.camera.inference.card_candidates import CardCandidate, NewCards
from referee.assist.camera.inference.discards import Successors, coming_back
from referee.assist.camera.inference.hypothesis import Hypothesis, Interpretation, ends_the_hand
from referee.assist.camera.observations import LaidCardsObservation
from referee.rules.model.moves import Claim, Deal, Drop, HandMove, OpeningTonk, Reveal, StockOut
from referee.rules.model.state import Hand, clockwise
from referee.rules.play.decide import decide
from referee.rules.play.hand_setup import is_untouched

_A_DROP, _WITH_ONE_CARD, _BY_A_SPREAD, _WITHDRAWN = 1.8, 0.7, 1.5, 4.0
_AN_OPENING_TONK, _THE_STOCK_OUT = 1.0, 1.0
_OUT_OF_ORDER = 0.6
_PART_OF_A_HAND = 3.0
_MIN_DRAWS = 3
_MISREAD = 4.0
"""A hand's cards need make no spread, so little can speak against the reader."""


def rivals(account: Hypothesis, clue: LaidCardsObservation, news: NewCards, limit: float) -> Successors:
    hand = account.match.hand
    assert hand is not None
    namings = [
        naming for naming in news.namings() if naming.cost < _MISREAD or len(naming.cards) < len(news.faces)
    ]
    arm = clue.side if clue.brought_from is None else clue.brought_from
    for player, first, cost in _who_may_show(account, hand, clue, news):
        cost += account.seats.cost(player, arm, sideways=True)
        if account.cost + cost > limit:
            continue
        for moves, more in _shows(hand, player, first, namings):
            if after := account.then(*moves):
                claim = moves[0] if moves and isinstance(moves[0], OpeningTonk) else None
                shown = (card for move in moves if isinstance(move, Reveal) for card in move.cards or ())
                more += sum(coming_back(account, card, player) for card in shown)
                yield replace(after.charged(cost + more), claim=claim), Interpretation(clue.id, player, moves)


def _who_may_show(
    account: Hypothesis, hand: Hand, clue: LaidCardsObservation, news: NewCards
) -> Iterator[tuple[int, HandMove | None, float]]:
    """Each player, with the move that lets them show, if any, and the cost."""
    match = account.match
    from_whom = next(each for each in (hand.dropper, hand.turn, match.dealer) if each is not None)
    unshown = [
        player
        for player in (from_whom, *clockwise(match.order, from_whom)[:-1])
        if hand.seats[player].shown is None
    ]
    if hand.turn is None:
        yield from ((player, None, _OUT_OF_ORDER * place) for place, player in enumerate(unshown))
        return
    unlikely = _BY_A_SPREAD * bool(news.beside) + _WITHDRAWN * (clue.fate == "withdrawn")
    if hand.dropper is None:
        yield hand.turn, Drop(hand.turn), _A_DROP + unlikely + _WITH_ONE_CARD * (len(news.faces) == 1)
    elif hand.dropper in unshown:
        yield hand.dropper, None, unlikely
    if stock_may_be_out(account) and not ends_the_hand(match, StockOut(hand.turn)):
        for place, player in enumerate(unshown):
            yield player, StockOut(hand.turn), _THE_STOCK_OUT + unlikely + _OUT_OF_ORDER * place
    if is_untouched(hand) and not news.may_be_held:
        yield from ((player, OpeningTonk(()), _AN_OPENING_TONK) for player in match.order)


def _shows(
    hand: Hand, player: int, first: HandMove | None, namings: list[CardCandidate]
) -> Iterator[tuple[tuple[HandMove, ...], float]]:
    before, held = (first,) if first else (), hand.seats[player].count
    for naming in namings:
        if len(naming.cards) != held:
            continue
        if isinstance(first, OpeningTonk):
            yield (OpeningTonk((Claim(player, naming.cards),)),), naming.cost
        else:
            yield (*before, Reveal(player, naming.cards)), naming.cost
    if namings and 0 < held - len(namings[0].cards) <= 1 + (not first) and not isinstance(first, OpeningTonk):
        yield before, _PART_OF_A_HAND + 1.0 * bool(first)


def stock_may_be_out(account: Hypothesis) -> bool:
    turns = account.hand.turns_passed if account.hand else 0
    from_stock = turns - sum(each.taken for each in account.discards)
    if from_stock < _MIN_DRAWS:
        return False
    stock = decide(replace(account.match, hand=None), [Deal()]).hand.stock
    return stock is not None and from_stock >= stock - 1
