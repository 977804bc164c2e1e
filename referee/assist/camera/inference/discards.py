"""Explains a card on the pile as an upcard, a discard, an uncovered older card, or nothing."""

from collections.abc import Iterator

from msgspec.structs import replace

from referee.assist.camera.config import SEARCH
from referee.assist.camera.inference.hypothesis import ExplainedObservation, Hypothesis, PileCard, Successors
from referee.assist.camera.inference.turns import is_recent, is_same_arm, skip_unseen_turns
from referee.assist.camera.observations import PileObservation
from referee.rules.model.cards import JOKER, Card
from referee.rules.model.moves import Deal, Discard, Reveal
from referee.rules.model.state import Match
from referee.rules.play.card_locations import cards_in_spreads
from referee.rules.play.hand_setup import is_untouched


def successors(hypothesis: Hypothesis, observation: PileObservation, limit: float) -> Successors:
    """Yields each explanation of the card, skipping most of those that cost more than `limit`."""
    costs = hypothesis.costs
    nothing, face = ExplainedObservation(observation.id), observation.face
    playing = hypothesis.match.phase == "playing" and not hypothesis.is_over
    if hypothesis.hand and not playing:
        is_new = face.fresh and face.name not in _cards_on_table(hypothesis)
        max_cost = costs.pile_card_after_end if hypothesis.is_over else costs.pile_card_in_showdown
        yield hypothesis.plus_cost(min(max_cost, face.evidence) if is_new else 0.0), nothing
        return
    yield hypothesis.plus_cost(face.evidence if face.fresh else costs.not_moved), nothing
    if hypothesis.hand is None:
        yield from _as_deal(hypothesis, observation, limit)
        return
    if observation.during_blur:
        player = hypothesis.match.current_hand.current_player
        arm_cost = hypothesis.seats.cost(player, observation.brought_from) * observation.whole
        yield hypothesis.plus_cost(costs.touch_only + arm_cost), nothing
    for card, cost in observation.face.names[: SEARCH.max_names]:
        if (named := hypothesis.plus_cost(cost)).cost <= limit:
            yield from ((each, nothing) for each in _as_no_move(named, observation, card))
            yield from _as_tapped_discard(named, observation, card)
            yield from _as_new_discard(named, observation, card, limit)


def entered_pile(match: Match) -> tuple[PileCard, ...]:
    """Returns the named discards of the hand in play, for a camera that did not see them."""
    takers: dict[Card, int] = {}
    for move in match.hand.moves if match.hand else ():
        card = move.upcard if isinstance(move, Deal) else move.card if isinstance(move, Discard) else None
        if card:
            takers.pop(card, None)
            takers[card] = match.left_of(move.player if isinstance(move, Discard) else match.dealer)
    laid = cards_in_spreads(match.hand)
    return tuple(PileCard(card, taker, taken=card in laid) for card, taker in takers.items())


def _cards_on_table(hypothesis: Hypothesis) -> set[Card]:
    shown = (card for move in hypothesis.moves if isinstance(move, Reveal) for card in move.cards or ())
    on_pile = (each.card for each in hypothesis.discards if not each.taken)
    return {*shown, *cards_in_spreads(hypothesis.hand), *on_pile} - {JOKER}


def _as_deal(hypothesis: Hypothesis, observation: PileObservation, limit: float) -> Successors:
    costs = hypothesis.costs
    card, dealer = observation.face.name, hypothesis.match.dealer
    arm, taker = observation.brought_from, observation.lifted_by
    if observation.was_lifted and (arm is None or taker is None or is_same_arm(arm, taker)):
        yield hypothesis.plus_cost(costs.false_upcard), ExplainedObservation(observation.id)
    if dealt := hypothesis.with_moves(Deal(upcard=_name_to_enter(hypothesis, observation, card))):
        cost = _visibility_cost(hypothesis, observation) + hypothesis.seats.cost(dealer, arm)
        dealt = _put_on_pile(dealt.plus_cost(cost), observation, card)
        interpretation = ExplainedObservation(observation.id, dealer, dealt.moves)
        # Only the first player may take the upcard, so an arm that does shows where they sit.
        first = dealt.match.left_of(dealer)
        for seats, extra in (dealt.seats.with_arm(dealer, arm), 0.0), (dealt.seats, costs.stray_dealer_arm):
            extra += seats.cost(first, taker)
            yield dealt.plus_cost(extra, seats=seats.with_arm(first, taker)), interpretation
    if not observation.predates_camera and (dealt := hypothesis.with_moves(Deal())):
        yield from _as_new_discard(dealt.plus_cost(costs.upcard_missed), observation, card, limit)


def _as_no_move(hypothesis: Hypothesis, observation: PileObservation, card: Card) -> Iterator[Hypothesis]:
    costs = hypothesis.costs
    hand, discards = hypothesis.match.current_hand, hypothesis.discards
    if observation.predates_camera or (is_untouched(hand) and not discards):
        differs = hand.top not in (None, card) and not observation.beneath
        yield _put_on_pile(hypothesis.plus_cost(costs.false_upcard * differs), observation, card)
    elif card in cards_in_spreads(hand) - {JOKER}:
        yield hypothesis.plus_cost(costs.spread_card_on_pile)
    elif (depth := _depth(hypothesis, card)) is not None:
        own, above = discards[-1 - depth], discards[len(discards) - depth :]
        if not observation.whole:
            yield hypothesis
            return
        # The pile was squared, or the cards that lay on this one were taken.
        taken_unseen = sum(not each.taken for each in above)
        cost = costs.not_taken_after_all * own.taken + costs.taken_unseen * taken_unseen
        own = replace(own, taken=observation.was_lifted)
        pile = (*discards[: -1 - depth], own, *(replace(each, taken=True) for each in above))
        yield hypothesis.plus_cost(cost, discards=pile)
    if observation.face.fresh and observation.whole and hand.turn is not None:
        seats = hypothesis.seats.with_arm(hand.turn, observation.brought_from)
        cost = hypothesis.seats.cost(hand.turn, observation.brought_from)
        cost += seats.cost(hand.turn, observation.lifted_by)
        yield hypothesis.plus_cost(cost + _take_back_cost(hypothesis, observation), seats=seats)


