"""Who has won the match."""

from collections.abc import Sequence

from referee.rules.model.house_rules import HouseRules
from referee.rules.model.state import Match


def match_winner(points: Sequence[int], rules: HouseRules) -> int | None:
    best = max(points)
    return points.index(best) if best >= rules.target and points.count(best) == 1 else None


def lead_is_shared(match: Match) -> bool:
    """Whether play goes on only because those at the target are level."""
    return not match.over and max(match.points) >= match.rules.target
