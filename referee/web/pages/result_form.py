"""The form fields that declare or amend a hand's result."""

from collections.abc import Sequence

from referee.assist.tap_moves import Tap
from referee.rules.messages.reasons import ENDING_LABELS
from referee.rules.model.base_types import Ending
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Amend, Declare
from referee.rules.play.overrides import ENDINGS_THAT_BEAT_A_DROP
from referee.rules.refusals import Invalid
from referee.web.pages import form_fields


def endings_with_dropper(rules: HouseRules) -> tuple[Ending, ...]:
    """Returns the endings for which the form asks who dropped."""
    return ENDINGS_THAT_BEAT_A_DROP if rules.final_turns else ("caught",)


def read_result(players: Sequence[int]) -> Declare:
    ending = form_fields.read_choice("ending", ENDING_LABELS)
    if ending is None:
        raise Invalid("ending", "say how the hand ended.")
    winners = {*form_fields.read_choices("winners", players), *form_fields.read_choices("sharing", players)}
    dropper = form_fields.read_choice("dropper", players)
    others = [player for player in players if player != dropper and player not in winners]
    also_lower = form_fields.read_choices("also_lower", others)
    return Declare(ending, tuple(sorted(winners)), dropper, tuple(also_lower))


def as_tap(move: Declare | Amend) -> Tap:
    """The form asks who else was lower only if it has a dropper, so only then is that marked as answered."""
    return Tap((move,), answered=() if move.dropper is None else ("also_lower",))
