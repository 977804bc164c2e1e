"""Computes the coordinates of the chart of a match's scores, hand by hand."""

from dataclasses import dataclass

from referee.rules.model.state import Adjustment, Match
from referee.rules.scoring.scoresheet import score_lines

LEFT, RIGHT, TOP, BOTTOM = 26, 310, 12, 146
MAX_TICKS = 8
LINE_GAP = 2.5
"""Players on the same score are drawn this far apart, so that no line hides another."""


@dataclass(frozen=True)
class ScoreChart:
    lines: list[str]
    """For each player, the points of an SVG polyline."""
    scores: list[tuple[int, float]]
    hands: list[tuple[int, float]]
    target: float | None


def build_score_chart(match: Match) -> ScoreChart:
    player_count = len(match.players)
    scores = [(0,) * player_count]
    for row in score_lines(match):
        if isinstance(row.after, Adjustment):  # It has no x position, so it replaces the last point.
            scores.pop()
        scores.append(row.points)
    target = match.rules.target
    highest, last_hand = max(target or 1, *match.points, *map(max, scores)), max(1, len(match.finished))

    def x(hand: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * hand / last_hand, 1)

    def y(points: int) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * points / highest, 1)

    def line(player: int) -> str:
        offset = (player - (player_count - 1) / 2) * LINE_GAP
        return " ".join(f"{x(hand)},{y(score[player]) + offset:.1f}" for hand, score in enumerate(scores))

    return ScoreChart(
        lines=[line(player) for player in range(player_count)],
        scores=[(points, y(points)) for points in range(0, highest + 1, highest // MAX_TICKS + 1)],
        hands=[(hand, x(hand)) for hand in range(1, last_hand + 1, last_hand // MAX_TICKS + 1)],
        target=y(target) if target else None,
    )
