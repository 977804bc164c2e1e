"""Explains a card on the pile as an upcard, a discard, an uncovered older card, or nothing."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from referee.assist.camera.inference.hypothesis import ExplainedObservation, Hypothesis, PileCard, Successors
from referee.assist.camera.inference.turns import is_recent, skip_unseen_turns
from referee.assist.camera.observations import PileObservation
from referee.rules.model.cards import Card
from referee.rules.model.moves import Deal, Discard, Reveal
from referee.rules.play.card_locations import cards_in_spreads
from referee.rules.play.hand_setup import is_untouched

_CORNER_ONLY_COST = 1.0
_BENEATH_COST = 3.0
_NOT_MOVED_COST = 2.0
_NO_ARM_COST = 1.5
_TAKEN_UNSEEN_COST = 1.2
_WRONG_TAKER_COST = 4.0
_PUT_STRAIGHT_BACK_COST = 4.0
_NOT_TAKEN_AFTER_ALL_COST = 2.0
# The cost of a discard being taken back, as (most seconds on the pile, cost). The last covers an unseen lift.
_TAKE_BACK_COSTS = ((2.5, 1.4), (6.0, 3.5), (math.inf, 4.7))
_UPCARD_MISSED_COST = 4.5
_FALSE_UPCARD_COST = 3.0
_IGNORE_AFTER_END_COST = 2.0
_IGNORE_IN_SHOWDOWN_COST = 4.0
_SPREAD_CARD_COST = 1.5
_OLD_TAP_COST = 2.0
_SKIPPED_TAP_COST = 0.5
_TAPPED_OTHER_CARD_COST = 2.0
_MAX_NAMES = 3


def successors(hypothesis: Hypothesis, observation: PileObservation, limit: float) -> Successors:
    """Yields each explanation of the card, skipping most of those that cost more than `limit`."""
    nothing, face = ExplainedObservation(observation.id), observation.face
    playing = hypothesis.match.phase == "playing" and not hypothesis.is_over
    if hypothesis.hand and not playing:
        is_new = face.fresh and face.name not in _cards_on_table(hypothesis)
        max_cost = _IGNORE_AFTER_END_COST if hypothesis.is_over else _IGNORE_IN_SHOWDOWN_COST
        yield hypothesis.plus_cost(min(max_cost, face.evidence) if is_new else 0.0), nothing
        return
    yield hypothesis.plus_cost(face.evidence if face.fresh else _NOT_MOVED_COST), nothing
    if hypothesis.hand is None:
        yield from _as_deal(hypothesis, observation, limit)
        return
    for card, cost in observation.face.names[:_MAX_NAMES]:
        if (named := hypothesis.plus_cost(cost)).cost <= limit:
            yield from ((each, nothing) for each in _as_no_move(named, observation, card))
            yield from _as_tapped_discard(named, observation, card)
            yield from _as_new_discard(named, observation, card, limit)


def _cards_on_table(hypothesis: Hypothesis) -> set[Card]:
    shown = (card for move in hypothesis.moves if isinstance(move, Reveal) for card in move.cards or ())
    on_pile = (each.card for each in hypothesis.discards if not each.taken)
    return {*shown, *cards_in_spreads(hypothesis.hand), *on_pile}


def _as_deal(hypothesis: Hypothesis, observation: PileObservation, limit: float) -> Successors:
    card, dealer = observation.face.name, hypothesis.match.dealer
    if observation.was_lifted:
        yield hypothesis.plus_cost(_FALSE_UPCARD_COST), ExplainedObservation(observation.id)
    if dealt := hypothesis.with_moves(Deal(upcard=_if_in_the_deck(hypothesis, card))):
        cost = _visibility_cost(observation) + hypothesis.seats.cost(dealer, observation.brought_from)
        dealt = dealt.plus_cost(cost, seats=hypothesis.seats.with_arm(dealer, observation.brought_from))
        yield (
            _put_on_pile(dealt, observation, card),
            ExplainedObservation(observation.id, dealer, dealt.moves),
        )
    if not observation.predates_camera and (dealt := hypothesis.with_moves(Deal())):
        yield from _as_new_discard(dealt.plus_cost(_UPCARD_MISSED_COST), observation, card, limit)


def _as_no_move(hypothesis: Hypothesis, observation: PileObservation, card: Card) -> Iterator[Hypothesis]:
    hand, discards = hypothesis.match.current_hand, hypothesis.discards
    if observation.predates_camera or (is_untouched(hand) and not discards):
        differs = hand.top not in (None, card) and not observation.beneath
        yield _put_on_pile(hypothesis.plus_cost(_FALSE_UPCARD_COST * differs), observation, card)
    elif card in cards_in_spreads(hand):
        yield hypothesis.plus_cost(_SPREAD_CARD_COST)
    elif (depth := _depth(hypothesis, card)) is not None:
        own, above = discards[-1 - depth], discards[len(discards) - depth :]
        if not observation.whole:
            yield hypothesis
            return
        # The pile was squared, or the cards that lay on this one were taken.
        taken_unseen = sum(not each.taken for each in above)
        cost = _NOT_TAKEN_AFTER_ALL_COST * own.taken + _TAKEN_UNSEEN_COST * taken_unseen
        own = replace(own, taken=observation.was_lifted)
        pile = (*discards[: -1 - depth], own, *(replace(each, taken=True) for each in above))
        yield hypothesis.plus_cost(cost, discards=pile)
    if observation.face.fresh and observation.whole and hand.turn is not None:
        seats = hypothesis.seats.with_arm(hand.turn, observation.brought_from)
        cost = hypothesis.seats.cost(hand.turn, observation.brought_from)
        cost += seats.cost(hand.turn, observation.lifted_by)
        seconds = math.inf if observation.lifted_after_seconds is None else observation.lifted_after_seconds
        cost += next(extra for longest, extra in _TAKE_BACK_COSTS if seconds <= longest)
        yield hypothesis.plus_cost(cost, seats=seats)


def _as_tapped_discard(hypothesis: Hypothesis, observation: PileObservation, card: Card) -> Successors:
    for place, tapped in enumerate(hypothesis.tapped):
        move = tapped.move
        cost = _visibility_cost(observation) + hypothesis.seats.cost(move.player, observation.brought_from)
        cost += _SKIPPED_TAP_COST * place
        if move.card != card:
            is_old = not is_recent(tapped.timestamp, observation)
            cost += _TAPPED_OTHER_CARD_COST * bool(move.card) + _OLD_TAP_COST * is_old
            cost += returning_card_cost(hypothesis, card, move.player)
        seats = hypothesis.seats.with_arm(move.player, observation.brought_from)
        seen = hypothesis.plus_cost(cost, tapped=hypothesis.tapped[place + 1 :], seats=seats)
        seen = _put_on_pile(seen, observation, card, seen.match.left_of(move.player))
        yield seen, ExplainedObservation(observation.id, move.player)


def _as_new_discard(
    hypothesis: Hypothesis, observation: PileObservation, card: Card, limit: float
) -> Successors:
    arm = observation.brought_from
    no_arm = arm is None and len(hypothesis.seats.bearings) > 1 and not observation.unwatched_seconds
    hypothesis = hypothesis.plus_cost(_visibility_cost(observation) + _NO_ARM_COST * no_arm)
    for current, unseen in skip_unseen_turns(hypothesis, observation, limit):
        if (player := current.match.current_hand.turn) is None:
            continue
        following = current.match.left_of(player)
        cost = current.seats.cost(player, arm) + returning_card_cost(current, card, player)
        seats = current.seats.with_arm(player, arm)
        move = Discard(player, _if_in_the_deck(current, card))
        if current.cost + cost <= limit and (after := current.with_moves(move)):
            cost += seats.cost(following, observation.lifted_by) * (after.match.phase == "playing")
            after = after.plus_cost(cost, seats=seats, last_discard_at=observation.timestamp)
            after = _put_on_pile(after, observation, card, following)
            yield after, ExplainedObservation(observation.id, player, (move,), unseen)


def _if_in_the_deck(hypothesis: Hypothesis, card: Card) -> Card | None:
    """Returns None for a card outside the deck: it was misread, but some card did come to the pile."""
    return card if card in hypothesis.match.rules.cards else None


def _visibility_cost(observation: PileObservation) -> float:
    faint = max(0.0, 2.5 - observation.face.evidence)
    cost = faint + _CORNER_ONLY_COST * (not observation.whole) + _BENEATH_COST * observation.beneath
    return cost + _NOT_MOVED_COST * (not observation.face.fresh)


def returning_card_cost(hypothesis: Hypothesis, card: Card, player: int) -> float:
    """Returns the cost of this player holding a card that has been on the pile before."""
    depth = _depth(hypothesis, card)
    if depth is None:
        return 0.0
    earlier = hypothesis.discards[-1 - depth]
    cost = _TAKEN_UNSEEN_COST * (not earlier.taken) + _PUT_STRAIGHT_BACK_COST * (depth == 0)
    return cost + _WRONG_TAKER_COST * (earlier.taker not in (None, player))


def _depth(hypothesis: Hypothesis, card: Card) -> int | None:
    cards = [each.card for each in reversed(hypothesis.discards)]
    return cards.index(card) if card in cards else None


def _put_on_pile(
    hypothesis: Hypothesis, observation: PileObservation, card: Card, taker: int | None = None
) -> Hypothesis:
    if taker is None and hypothesis.match.hand and not observation.beneath:
        taker = hypothesis.match.hand.turn
    others = tuple(each for each in hypothesis.discards if each.card != card)
    return replace(hypothesis, discards=(*others, PileCard(card, taker, observation.was_lifted)))
