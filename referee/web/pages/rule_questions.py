"""How a family plays, in a few plain questions. Each answer stands for some settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Final

from referee.rules.model.house_rules import DEFAULT_RULES, DOUBLES, HouseRules

BY_THE_BOOK: Final = object()
"""In place of a value: whatever the rule book says."""


@dataclass(frozen=True)
class RuleAnswer:
    label: str
    sets: Mapping[str, object]
    holds: Callable[[HouseRules], bool]


@dataclass(frozen=True)
class RuleQuestion:
    text: str
    answers: Mapping[str, RuleAnswer]
    then: tuple[str, ...] = ()
    shown_for: tuple[str, ...] = ()
    """The settings in `then` are shown with these answers."""

    def answer_for(self, rules: HouseRules) -> str:
        return next((value for value, answer in self.answers.items() if answer.holds(rules)), "")


def _exactly(label: str, **sets: object) -> RuleAnswer:
    return RuleAnswer(
        label, sets, lambda rules: all(getattr(rules, name) == value for name, value in sets.items())
    )


def _counts_doubles(rules: HouseRules) -> bool:
    return any(getattr(rules, name) > 1 for name in DOUBLES)


QUESTIONS = {
    "doubles": RuleQuestion(
        "Do doubles count?",
        {
            "yes": RuleAnswer("Yes, as two", dict.fromkeys(DOUBLES, BY_THE_BOOK), _counts_doubles),
            "no": _exactly("No, as one", **dict.fromkeys(DOUBLES, 1)),
        },
    ),
    "ends": RuleQuestion(
        "When does it end?",
        {
            "target": RuleAnswer(
                "At so many wins", {"target": DEFAULT_RULES.target}, lambda rules: bool(rules.target)
            ),
            "stop": _exactly("When we stop", target=None),
        },
        then=("target",),
        shown_for=("target",),
    ),
    "pays": RuleQuestion(
        "Do you play for anything?",
        {
            "no": _exactly("No", stake=None),
            "chips": RuleAnswer(
                "Chips", {"stake": 1, "stake_unit": "chips"}, lambda rules: rules.stake_unit == "chips"
            ),
            "cents": RuleAnswer(
                "Coins", {"stake": 25, "stake_unit": "cents"}, lambda rules: rules.stake_unit == "cents"
            ),
        },
        then=("stake", "catch_pays"),
        shown_for=("chips", "cents"),
    ),
    "drops": RuleQuestion(
        "When may you drop?",
        {
            "late": _exactly("From round 3, unless hit", opening_wait=2, hit_wait="stack"),
            "any": _exactly("Any time", opening_wait=0, hit_wait="off"),
        },
    ),
}
FIRST_QUESTION = "doubles"
"""The only one on the first screen, so that a family that plays first to five is asked no more."""
BASIC_SETTINGS = ("hand_size", "wild_deuces")
"""Settings whose own words are plain enough to stand among the questions."""
