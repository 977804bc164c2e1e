"""The geometry of a match's race to its target."""

from dataclasses import dataclass

from referee.rules.model.state import Adjustment, Match
from referee.rules.scoring.scoresheet import lines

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


def race(match: Match) -> ScoreChart:
    players = len(match.players)
    tallies = [(0,) * players]
    for written in lines(match):
        if isinstance(written.after, Adjustment):  # It has no place on the axis of hands.
            tallies.pop()
        tallies.append(written.points)
    target = match.rules.target
    highest, last = max(target or 1, *match.points, *map(max, tallies)), max(1, len(match.finished))

    def x(hand: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * hand / last, 1)

    def y(points: int) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * points / highest, 1)

    def line(player: int) -> str:
        offset = (player - (players - 1) / 2) * LINE_GAP
        return " ".join(f"{x(hand)},{y(tally[player]) + offset:.1f}" for hand, tally in enumerate(tallies))

    return ScoreChart(
        lines=[line(player) for player in range(players)],
        scores=[(points, y(points)) for points in range(0, highest + 1, highest // MAX_TICKS + 1)],
        hands=[(hand, x(hand)) for hand in range(1, last + 1, last // MAX_TICKS + 1)],
        target=y(target) if target else None,
    )
