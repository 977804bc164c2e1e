"""Computes the coordinates of the chart of a match's scores, hand by hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from referee.history.score_sheet import list_participants
from referee.rules.messages.amounts import format_balance
from referee.rules.model.state import Adjustment, Match
from referee.rules.scoring.running_totals import score_lines

WIDTH, RIGHT, TOP = 320, 286, 14
MIN_PLOT_HEIGHT, AXIS_HEIGHT, DIGIT_WIDTH = 140, 30, 8
MAX_SCORE_TICKS, MAX_HAND_TICKS = 5, 10
LINE_GAP = 2.5
"""Players on the same score are drawn this far apart, so that no line hides another."""
MARKER_GAP = 23


@dataclass(frozen=True)
class ChartLine:
    player: int
    points: str
    """The points of an SVG polyline."""
    end_y: float
    marker_y: float
    """Where the player's initial goes: by the end of the line, and clear of the others."""


@dataclass(frozen=True)
class ScoreChart:
    height: int
    left: int
    lines: list[ChartLine]
    scores: list[tuple[str, float]]
    hands: list[tuple[int, float]]
    target: float | None
    width: int = WIDTH
    right: int = RIGHT


def build_score_chart(match: Match) -> ScoreChart:
    """Charts the balances in a match with a stake, and the wins in any other."""
    players, scores = list_participants(match), _scores_by_hand(match)
    target = None if match.has_chips else match.rules.target
    lowest, highest = min(0, *map(min, scores)), max(target or 1, *map(max, scores))
    step = _round_step(highest - lowest, MAX_SCORE_TICKS)
    ticks = {
        tick: format_balance(tick, match.rules, match.currency) if match.has_chips else str(tick)
        for tick in range(-(-lowest // step) * step, highest + 1, step)
    }
    left, last_hand = DIGIT_WIDTH * (1 + max(map(len, ticks.values()))), max(1, len(match.finished))
    bottom = TOP + max(MIN_PLOT_HEIGHT, MARKER_GAP * (len(players) - 1))

    def x(hand: int) -> float:
        return round(left + (RIGHT - left) * hand / last_hand, 1)

    def y(score: int, offset: float = 0) -> float:
        return round(bottom - (bottom - TOP) * (score - lowest) / (highest - lowest) + offset, 1)

    offsets = {player: (index - (len(players) - 1) / 2) * LINE_GAP for index, player in enumerate(players)}
    heights = {player: [y(score[player], offsets[player]) for score in scores] for player in players}
    markers = _spread_apart({player: line[-1] for player, line in heights.items()}, bottom)
    hand_step = _round_step(last_hand, MAX_HAND_TICKS)
    return ScoreChart(
        height=bottom + AXIS_HEIGHT,
        left=left,
        lines=[
            ChartLine(
                player, " ".join(f"{x(n)},{at}" for n, at in enumerate(line)), line[-1], markers[player]
            )
            for player, line in heights.items()
        ],
        scores=[(label, y(tick)) for tick, label in ticks.items()],
        hands=[(hand, x(hand)) for hand in range(hand_step, last_hand + 1, hand_step)],
        target=y(target) if target else None,
    )


def _scores_by_hand(match: Match) -> list[tuple[int, ...]]:
    scores = [(0,) * len(match.players)]
    for line in score_lines(match):
        if isinstance(line.after, Adjustment):  # It has no x position, so it replaces the last point.
            scores.pop()
        scores.append(line.chips if match.has_chips else line.points)
    return scores


def _round_step(span: int, max_steps: int) -> int:
    """Returns the smallest of 1, 2, 5, 10, 20, 50… that covers the span in that many steps."""
    steps: Iterator[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step * max_steps >= span)


def _spread_apart(heights: dict[int, float], bottom: int) -> dict[int, float]:
    """Pushes overlapping markers down, but leaves room above `bottom` for the rest."""
    spread, ceiling = {}, float(TOP)
    for index, player in enumerate(sorted(heights, key=heights.__getitem__)):
        floor = bottom - MARKER_GAP * (len(heights) - 1 - index)
        spread[player] = round(min(max(heights[player], ceiling), floor), 1)
        ceiling = spread[player] + MARKER_GAP
    return spread
