"""The figures over many hands, and their limits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from tools.video_generator.scoring.comparing import HandScore

HEADING = "| what | measured | limit | detail |\n|---|---|---|---|"


@dataclass(frozen=True)
class Figure:
    name: str
    value: float | None
    """None when the films held nothing to measure it on."""
    detail: str
    unit: str = ""
    least: float | None = None
    most: float | None = None

    @property
    def within_limit(self) -> bool:
        if self.value is None:
            return True
        return (self.least is None or self.value >= self.least) and (
            self.most is None or self.value <= self.most
        )

    def __str__(self) -> str:
        measured = "none" if self.value is None else f"{round(self.value, 2):g}{self.unit}"
        bounds = (("at least", self.least), ("at most", self.most))
        limit = "".join(f"{words} {bound:g}{self.unit}" for words, bound in bounds if bound is not None)
        return (
            f"| {self.name} | {measured} | {limit}{'' if self.within_limit else ': MISSED'} | {self.detail} |"
        )


def figures(scores: Sequence[HandScore]) -> list[Figure]:
    hands = len(scores)
    fouls = sum(score.fouls for score in scores)
    questions = sum(score.questions for score in scores)
    false_fouls = sum(len(score.false_fouls) for score in scores)
    delays = [delay for score in scores for delay in score.delays]
    return [
        _share("Hands exact", sum(score.exact for score in scores), hands, None),
        _share("Hands ending with every wait right", sum(score.waits_right for score in scores), hands, 95),
        Figure("Questions a hand", questions / hands, f"{questions} in {hands} hands", most=1),
        _share("Fouls called", fouls - sum(len(score.uncalled) for score in scores), fouls, 90),
        Figure(
            "False fouls in ten hands", 10 * false_fouls / hands, f"{false_fouls} in {hands} hands", most=1
        ),
        Figure("Held cards entered or named", sum(len(score.held_named) for score in scores), "", most=0),
        Figure(
            "Median delay", round(median(delays or [math.inf]), 2), f"{len(delays)} cards", " s", most=1.5
        ),
    ]


def _share(name: str, part: int, whole: int, least: float | None) -> Figure:
    return Figure(name, 100 * part / whole if whole else None, f"{part} of {whole}", "%", least=least)
