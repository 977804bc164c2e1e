"""The figures over many hands, by placement, and the limits on them."""

import math
from collections.abc import Callable, Iterable, Sequence
from statistics import median

from tools.video_generator.camera import PLACEMENTS
from tools.video_generator.scoring.comparison import HandScore

_WORTH_A_WARNING = {"lost-focus", "frozen", "mirrored", "jokers"}

_Scores = Sequence[HandScore]


def _share(counts: Callable[[HandScore], bool]) -> Callable[[_Scores], str]:
    return lambda scores: f"{sum(map(counts, scores))} of {len(scores)}"


def _interruptions_per_hand(scores: _Scores) -> float:
    return sum(len(score.questions) + len(score.warnings) for score in scores) / max(1, len(scores))


def _fouls(scores: _Scores) -> tuple[int, int]:
    """Returns how many were called, and how many there were."""
    fouls = sum(len(score.hand.fouls) for score in scores)
    return fouls - sum(len(score.uncalled) for score in scores), fouls


def _false_fouls(scores: _Scores) -> int:
    return sum(len(score.false_fouls) for score in scores)


def median_delay(scores: _Scores) -> float:
    return round(median([delay for score in scores for delay in score.delays] or [math.inf]), 2)


_COLUMNS: dict[str, Callable[[_Scores], object]] = {
    "exact": _share(lambda score: score.exact),
    "right winner": _share(lambda score: score.winners_right),
    "every wait right": _share(lambda score: score.waits_right),
    "silently wrong": lambda scores: sum(score.silently_wrong for score in scores),
    "held cards named": lambda scores: sum(len(score.held_named) for score in scores),
    "questions and warnings a hand": lambda scores: f"{_interruptions_per_hand(scores):.2f}",
    "fouls called": lambda scores: "{} of {}".format(*_fouls(scores)),
    "false fouls": _false_fouls,
    "median delay": lambda scores: f"{median_delay(scores):.1f} s",
}


def _on_time(scores: _Scores) -> list[HandScore]:
    return [score for score in scores if "late-start" not in score.video.scenarios]


def _well_placed(scores: _Scores) -> list[HandScore]:
    return [score for score in _on_time(scores) if score.video.placement != "laptop"]


def format_table(scores: _Scores) -> str:
    """Returns a Markdown table. Late starts have a row of their own, and are in no placement's."""
    groups = {
        **{
            f"`{name}`": [each for each in _on_time(scores) if each.video.placement == name]
            for name in PLACEMENTS
        },
        "late starts": [score for score in scores if "late-start" in score.video.scenarios],
        "all but `laptop` and late starts": _well_placed(scores),
        "all": list(scores),
    }
    rows: list[Iterable[object]] = [("hands", *_COLUMNS), ["---"] * (1 + len(_COLUMNS))]
    rows += [(name, *(cell(group) for cell in _COLUMNS.values())) for name, group in groups.items() if group]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def missed_limits(scores: _Scores) -> list[str]:
    well_placed, (called, fouls) = _well_placed(scores), _fouls(scores)
    sharp = [score for score in well_placed if _WORTH_A_WARNING.isdisjoint(score.video.scenarios)]
    limits = {
        "No hand is silently wrong": not any(score.silently_wrong for score in scores),
        "No held card is named": not any(score.held_named for score in scores),
        "90% of well-placed hands end with every wait right": (
            sum(score.waits_right for score in well_placed) >= 0.9 * len(well_placed)
        ),
        "A well-placed hand averages at most one question or warning": _interruptions_per_hand(well_placed)
        <= 1,
        "A well-placed, sharp hand gets no warning": not any(score.warnings for score in sharp),
        "90% of fouls are called": called >= 0.9 * fouls,
        "At most one foul in ten hands is false": 10 * _false_fouls(scores) <= len(scores),
        "The median delay is at most 1 s": median_delay(scores) <= 1,
    }
    return [limit for limit, is_met in limits.items() if not is_met]
