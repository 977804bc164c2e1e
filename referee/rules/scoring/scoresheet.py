"""A match as it would stand on paper: a line for each hand, and for each adjustment at its place."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from referee.rules.model.house_rules import HouseRules
from referee.rules.model.state import Adjustment, FinishedHand, Match
from referee.rules.scoring.payments import paid
from referee.rules.scoring.wins import credited


class ScoreLine(NamedTuple):
    """Everyone's wins and balance after one hand or adjustment."""

    points: tuple[int, ...]
    chips: tuple[int, ...]
    after: FinishedHand | Adjustment

    @property
    def rules(self) -> HouseRules:
        return self.after.rules


def lines(match: Match) -> Iterator[ScoreLine]:
    places: list[tuple[float, FinishedHand | Adjustment]] = [*enumerate(match.finished)]
    places += [(each.after_hands - 0.5, each) for each in match.adjustments]
    points = chips = (0,) * len(match.players)
    for _, each in sorted(places, key=lambda placed: placed[0]):
        if isinstance(each, Adjustment):
            points, chips = added(points, each.points), added(chips, each.chips)
        else:
            points, chips = credited(points, each.result), paid(chips, each.result.payments)
        yield ScoreLine(points, chips, each)


def after_each_hand(match: Match) -> list[ScoreLine]:
    return [line for line in lines(match) if isinstance(line.after, FinishedHand)]


def added(scores: Sequence[int], more: Sequence[int]) -> tuple[int, ...]:
    return tuple(map(sum, zip_longest(scores, more, fillvalue=0)))
