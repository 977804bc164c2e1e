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
    seen = len(new_cards.faces)
    candidates = [
        each
        for each in new_cards.candidates()
        if each.cost < SEARCH.max_misread_cost or len(each.cards) < seen
    ]
    arm = observation.bearing if observation.brought_from is None else observation.brought_from
    for player, first, cost in _who_may_show(hypothesis, hand, observation, new_cards):
        cost += hypothesis.seats.cost(player, arm, sideways=True)
        if hypothesis.cost + cost > limit:
            continue
        for moves, extra in _reveal_moves(hypothesis, player, first, candidates):
            if after := hypothesis.with_moves(*moves):
                claim = moves[0] if moves and isinstance(moves[0], OpeningTonk) else None
                shown = [card for move in moves if isinstance(move, Reveal) for card in move.cards or ()]
                extra += sum(returning_card_cost(hypothesis, card, player) for card in shown)
                assumptions = assuming(
                    joker=new_cards.assumes_joker(shown),
                    stock_out=isinstance(first, StockOut),
                    short_hand=not hypothesis.uncounted_hits and 0 < len(shown) < hand.seats[player].count,
                )
                yield (
                    after.plus_cost(cost + extra, claim=claim),
                    ExplainedObservation(observation.id, player, moves, assumptions),
                )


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


def _reveal_moves(
    hypothesis: Hypothesis, player: int, first: HandMove | None, candidates: list[CardCandidate]
) -> Iterator[tuple[tuple[HandMove, ...], float]]:
    costs = hypothesis.costs
    before, held = (first,) if first else (), hypothesis.match.current_hand.seats[player].count
    for candidate in candidates:
        if len(candidate.cards) != held:
            continue
        if isinstance(first, OpeningTonk):
            yield (OpeningTonk((OpeningTonkClaim(player, candidate.cards),)),), candidate.cost
        else:
            yield (*before, Reveal(player, candidate.cards)), candidate.cost
    unread = held - len(candidates[0].cards) if candidates else 0
    partial_cost = costs.partial_drop if first else costs.partial_hand
    if 0 < unread <= (1 if first else 2) and not isinstance(first, OpeningTonk):
        yield before, partial_cost
    may_have_hit = bool(hypothesis.match.current_hand.spreads) and not isinstance(first, OpeningTonk)
    if may_have_hit and 0 < unread <= max(hypothesis.uncounted_hits, 1):
        fewer = recount(hypothesis.match, player, held - unread)
        cost = costs.uncounted_hit if hypothesis.uncounted_hits else partial_cost + costs.missed_hit
        yield (*before, fewer, Reveal(player, candidates[0].cards)), candidates[0].cost + cost


def stock_may_be_out(hypothesis: Hypothesis) -> bool:
    turns = hypothesis.hand.turns_passed if hypothesis.hand else 0
    from_stock = turns - hypothesis.discarded_again - sum(each.taken for each in hypothesis.discards)
    if from_stock < SEARCH.min_stock_draws:
        return False
    stock = decide(replace(hypothesis.match, hand=None), [Deal()]).hand.stock
    # A discard that was not seen may have covered the one before it, which then seemed to be taken.
    unseen = sum(isinstance(move, Discard) and move.card is None for move in hypothesis.moves)
    return stock is not None and from_stock + unseen >= stock - 1
