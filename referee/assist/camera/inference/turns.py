"""Enumerates the turns that an observation could belong to: the current one or a later one."""

from collections.abc import Iterator

from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import Observation
from referee.rules.model.moves import Discard, Drop, HandMove

# The cost of a turn that the camera missed, by what it saw of the players' arms:
_OWN_ARM_SEEN_COST = 2.0
_NO_ARMS_SEEN_COST = 4.0
_OTHER_ARMS_SEEN_COST = 5.5
_UNWATCHED_COST = 0.6
# The cost of a tapped discard that the camera missed:
_RECENT_TAP_COST = 2.5
_OLD_TAP_COST = 0.5
_SPOKEN_DROP_COST = 4.0
_MAX_OWN_ARM_COST = 1.5
_MIN_TURN_SECONDS = 4.0
_MAX_TAP_DELAY_SECONDS = 6.0  # Between a move and the tap that enters it.


def skip_unseen_turns(
    hypothesis: Hypothesis, observation: Observation, limit: float
) -> Iterator[tuple[Hypothesis, int]]:
    """Yields the hypothesis after zero, one, two or more unseen turns, each with that number."""
    if tapped := hypothesis.tapped:
        missed = sum(
            _RECENT_TAP_COST if is_recent(each.timestamp, observation) else _OLD_TAP_COST for each in tapped
        )
        hypothesis = hypothesis.plus_cost(missed, tapped=())
    queue = [(hypothesis, 0)]
    for current, unseen in queue:
        if current.cost > limit or current.is_over:
            continue
        yield current, unseen
        hand = current.match.hand
        if hand is None or hand.turn is None or unseen >= 2 * len(hand.seats) - 1:
            continue
        turn_ends: list[tuple[HandMove, float]] = [
            (Discard(hand.turn), _unseen_turn_cost(current, hand.turn, observation, unseen))
        ]
        if current.match.rules.final_turns and hand.dropper is None:
            turn_ends.append((Drop(hand.turn), _SPOKEN_DROP_COST))
        for move, cost in turn_ends:
            if current.cost + cost <= limit and (after := current.with_moves(move)):
                queue.append((after.plus_cost(cost), unseen + 1))


def is_recent(tapped_at: float, observation: Observation) -> bool:
    return abs(observation.timestamp - tapped_at) < _MAX_TAP_DELAY_SECONDS


def arm_was_seen(hypothesis: Hypothesis, player: int, observation: Observation) -> bool:
    """Returns whether the player's arm has been at the stock or the pile."""
    return any(hypothesis.seats.cost(player, arm) < _MAX_OWN_ARM_COST for arm in observation.arm_bearings)


def _unseen_turn_cost(hypothesis: Hypothesis, player: int, observation: Observation, unseen: int) -> float:
    if observation.predates_camera or observation.unwatched_seconds > _MIN_TURN_SECONDS * (unseen + 0.5):
        return _UNWATCHED_COST
    if not observation.arm_bearings:
        return _NO_ARMS_SEEN_COST
    # If a whole round went unseen, the arms belong to the two moves that were seen.
    if arm_was_seen(hypothesis, player, observation) and unseen < len(hypothesis.match.order) - 1:
        return _OWN_ARM_SEEN_COST
    return _OTHER_ARMS_SEEN_COST
