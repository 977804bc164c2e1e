"""Preconditions that several moves share. Each raises a `Refusal` if it is not met."""

from collections.abc import Sequence
from typing import TypeVar

from referee.rules.model.base_types import Phase
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.state import Hand, Match
from referee.rules.refusals import AlreadyDrew, AlreadyDropped, Invalid, NotYourTurn, WrongPhase

Item = TypeVar("Item")

_PHASE_MESSAGES: dict[Phase, str] = {
    "between_hands": "No hand is being played. Deal first.",
    "playing": "A hand is still being played.",
    "showdown": "Play has stopped, and it's time to show hands.",
    "over": "The game is over.",
}


def require_phase(match: Match, *phases: Phase) -> None:
    if match.phase not in phases:
        raise WrongPhase(_PHASE_MESSAGES[match.phase], phase=match.phase)


def require_not_over(match: Match) -> None:
    require_phase(match, "between_hands", "playing", "showdown")


def require_hand(match: Match, *phases: Phase) -> Hand:
    require_phase(match, *phases)
    return match.current_hand


def require_player(match: Match, player: int, field: str) -> None:
    if not 0 <= player < len(match.players):
        raise Invalid(field, f"there is no player {player}. They are numbered 0 to {len(match.players) - 1}.")


def require_seated(match: Match, player: int, field: str = "player") -> None:
    require_player(match, player, field)
    if player not in match.order:
        raise Invalid(field, f"{match.name(player)} is sitting out.")


def require_unique(players: Sequence[object], field: str) -> None:
    if len(set(players)) < len(players):
        raise Invalid(field, "a player is listed twice.")


def require_entry_for_each_player(match: Match, items: Sequence[object], field: str) -> None:
    if len(items) != len(match.players):
        raise Invalid(field, f"needs one entry for each of the {len(match.players)} players.")


def require_per_player(
    match: Match, items: Sequence[Item | None], field: str, *, complete: bool = True
) -> dict[int, Item]:
    """Validates a list indexed by player, with None for those who sit out, and returns it as a dict."""
    require_entry_for_each_player(match, items, field)
    given = {player: item for player, item in enumerate(items) if item is not None}
    for player in given:
        require_seated(match, player, field)
    if complete and (missing := [player for player in match.order if player not in given]):
        raise Invalid(field, f"nothing was entered for {match.name(missing[0])}.")
    return given


def require_total(total: int | None, rules: HouseRules, field: str) -> int:
    allowed = rules.allowed_totals
    if total is None or total not in allowed:
        raise Invalid(field, f"a total is a whole number from {allowed[0]} to {allowed[-1]}.")
    return total


def require_turn(match: Match, player: int) -> Hand:
    require_player(match, player, "player")
    hand = require_hand(match, "playing")
    if (turn := hand.current_player) != player:
        raise NotYourTurn(f"It's {match.name(turn)}'s turn, not {match.name(player)}'s.", player=player)
    return hand


def require_turn_start(match: Match, player: int, action: str) -> Hand:
    hand = require_turn(match, player)
    if hand.drawn:
        raise AlreadyDrew(
            f"{match.name(player)} already started this turn. You can only {action} at the start of one."
        )
    return hand


def require_no_drop(match: Match) -> None:
    if match.hand and match.hand.dropper is not None:
        raise AlreadyDropped(f"{match.name(match.hand.dropper)} dropped earlier in this hand.")
