"""Enumerates the turns that an observation could belong to: the current one or a later one."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from card_vision.video.snapshot import angle_between
from referee.assist.camera.config import SEARCH, SEATS
from referee.assist.camera.inference.hypothesis import Assumption, Hypothesis, assuming
from referee.assist.camera.observations import Observation
from referee.rules.model.moves import Discard, Drop, HandMove


def skip_unseen_turns(
    hypothesis: Hypothesis, observation: Observation, limit: float
) -> Iterator[tuple[Hypothesis, frozenset[Assumption]]]:
    """Yields the hypothesis after zero, one, two or more unseen turns, with what that assumes."""
    costs = hypothesis.costs
    if tapped := hypothesis.tapped:
        missed = sum(
            costs.recent_tap_unseen if is_recent(each.timestamp, observation) else costs.old_tap_unseen
            for each in tapped
        )
        hypothesis = hypothesis.plus_cost(missed, tapped=())
    queue = [(hypothesis, 0)]
    for current, unseen in queue:
        if current.cost > limit or current.is_over:
            continue
        yield current, assuming(unseen_round=unseen >= len(current.match.order))
        hand = current.match.hand
        if hand is None or hand.turn is None or unseen >= 2 * len(hand.seats) - 1:
            continue
        turn_ends: list[tuple[HandMove, float]] = [
            (Discard(hand.turn), _unseen_turn_cost(current, hand.turn, observation, unseen))
        ]
        if current.match.rules.final_turns and hand.dropper is None:
            turn_ends.append((Drop(hand.turn), costs.spoken_drop))
        # The unseen discard may be a card that this player took, which anyone could then have taken in turn.
        discards = tuple(
            replace(each, taker=None) if each.taker == hand.turn else each for each in current.discards
        )
        for move, cost in turn_ends:
            if current.cost + cost <= limit and (after := current.with_moves(move)):
                queue.append((after.plus_cost(cost, discards=discards), unseen + 1))


def is_recent(tapped_at: float, observation: Observation) -> bool:
    return abs(observation.timestamp - tapped_at) < SEARCH.max_tap_delay_seconds


def arm_was_seen(hypothesis: Hypothesis, player: int, arms: Sequence[float]) -> bool:
    """Returns whether one of the arms is the player's."""
    return any(hypothesis.seats.cost(player, arm) < SEARCH.max_own_arm_cost for arm in arms)


def other_arms(observation: Observation) -> list[float]:
    """Returns the arms that were at the stock or the pile, less the one that brought these cards."""
    mover, arms = observation.brought_from, observation.arm_bearings
    return [arm for arm in arms if mover is None or not is_same_arm(arm, mover)]


def is_same_arm(one: float, other: float) -> bool:
    return abs(angle_between(one, other)) <= SEATS.same_arm_degrees


def _unseen_turn_cost(hypothesis: Hypothesis, player: int, observation: Observation, unseen: int) -> float:
    costs = hypothesis.costs
    if observation.predates_camera or observation.unwatched_seconds > SEARCH.min_turn_seconds * (
        unseen + 0.5
    ):
        return costs.unwatched_turn
    if not observation.arm_bearings:
        return costs.turn_with_no_arms
    # The arm that made this move tells of no other. If a whole round went unseen, neither does any.
    if arm_was_seen(hypothesis, player, other_arms(observation)) and unseen < len(hypothesis.match.order) - 1:
        return costs.turn_with_own_arm
    return costs.turn_with_other_arms
