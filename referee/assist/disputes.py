"""Ruling on a disputed drop, before anything is entered."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from referee.assist.overruled import overruled_by
from referee.assist.taps import Tap, Topic
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Declare, Settle
from referee.rules.model.state import FinishedHand, Match
from referee.rules.model.terms import Player, Shown
from referee.rules.play.decide import decide
from referee.rules.play.seating import new_match
from referee.rules.scoring.payments import priced


class SettledDrop(Struct, frozen=True):
    hand: FinishedHand
    overrules: list[str]
    tap: Tap
    """Puts it in the tally, for a table that has read what it overrules."""


def nameless_match(seats: int, rules: HouseRules) -> Match:
    return new_match([Player(str(seat), f"Player {seat + 1}") for seat in range(seats)], rules)


def settled(match: Match, hand: int | None, dropper: int, hands: Mapping[int, Shown]) -> SettledDrop:
    """`hand` is the number of the hand in dispute, which may have ended since. Some hands may be left out."""
    then = replace(match, over=False, winner=None, hand=match.hand if hand == match.hand_number else None)
    whole = Settle(dropper, match.by_player(hands))
    among = tuple(player for player in match.order if player in hands)
    result = decide(replace(then, order=among, dealer=dropper, hand=None), [whole]).match.finished[-1].result
    # Whoever was left out is taken to be higher, and still pays.
    move = (
        whole if among == match.order else Declare(result.ending, result.winners, dropper, result.also_lower)
    )
    ruled = FinishedHand(priced(result, match.order, match.rules), match.rules, among, match.dealer, None)
    overrules = overruled_by(then, whole)
    answered: tuple[Topic, ...] = ("also_lower", "overruling") if overrules else ("also_lower",)
    return SettledDrop(ruled, overrules, Tap((move,), hand=hand, answered=answered))
