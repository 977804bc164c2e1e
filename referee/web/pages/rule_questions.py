"""How the house rules form asks about each setting. One question changes one setting."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from referee.matches.rule_books import PLAY_SETTINGS
from referee.rules.grammar import pluralize, spell_ordinal
from referee.rules.model.house_rules import SETTINGS


@dataclass(frozen=True)
class Question:
    name: str
    text: str
    hint: str
    answers: Mapping[Any, str]
    """The label of each value. It is empty if the value is typed."""
    is_numeric: bool


def _ask(name: str, text: str = "", hint: str = "", label: Callable[[Any], str] | None = None) -> Question:
    """Builds a question. Whatever is left out comes from the setting's own wording."""
    setting = SETTINGS[name]
    if label:
        answers = {value: label(value) for value in [*[None] * setting.optional, *setting.values]}
    else:
        answers = {} if isinstance(setting.values, range) else dict(setting.values)
    return Question(name, text or setting.label, hint if text else setting.meaning, answers, not setting.many)


def _wins(count: int) -> str:
    return pluralize(count, "win")


def _turns(count: int) -> str:
    return pluralize(count, "turn") if count else "No wait"


def _first_turn(wait: int) -> str:
    return f"From your {spell_ordinal(wait + 1)} turn"


TARGET = _ask("target", "Game ends", label=lambda wins: f"At {_wins(wins)}" if wins else "When we stop")
CATCH_PAYS = _ask("catch_pays", "A caught dropper pays")

MAIN_QUESTIONS = (
    _ask("opening_wait", "When can you drop?", label=_first_turn),
    _ask("hit_wait", "If your spread is hit, do you wait to drop?"),
    _ask("hit_turns", "How long does a hit make you wait?", label=_turns),
    _ask("drop_tie", "What if someone ties the dropper?"),
    _ask("tonk_out_points", "What's tonking out worth?", label=_wins),
    _ask("opening_points", "What's a tonk on the deal worth?", label=_wins),
    _ask("wild_deuces", "Are deuces wild?"),
    _ask("jokers", "Do you play with jokers?"),
    _ask("joker_value", "What does a joker count in your hand?", label=str),
)
_REWORDED = (
    _ask("hand_size", "Cards dealt", "Nine is for five players at most."),
    _ask(
        "opening_totals",
        "Totals that tonk on the deal",
        "Leave it empty for none, as is usual with 7 or 9 cards.",
    ),
    _ask("spread_wait", label=_turns),
    _ask("catch_points", label=_wins),
)
OTHER_QUESTIONS = (
    *_REWORDED,
    *(_ask(name) for name in PLAY_SETTINGS if all(name != each.name for each in MAIN_QUESTIONS + _REWORDED)),
)
