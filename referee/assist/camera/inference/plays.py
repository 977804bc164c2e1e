"""Explains cards laid on the table as spreads and hits, a shown hand, a foul, or nothing."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, product, takewhile

from msgspec import Struct
from msgspec.structs import replace

from referee.assist.camera.config import SEARCH
from referee.assist.camera.inference import fouls, showdowns
from referee.assist.camera.inference.card_candidates import CardCandidate, NewCards, find_new_cards
from referee.assist.camera.inference.hypothesis import (
    Assumption,
    ExplainedObservation,
    Hypothesis,
    Successors,
    assuming,
)
from referee.assist.camera.inference.turns import arm_was_seen, other_arms, skip_unseen_turns
from referee.assist.camera.observations import LaidCardsObservation
from referee.assist.camera.possible_plays import PlaySequence, as_moves, completing_cards, play_sequences
from referee.rules.model.cards import JOKER
from referee.rules.model.moves import Discard, Drop, Hit, LaySpread
from referee.rules.model.spreads import MIN_SPREAD_SIZE, fitting_cards
from referee.rules.play.decide import is_legal


class CandidatePlay(Struct, frozen=True):
    sequence: PlaySequence
    cost: float
    assumptions: frozenset[Assumption]


_Plays = list[CandidatePlay]


def successors(hypothesis: Hypothesis, observation: LaidCardsObservation, limit: float) -> Successors:
    """Yields each explanation of the laid cards, skipping most of those that cost more than `limit`."""
    costs = hypothesis.costs
    nothing, max_cost = ExplainedObservation(observation.id), _ignore_cost(hypothesis, observation)
    if hypothesis.hand is None:
        evidence = sum(face.evidence for face in observation.faces if face.fresh)
        yield hypothesis.plus_cost(min(evidence, max_cost)), nothing
        return
    new_cards = find_new_cards(observation, hypothesis)
    if not any(face.fresh for face in new_cards.faces):
        yield hypothesis, nothing
    elif hypothesis.is_over:
        yield hypothesis.plus_cost(min(new_cards.evidence, costs.ignore_after_end)), nothing
    elif new_cards.may_be_held and hypothesis.match.phase == "playing":
        yield hypothesis, nothing
        for current, _ in skip_unseen_turns(hypothesis, observation, limit):
            yield from showdowns.successors(current, observation, new_cards, limit)
    else:
        plays = list(candidate_plays(hypothesis, new_cards))
        if new_cards.may_be_held:
            max_cost = costs.ignore_held if observation.brought_from is None else costs.ignore_held_with_arm
        elif observation.fate == "grew" and any(play.cost < SEARCH.clear_play_cost for play in plays):
            max_cost += costs.ignore_grown_play * (not _may_be_dropping(hypothesis, observation))
        nothing = replace(nothing, is_partial_spread=_is_partial_spread(hypothesis, observation, new_cards))
        yield hypothesis.plus_cost(min(new_cards.evidence, max_cost)), nothing
        for current, assumptions in skip_unseen_turns(hypothesis, observation, limit):
            for successor, interpretation in chain(
                showdowns.successors(current, observation, new_cards, limit),
                fouls.successors(current, observation, new_cards),
                _on_this_turn(current, observation, plays, limit),
                _by_several_players(current, observation, plays, limit),
            ):
                yield successor, replace(interpretation, assumptions=interpretation.assumptions | assumptions)
        yield from _on_an_earlier_turn(hypothesis, observation, plays, limit)


def _ignore_cost(hypothesis: Hypothesis, laid: LaidCardsObservation) -> float:
    costs = hypothesis.costs
    return {
        "grew": costs.ignore_grown,
        "withdrawn": costs.ignore_withdrawn,
        "lying": costs.ignore_lying,
        "stayed": costs.ignore_stayed,
    }[laid.fate]


def _on_this_turn(
    hypothesis: Hypothesis, laid: LaidCardsObservation, plays: _Plays, limit: float
) -> Successors:
    costs = hypothesis.costs
    if (player := hypothesis.match.current_hand.turn) is None:
        return
    has_drawn = hypothesis.match.current_hand.drawn or arm_was_seen(hypothesis, player, laid.arm_bearings)
    if hypothesis.seats.sees_arms and not has_drawn:
        hypothesis = hypothesis.plus_cost(costs.no_draw if laid.arm_bearings else costs.no_draw_or_arms)
    may_be_drop = bool(plays) and _may_be_dropping(hypothesis, laid)
    for play in plays:
        moves = as_moves(play.sequence, player)
        if hypothesis.cost + play.cost <= limit and (after := hypothesis.with_moves(*moves)):
            interpretation = ExplainedObservation(
                laid.id, player, moves, play.assumptions, may_be_drop=may_be_drop
            )
            yield _add_play_cost(after, laid, moves, play.cost), interpretation


def _may_be_dropping(hypothesis: Hypothesis, laid: LaidCardsObservation) -> bool:
    """Returns whether the player who is up is free to drop, and was not seen to draw."""
    hand = hypothesis.match.current_hand
    if hand.turn is None or arm_was_seen(hypothesis, hand.turn, laid.arm_bearings):
        return False
    # Where no arms show, an unseen draw says nothing unless the cards are the whole hand.
    fresh = sum(face.fresh and face.is_firm for face in laid.faces)
    is_telling = hypothesis.seats.sees_arms or fresh == hand.seats[hand.turn].count
    return is_telling and is_legal(hypothesis.match, Drop(hand.turn))


def _on_an_earlier_turn(
    hypothesis: Hypothesis, laid: LaidCardsObservation, plays: _Plays, limit: float
) -> Successors:
    costs = hypothesis.costs
    tapped = {each.move.player for each in hypothesis.tapped}
    blind = _blind_turns(hypothesis, laid)
    latest_first = [move.player for move in reversed(hypothesis.moves) if isinstance(move, Discard)]
    for ago, player in enumerate(latest_first[: len(hypothesis.match.order)]):
        seconds_late = laid.timestamp - hypothesis.last_discard_at if ago == 0 else math.inf
        if (
            seconds_late < SEARCH.simultaneous_seconds
            or player in tapped
            or (player in blind and laid.brought_from is None)
        ):
            late_cost = costs.either_order
        elif seconds_late < SEARCH.just_after_seconds or laid.brought_from is None:
            late_cost = costs.seen_late
        else:
            late_cost = costs.out_of_turn
        late_cost += costs.per_turn_ago * ago
        for play in plays:
            cost = late_cost + play.cost
            if hypothesis.cost + cost + hypothesis.seats.cost(player, laid.brought_from) <= limit:
                moves = as_moves(play.sequence, player)
                if after := hypothesis.with_late_moves(player, moves):
                    after = _add_play_cost(after, laid, moves, cost)
                    yield after, ExplainedObservation(laid.id, player, moves, play.assumptions)


def _by_several_players(
    hypothesis: Hypothesis, laid: LaidCardsObservation, plays: _Plays, limit: float
) -> Successors:
    """Shares out hits that were found together among the turns that the camera could not see."""
    play = min(plays, key=lambda each: each.cost, default=None)
    turn = hypothesis.match.current_hand.turn
    if play is None or turn is None or not 1 < len(play.sequence) <= SEARCH.max_shared_hits:
        return
    players = [*reversed(_blind_turns(hypothesis, laid)), turn]
    for hitters in product(players, repeat=len(play.sequence)):
        in_order = sorted({*hitters}, key=players.index)
        cost = play.cost + hypothesis.costs.shared_hits * (len(in_order) - 1)
        cost += hypothesis.seats.cost(in_order[-1], laid.brought_from, sideways=True)
        moves = tuple(
            replace(move, player=each)
            for move, each in zip(as_moves(play.sequence, turn), hitters, strict=True)
        )
        if (
            len(in_order) == 1
            or hypothesis.cost + cost > limit
            or not all(isinstance(move, Hit) for move in moves)
        ):
            continue
        after: Hypothesis | None = hypothesis
        for move in moves:
            after = after and (
                after.with_moves(move) if move.player == turn else after.with_late_moves(move.player, (move,))
            )
        if after:
            yield after.plus_cost(cost), ExplainedObservation(laid.id, in_order[0], moves, play.assumptions)


def _blind_turns(hypothesis: Hypothesis, laid: LaidCardsObservation) -> list[int]:
    """Returns the players whose last turns the camera could not see, latest first."""
    discards = [move for move in reversed(hypothesis.moves) if isinstance(move, Discard)]
    # The last discard of a gap is found on the pile after it.
    found, earlier = discards[: bool(laid.unwatched_seconds)], discards[bool(laid.unwatched_seconds) :]
    blind = *found, *takewhile(lambda move: move.card is None, earlier)
    return [move.player for move in blind[: len(hypothesis.match.order) - 1]]


def _add_play_cost(
    hypothesis: Hypothesis, laid: LaidCardsObservation, moves: Sequence[LaySpread | Hit], cost: float
) -> Hypothesis:
    seats, player = hypothesis.seats, moves[0].player
    if any(isinstance(move, LaySpread) for move in moves):
        cost += seats.laying_cost(player, laid.brought_from, laid.bearing)
    else:
        cost += seats.cost(player, laid.brought_from, sideways=True)
    # The cards that end a hand are soon gathered up, and a full set may be turned over.
    if laid.fate == "withdrawn" and not hypothesis.is_over and not _completes_a_spread(hypothesis, laid):
        cost += hypothesis.costs.withdrawn_play
    # An arm that reaches sideways can mislead, so it teaches a seat only if it also drew.
    if player not in seats.bearings and len(other_arms(laid)) < len(laid.arm_bearings):
        seats = seats.with_arm(player, laid.brought_from)
    return hypothesis.plus_cost(cost, seats=seats)


def _completes_a_spread(hypothesis: Hypothesis, laid: LaidCardsObservation) -> bool:
    names = {face.name for face in laid.faces}
    spreads = [each.spread for each in hypothesis.hand.spreads] if hypothesis.hand else []
    return any(
        names & set(spread.cards) and not fitting_cards(spread, hypothesis.match.rules) for spread in spreads
    )


def candidate_plays(hypothesis: Hypothesis, new_cards: NewCards) -> Iterator[CandidatePlay]:
    """Yields each way to play the new cards."""
    hand, rules = hypothesis.match.current_hand, hypothesis.match.rules
    spreads = tuple(laid.spread for laid in hand.spreads)
    candidates, as_read = new_cards.candidates(), new_cards.firm_cards
    if as_read and not play_sequences(spreads, as_read, rules):
        if rules.jokers:
            candidates.append(CardCandidate((*as_read, JOKER), hypothesis.costs.unseen_joker))
        # Infer an unread card only if just one card fits, so that it cannot be one in a player's hand.
        elif len(only := completing_cards(spreads, as_read, rules)) == 1:
            candidates.append(CardCandidate((*as_read, *only), hypothesis.costs.unread_card))
    for candidate in candidates:
        for sequence in play_sequences(spreads, candidate.cards, rules):
            cost = candidate.cost + _position_cost(hypothesis, sequence, new_cards)
            yield CandidatePlay(sequence, cost, assuming(joker=new_cards.assumes_joker(candidate.cards)))


def _position_cost(hypothesis: Hypothesis, sequence: PlaySequence, new_cards: NewCards) -> float:
    costs = hypothesis.costs
    hit = {play[0] for play in sequence if isinstance(play[0], int)}
    new_spreads = sum(not isinstance(play[0], int) for play in sequence)
    beside, nearest = {index for index, _ in new_cards.beside}, new_cards.nearest_spread()
    cost = costs.away_from_spread * len(hit - beside)
    cost += costs.extra_spread * max(0, new_spreads + bool(hit) - 1)
    return cost + costs.nearer_spread * bool(nearest is not None and nearest not in hit)


def _is_partial_spread(hypothesis: Hypothesis, laid: LaidCardsObservation, new_cards: NewCards) -> bool:
    cards = new_cards.firm_cards
    if laid.fate != "stayed" or new_cards.beside or hypothesis.is_over:
        return False
    return len(cards) == MIN_SPREAD_SIZE - 1 and bool(completing_cards((), cards, hypothesis.match.rules))
