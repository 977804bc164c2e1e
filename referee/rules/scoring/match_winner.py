"""Decides who has won the match."""

from collections.abc import Sequence
from itertools import islice

from referee.rules.model.house_rules import HouseRules
from referee.rules.model.state import Match
from referee.rules.scoring.running_totals import score_lines


def match_winner(points: Sequence[int], rules: HouseRules) -> int | None:
    return _sole_leader(points) if _is_target_reached(points, rules) else None


def first_to_win(match: Match) -> int | None:
    """Returns the first to reach the target in force at the time, or else the winner on current totals."""
    lines = islice(score_lines(match), match.reopened_at, None)
    winners = (match_winner(line.points, line.rules) for line in lines)
    return next((winner for winner in winners if winner is not None), match_winner(match.points, match.rules))


def leader(match: Match) -> int | None:
    return _sole_leader(match.points if match.rules.stake is None else match.chips)


def lead_is_shared(match: Match) -> bool:
    """Returns whether play continues only because the players who reached the target are tied."""
    return not match.over and _is_target_reached(match.points, match.rules)


def _is_target_reached(points: Sequence[int], rules: HouseRules) -> bool:
    return rules.target is not None and max(points) >= rules.target


def _sole_leader(scores: Sequence[int]) -> int | None:
    return scores.index(max(scores)) if scores.count(max(scores)) == 1 else None
