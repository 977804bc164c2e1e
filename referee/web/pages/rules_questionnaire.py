"""The simple questions on the house rules form. Each answer sets one or more settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Final

from referee.rules.model.house_rules import DEFAULT_RULES, DOUBLE_SETTINGS, HouseRules

PRESET_VALUE: Final = object()
"""A sentinel value that means: use the preset's value."""


@dataclass(frozen=True)
class SetupAnswer:
    label: str
    settings: Mapping[str, object]
    applies_to: Callable[[HouseRules], bool]


@dataclass(frozen=True)
class SetupQuestion:
    text: str
    answers: Mapping[str, SetupAnswer]
    follow_up_settings: tuple[str, ...] = ()
    shown_for: tuple[str, ...] = ()
    """The answers for which the follow-up settings are shown."""

    def answer_for(self, rules: HouseRules) -> str:
        return next((value for value, answer in self.answers.items() if answer.applies_to(rules)), "")


def _exact_answer(label: str, **settings: object) -> SetupAnswer:
    return SetupAnswer(
        label, settings, lambda rules: all(getattr(rules, name) == value for name, value in settings.items())
    )


def _counts_doubles(rules: HouseRules) -> bool:
    return any(getattr(rules, name) > 1 for name in DOUBLE_SETTINGS)


QUESTIONS = {
    "doubles": SetupQuestion(
        "Do doubles count?",
        {
            "yes": SetupAnswer("Yes, as two", dict.fromkeys(DOUBLE_SETTINGS, PRESET_VALUE), _counts_doubles),
            "no": _exact_answer("No, as one", **dict.fromkeys(DOUBLE_SETTINGS, 1)),
        },
    ),
    "ends": SetupQuestion(
        "When does it end?",
        {
            "target": SetupAnswer(
                "At so many wins", {"target": DEFAULT_RULES.target}, lambda rules: bool(rules.target)
            ),
            "stop": _exact_answer("When we stop", target=None),
        },
        follow_up_settings=("target",),
        shown_for=("target",),
    ),
    "pays": SetupQuestion(
        "Do you play for anything?",
        {
            "no": _exact_answer("No", stake=None),
            "chips": SetupAnswer(
                "Chips", {"stake": 1, "stake_unit": "chips"}, lambda rules: rules.stake_unit == "chips"
            ),
            "cents": SetupAnswer(
                "Coins", {"stake": 25, "stake_unit": "cents"}, lambda rules: rules.stake_unit == "cents"
            ),
        },
        follow_up_settings=("stake", "catch_pays"),
        shown_for=("chips", "cents"),
    ),
    "drops": SetupQuestion(
        "When may you drop?",
        {
            "late": _exact_answer("From round 3, unless hit", opening_wait=2, hit_wait="stack"),
            "any": _exact_answer("Any time", opening_wait=0, hit_wait="off"),
        },
    ),
}
FIRST_QUESTION = "doubles"
"""The only question on the first screen. A family that plays first to five needs no others."""
BASIC_SETTINGS = ("hand_size", "wild_deuces")
"""Settings whose labels are simple enough to show among the questions."""
