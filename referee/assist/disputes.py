"""Ruling on a disputed drop, before anything is entered."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from referee.assist.overruled import overruled_by
from referee.assist.taps import Tap
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Settle
from referee.rules.model.state import FinishedHand, Match
from referee.rules.model.terms import Player, Shown
from referee.rules.play.decide import decide
from referee.rules.play.seating import new_match


class SettledDrop(Struct, frozen=True):
    hand: FinishedHand
    overrules: list[str]
    tap: Tap
    """Puts it in the tally, for a table that has read what it overrules."""


def nameless_match(seats: int, rules: HouseRules) -> Match:
    return new_match([Player(str(seat), f"Player {seat + 1}") for seat in range(seats)], rules)


def settled(match: Match, hand: int | None, dropper: int, hands: Mapping[int, Shown]) -> SettledDrop:
    """`hand` is the number of the hand in dispute, which may have ended since."""
    move = Settle(dropper, match.by_player(hands))
    then = replace(match, over=False, winner=None, hand=match.hand if hand == match.hand_number else None)
    overrules = overruled_by(then, move)
    tap = Tap((move,), hand=hand, answered=("overruling",) if overrules else ())
    return SettledDrop(decide(then, [move]).match.finished[-1], overrules, tap)
