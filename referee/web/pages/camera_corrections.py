"""The taps that correct the camera: another dealer, or another result than the one that it offers."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from referee.assist.camera.follower_output import ProposedEnding
from referee.assist.tap_moves import Tap, not_out_yet
from referee.rules.messages.descriptions import describe
from referee.rules.model.moves import Deal, Declare, Reseat
from referee.rules.model.results import Result
from referee.rules.model.state import Match
from referee.rules.play.decide import decide
from referee.rules.play.hand_setup import is_untouched
from referee.rules.refusals import Refusal
from referee.store import codec

Choice = dict[str, Any]
"""A button's `label`, and the `tap` that it sends."""


def dealer_corrections(match: Match) -> list[Choice]:
    """Empty once the first turn has begun."""
    hand = match.hand
    if match.over or (hand and not is_untouched(hand)):
        return []

    def tap(dealer: int) -> Tap:
        if hand is None:
            return Tap((Reseat(match.order, dealer=dealer),))
        deal = hand.moves[0]
        assert isinstance(deal, Deal)
        return Tap((replace(deal, dealer=dealer),), replace=0)

    others = (player for player in match.order if player != match.dealer)
    return [_choice(f"{match.name(player)} deals", tap(player), match) for player in others]


def result_corrections(match: Match, offer: ProposedEnding) -> list[Choice]:
    assert offer.result is not None
    choices = [
        _choice(describe(result, match.names), Tap((result,), answered=("overruling",)), match)
        for player in match.order
        if (player,) != offer.result.winners
        for result in dict.fromkeys(_wins_for(player, offer.result, match))
    ]
    with suppress(Refusal):
        step = not_out_yet(match, decide(match, offer.moves).match)
        choices.append(_choice("Nobody is out yet", Tap(tuple(step)), match))
    return choices


def _wins_for(player: int, offered: Result, match: Match) -> Iterator[Declare]:
    """How this player won, if the camera has the seats wrong or has misread a showdown."""
    dropper, order = offered.dropper, match.order
    if offered.rule in ("out_by_laying", "out_by_discard"):
        yield Declare(offered.ending, (player,))
    elif offered.rule == "opening_total":
        yield Declare("opening_tonk", (player,))
    elif dropper is None:
        yield Declare("stock_out", (player,))
    else:
        if offered.ending == "caught":
            shift = order.index(player) - order.index(offered.winners[0])
            yield Declare("caught", (player,), order[(order.index(dropper) + shift) % len(order)])
        if offered.ending == "drop" or player == dropper:
            yield Declare("drop", (player,))
        if player != dropper:
            yield Declare("caught", (player,), dropper)


def _choice(label: str, tap: Tap, match: Match) -> Choice:
    return {"label": label, "tap": codec.plain(replace(tap, hand=match.hand_number))}
