"""The fields that declare a hand's result, or amend it."""

from collections.abc import Sequence

from referee.assist.tap_moves import Tap
from referee.rules.messages.reasons import ENDINGS
from referee.rules.model.base_types import Ending
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Amend, Declare
from referee.rules.play.overrides import OUTLIVE_A_DROP
from referee.rules.refusals import Invalid
from referee.web.pages import form_fields


def endings_with_dropper(rules: HouseRules) -> tuple[Ending, ...]:
    """The endings for which the form asks who dropped."""
    return OUTLIVE_A_DROP if rules.final_turns else ("caught",)


def result_sent(players: Sequence[int]) -> Declare:
    ending = form_fields.chosen("ending", ENDINGS)
    if ending is None:
        raise Invalid("ending", "say how the hand ended.")
    winners = sorted(
        {*form_fields.all_chosen("winners", players), *form_fields.all_chosen("sharing", players)}
    )
    dropper = form_fields.chosen("dropper", players)
    also_lower = (
        player
        for player in form_fields.all_chosen("also_lower", players)
        if player not in (dropper, *winners)
    )
    return Declare(ending, tuple(winners), dropper, tuple(also_lower))


def as_tap(move: Declare | Amend) -> Tap:
    """Whoever skipped the question of who dropped is taken to have skipped the next one too."""
    return Tap((move,), answered=() if move.dropper is None else ("also_lower",))
