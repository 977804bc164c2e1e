"""The running totals after each hand and each adjustment, in order."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from referee.rules.model.house_rules import HouseRules
from referee.rules.model.results import Result
from referee.rules.model.state import Adjustment, FinishedHand, Match
from referee.rules.scoring.payments import apply_payments


class ScoreLine(NamedTuple):
    """Every player's points and chips after one hand or adjustment."""

    points: tuple[int, ...]
    chips: tuple[int, ...]
    after: FinishedHand | Adjustment

    @property
    def rules(self) -> HouseRules:
        return self.after.rules


def score_lines(match: Match) -> Iterator[ScoreLine]:
    events: list[tuple[float, FinishedHand | Adjustment]] = [*enumerate(match.finished)]
    # An adjustment sorts between the hands before and after it.
    events += [(event.after_hands - 0.5, event) for event in match.adjustments]
    points = chips = (0,) * len(match.players)
    for _, event in sorted(events, key=lambda pair: pair[0]):
        if isinstance(event, Adjustment):
            points, chips = add_scores(points, event.points), add_scores(chips, event.chips)
        else:
            points, chips = add_points(points, event.result), apply_payments(chips, event.result.payments)
        yield ScoreLine(points, chips, event)


def after_each_hand(match: Match) -> list[ScoreLine]:
    return [line for line in score_lines(match) if isinstance(line.after, FinishedHand)]


def add_scores(scores: Sequence[int], more: Sequence[int]) -> tuple[int, ...]:
    return tuple(map(sum, zip_longest(scores, more, fillvalue=0)))


def wins_for(player: int, result: Result) -> int:
    return result.points if player in result.winners else 0


def add_points(scores: Sequence[int], result: Result, sign: int = 1) -> tuple[int, ...]:
    return tuple(score + sign * wins_for(player, result) for player, score in enumerate(scores))
