"""Explains laid cards as a whole hand: a drop, an opening tonk, or a hand shown at the showdown."""

from collections.abc import Iterator

from msgspec.structs import replace

from referee.assist.camera.config import SEARCH
from referee.assist.camera.inference.card_candidates import CardCandidate, NewCards
from referee.assist.camera.inference.discards import returning_card_cost
from referee.assist.camera.inference.hypothesis import (
    ExplainedObservation,
    Hypothesis,
    Successors,
    assuming,
    ends_the_hand,
    recount,
)
from referee.assist.camera.observations import LaidCardsObservation
from referee.rules.model.cards import JOKER, Cards
from referee.rules.model.moves import (
    Deal,
    Discard,
    Drop,
    HandMove,
    OpeningTonk,
    OpeningTonkClaim,
    Reveal,
    StockOut,
)
from referee.rules.model.state import Hand, clockwise
from referee.rules.play.decide import decide
from referee.rules.play.hand_setup import is_untouched


def successors(
    hypothesis: Hypothesis, observation: LaidCardsObservation, new_cards: NewCards, limit: float
) -> Successors:
    hand = hypothesis.match.current_hand
    # Any cards can be a hand, so there is little reason to overrule the classifier, except to leave one out.
    readings = new_cards.candidates()
    candidates = [
        each
        for each in readings
        if each.cost < readings[0].cost + SEARCH.max_misread_cost or len(each.cards) < len(new_cards.faces)
    ]
    for player, first, cost in _who_may_show(hypothesis, hand, observation, new_cards) if candidates else ():
        cost += hypothesis.seats.laying_cost(player, observation.brought_from, observation.bearing)
        if hypothesis.cost + cost > limit:
            continue
        held, stock_out = hand.seats[player].count, isinstance(first, StockOut)
        for cards, extra in _possible_hands(hypothesis, player, first, candidates):
            after, moves = _show(hypothesis, player, first, cards)
            if after:
                extra += sum(returning_card_cost(hypothesis, card, player) for card in cards)
                is_short = len(cards) < held - hypothesis.uncounted_hits
                assumptions = assuming(
                    joker=new_cards.assumes_joker(cards), stock_out=stock_out, short_hand=is_short
                )
                yield (
                    after.plus_cost(cost + extra),
                    ExplainedObservation(observation.id, player, moves, assumptions),
                )
        # The rest of the hand may be unread, or lie apart. That alone is weak evidence of a drop.
        unread, before = held - len(candidates[0].cards), (first,) if first else ()
        is_partial = unread == 1 if first else unread > 0
        if is_partial and not isinstance(first, OpeningTonk) and (after := hypothesis.with_moves(*before)):
            partly_shown = {**after.partly_shown, player: candidates[0].cards}
            cost += candidates[0].cost + _partial_cost(hypothesis, first)
            after = after.plus_cost(cost, partly_shown=partly_shown)
            yield after, ExplainedObservation(observation.id, player, before, assuming(stock_out=stock_out))


def _who_may_show(
    hypothesis: Hypothesis, hand: Hand, observation: LaidCardsObservation, new_cards: NewCards
) -> Iterator[tuple[int, HandMove | None, float]]:
    """Yields each player who could be showing, the move that must come first (if any), and the cost."""
    costs = hypothesis.costs
    match = hypothesis.match
    leader = next(each for each in (hand.dropper, hand.turn, match.dealer) if each is not None)
    order = (leader, *clockwise(match.order, leader)[:-1])
    unshown = [player for player in order if hand.seats[player].shown is None]
    if hand.turn is None:
        yield from ((player, None, costs.out_of_order * place) for place, player in enumerate(unshown))
        return
    penalty = costs.shown_beside_spread * bool(new_cards.beside)
    penalty += costs.withdrawn_hand * (observation.fate == "withdrawn")
    if hand.dropper is None:
        is_one_card = len(new_cards.faces) == 1
        yield hand.turn, Drop(hand.turn), costs.drop + penalty + costs.one_card_drop * is_one_card
    elif hand.dropper in unshown:
        yield hand.dropper, None, penalty
    if stock_may_be_out(hypothesis) and not ends_the_hand(match, StockOut(hand.turn)):
        for place, player in enumerate(unshown):
            yield player, StockOut(hand.turn), costs.stock_out + penalty + costs.out_of_order * place
    if is_untouched(hand) and not new_cards.may_be_held:
        yield from ((player, OpeningTonk(()), costs.opening_tonk) for player in match.order)


def _possible_hands(
    hypothesis: Hypothesis, player: int, first: HandMove | None, candidates: list[CardCandidate]
) -> Iterator[tuple[Cards, float]]:
    """Yields the cards that may be the player's whole hand, with their cost."""
    costs, hand = hypothesis.costs, hypothesis.match.current_hand
    held, earlier = hand.seats[player].count, hypothesis.partly_shown.get(player, ())
    for each in candidates:
        if len(each.cards) == held:
            yield each.cards, each.cost
        elif len(each.cards) + len(earlier) == held and not {*each.cards} & {*earlier}:
            yield (*earlier, *each.cards), each.cost
    read, unread = candidates[0], held - len(candidates[0].cards)
    if unread == 1 and hypothesis.match.rules.jokers:
        yield (*read.cards, JOKER), read.cost + _partial_cost(hypothesis, first) - costs.joker_in_hand
    if 0 < unread <= hypothesis.uncounted_hits:
        yield read.cards, read.cost + costs.uncounted_hit
    elif unread == 1 and hand.spreads:
        yield read.cards, read.cost + _partial_cost(hypothesis, first) + costs.missed_hit


def _partial_cost(hypothesis: Hypothesis, first: HandMove | None) -> float:
    return hypothesis.costs.partial_drop if first else hypothesis.costs.partial_hand


def _show(
    hypothesis: Hypothesis, player: int, first: HandMove | None, cards: Cards
) -> tuple[Hypothesis | None, tuple[HandMove, ...]]:
    """Returns the hypothesis after the player shows these cards, and the moves that it takes."""
    moves: tuple[HandMove, ...]
    if isinstance(first, OpeningTonk):
        moves = (claim := OpeningTonk((OpeningTonkClaim(player, cards),)),)
        after = hypothesis.with_moves(claim)
        return after and replace(after, claim=claim), moves
    is_short = len(cards) < hypothesis.match.current_hand.seats[player].count
    fewer = recount(hypothesis.match, player, len(cards)) if is_short else None
    moves = *filter(None, (first, fewer)), Reveal(player, cards)
    return hypothesis.with_moves(*moves), moves


def stock_may_be_out(hypothesis: Hypothesis) -> bool:
    turns = hypothesis.hand.turns_passed if hypothesis.hand else 0
    from_stock = turns - hypothesis.discarded_again - sum(each.taken for each in hypothesis.discards)
    if from_stock < SEARCH.min_stock_draws:
        return False
    stock = decide(replace(hypothesis.match, hand=None), [Deal()]).hand.stock
    # A discard that was not seen may have covered the one before it, which then seemed to be taken.
    unseen = sum(isinstance(move, Discard) and move.card is None for move in hypothesis.moves)
    return stock is not None and from_stock + unseen >= stock - 1