def _take_back_cost(hypothesis: Hypothesis, observation: PileObservation) -> float:
    costs, seconds = hypothesis.costs, observation.lifted_after_seconds
    if seconds is None or seconds > SEARCH.slow_take_back_seconds:
        return costs.unseen_take_back
    return costs.quick_take_back if seconds <= SEARCH.quick_take_back_seconds else costs.slow_take_back


def _as_tapped_discard(hypothesis: Hypothesis, observation: PileObservation, card: Card) -> Successors:
    costs = hypothesis.costs
    for place, tapped in enumerate(hypothesis.tapped):
        move = tapped.move
        cost = _visibility_cost(hypothesis, observation) + hypothesis.seats.cost(
            move.player, observation.brought_from
        )
        cost += costs.skipped_tap * place
        if move.card != card:
            is_old = not is_recent(tapped.timestamp, observation)
            cost += costs.tapped_other_card * bool(move.card) + costs.old_tap_seen * is_old
            cost += returning_card_cost(hypothesis, card, move.player)
        seats = hypothesis.seats.with_arm(move.player, observation.brought_from)
        seen = hypothesis.plus_cost(cost, tapped=hypothesis.tapped[place + 1 :], seats=seats)
        seen = _put_on_pile(seen, observation, card, seen.match.left_of(move.player))
        yield seen, ExplainedObservation(observation.id, move.player)


def _as_new_discard(
    hypothesis: Hypothesis, observation: PileObservation, card: Card, limit: float
) -> Successors:
    arm = observation.brought_from
    sees_arms = hypothesis.seats.sees_arms or bool(observation.arm_bearings)
    no_arm = arm is None and sees_arms and not observation.unwatched_seconds
    hypothesis = hypothesis.plus_cost(
        _visibility_cost(hypothesis, observation) + hypothesis.costs.no_arm * no_arm
    )
    for current, assumptions in skip_unseen_turns(hypothesis, observation, limit):
        if (player := current.match.current_hand.turn) is None:
            continue
        following = current.match.left_of(player)
        cost = current.seats.cost(player, arm) + returning_card_cost(current, card, player)
        seats = current.seats.with_arm(player, arm)
        move = Discard(player, _name_to_enter(current, observation, card))
        if current.cost + cost <= limit and (after := current.with_moves(move)):
            cost += seats.cost(following, observation.lifted_by) * (after.match.phase == "playing")
            after = after.plus_cost(cost, seats=seats, last_discard_at=observation.timestamp)
            after = _put_on_pile(after, observation, card, following)
            yield after, ExplainedObservation(observation.id, player, (move,), assumptions)


def _name_to_enter(hypothesis: Hypothesis, observation: PileObservation, card: Card) -> Card | None:
    """Returns None for a card that is unread, outside the deck or a toss-up, which may name a held one."""
    laid = cards_in_spreads(hypothesis.hand)
    names = [cost for name, cost in observation.face.names if name not in laid]
    is_toss_up = len(names) > 1 and names[1] - names[0] < SEARCH.min_name_lead
    return (
        None if is_toss_up or observation.face.is_unread or card not in hypothesis.match.rules.cards else card
    )


def _visibility_cost(hypothesis: Hypothesis, observation: PileObservation) -> float:
    costs = hypothesis.costs
    faint = max(0.0, SEARCH.clear_evidence - observation.face.evidence)
    cost = faint + costs.corner_only * (not observation.whole) + costs.beneath * observation.beneath
    return cost + costs.not_moved * (not observation.face.fresh)


def returning_card_cost(hypothesis: Hypothesis, card: Card, player: int) -> float:
    """Returns the cost of this player holding a card that has been on the pile before."""
    costs = hypothesis.costs
    depth = _depth(hypothesis, card)
    if depth is None:
        return 0.0
    earlier = hypothesis.discards[-1 - depth]
    cost = costs.taken_unseen * (not earlier.taken) + costs.put_straight_back * (depth == 0)
    return cost + costs.wrong_taker * (earlier.taker not in (None, player))


def _depth(hypothesis: Hypothesis, card: Card) -> int | None:
    cards = [each.card for each in reversed(hypothesis.discards)]
    return cards.index(card) if card != JOKER and card in cards else None


def _put_on_pile(
    hypothesis: Hypothesis, observation: PileObservation, card: Card, taker: int | None = None
) -> Hypothesis:
    if taker is None and hypothesis.match.hand and not observation.beneath:
        taker = hypothesis.match.hand.turn
    others = tuple(each for each in hypothesis.discards if each.card != card or card == JOKER)
    return replace(
        hypothesis,
        discards=(*others, PileCard(card, taker, observation.was_lifted)),
        discarded_again=hypothesis.discarded_again + len(hypothesis.discards) - len(others),
    )
