"""Who has won the match."""

from collections.abc import Sequence

from referee.rules.model.house_rules import HouseRules
from referee.rules.model.state import Match
from referee.rules.scoring.wins import tallies


def match_winner(points: Sequence[int], rules: HouseRules) -> int | None:
    best = max(points)
    return points.index(best) if best >= rules.target and points.count(best) == 1 else None


def first_to_win(match: Match) -> int | None:
    """Walks the hands, each under the target that it was played to. Failing that, the totals decide."""
    for hand, tally in zip(match.finished, tallies(match), strict=True):
        if (winner := match_winner(tally, hand.rules)) is not None:
            return winner
    return match_winner(match.points, match.rules)


def lead_is_shared(match: Match) -> bool:
    """Whether play goes on only because those at the target are level."""
    return not match.over and max(match.points) >= match.rules.target
