"""What `macros/ruling.html` shows about a finished hand."""

from dataclasses import dataclass

from flask import Blueprint

from referee.matches.rule_books import count_play_differences
from referee.rules.grammar import pluralize
from referee.rules.model.base_types import Ending
from referee.rules.model.cards import Cards
from referee.rules.model.house_rules import PRESET_NAMES, PRESETS, HouseRules
from referee.rules.model.results import ReasonCode
from referee.rules.model.state import FinishedHand

pages = Blueprint("ruling", __name__)

_RULES_BY_REASON: dict[ReasonCode, str] = {
    "tie_goes_to_dropper": "The dropper wins with the lowest hand, even in a tie.",
    "tie_is_caught": "The dropper has to be lower than everyone else, so a dropper who ties is caught.",
    "over_drop_limit": "A drop over the limit is caught, whatever the others hold.",
    "stock_ran_out": "When the deck runs out, nobody scores.",
}
_RULES_BY_ENDING: dict[Ending, str] = {
    "drop": "A dropper who has the lowest hand wins.",
    "caught": "A dropper who doesn't have the lowest hand is caught, and the lowest hand wins.",
    "tonk_out": "Spreading or hitting with your last cards, with no discard, is a tonk.",
    "last_card": "Discarding your last card wins the hand.",
    "opening_tonk": "A hand that's dealt with a tonk total wins right away.",
    "stock_out": "When the deck runs out, the lowest hand wins.",
    "redeal": "Nobody scores in a redeal.",
}
_NOTES = {(True, True): "Dropped and won", (True, False): "Dropped", (False, True): "Winner"}
"""By whether the player dropped, and whether they won."""


@dataclass(frozen=True)
class ShownHandRow:
    player: int
    cards: Cards
    total: int
    wins: bool
    note: str


@pages.app_template_global()
def shown_hands(hand: FinishedHand) -> list[ShownHandRow]:
    """Returns the hands that were shown, from lowest to highest. A winner comes first in a tie."""
    result, rows = hand.result, []
    for player in hand.order:
        cards = (result.shown[player] if result.shown else None) or ()
        points = result.totals[player] if result.totals else hand.rules.total(cards) if cards else None
        wins, dropped = player in result.winners, player == result.dropper
        note = _NOTES.get((dropped, wins), "")
        if points is not None:
            rows.append(ShownHandRow(player, cards, points, wins, note))
    return sorted(rows, key=lambda row: (row.total, not row.wins))


@pages.app_template_global()
def name_rules(rules: HouseRules) -> str:
    """A target or a stake is what the game is played for, and is not a change to the preset."""
    has_changes = count_play_differences(rules, PRESETS[rules.preset])
    return PRESET_NAMES[rules.preset] + (", with your changes" if has_changes else "")


@pages.app_template_global()
def deciding_rule(hand: FinishedHand) -> str:
    """States the rule that decided the hand, and what the result is worth."""
    result = hand.result
    rule = _RULES_BY_REASON.get(result.rule) or _RULES_BY_ENDING[result.ending]
    return f"{rule} It's worth {pluralize(result.points, 'win')}." if result.winners else rule
