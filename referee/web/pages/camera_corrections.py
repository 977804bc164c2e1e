"""Buttons that correct the camera's dealer or the ending that it offers."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from referee.assist.camera.follower_output import ProposedEnding
from referee.assist.tap_moves import Tap, take_back_going_out
from referee.rules.messages.descriptions import describe_move
from referee.rules.messages.reasons import winner_line
from referee.rules.model.moves import (
    Deal,
    DeclareResult,
    Discard,
    Drop,
    Move,
    Reseat,
    Reveal,
    RewriteHand,
    StockOut,
    TurnMove,
)
from referee.rules.model.results import Result
from referee.rules.model.state import Match
from referee.rules.play.decide import decide, is_legal
from referee.rules.play.hand_setup import is_untouched
from referee.rules.refusals import Refusal
from referee.store import codec

Button = dict[str, Any]
"""A button's `label`, and the `tap` that it sends."""


def dealer_corrections(match: Match) -> list[Button]:
    """Returns a button for each other player as dealer, or none once the first turn has begun."""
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
    return [_button(f"{match.name(player)} deals", tap(player), match) for player in others]


def result_corrections(match: Match, offer: ProposedEnding) -> list[Button]:
    """Returns a button that says the hand is not over, if it can be, and one for each other result."""
    buttons = [_button(label, Tap(tuple(step)), match) for label, step in _ways_to_play_on(match, offer)]
    if proposed := offer.result:
        buttons += _stock_out_instead(match, offer)
        buttons += [
            _button(describe_move(result, match.names), _overrule(result), match)
            for player in match.order
            if (player,) != proposed.winners
            for result in dict.fromkeys(_possible_wins(player, proposed, match))
        ]
    return buttons


def _ways_to_play_on(match: Match, offer: ProposedEnding) -> Iterator[tuple[str, list[Move]]]:
    with suppress(Refusal):
        yield "Nobody is out yet", take_back_going_out(match, decide(match, offer.moves).match)
    moves = match.hand.moves if match.hand else ()
    for index, stop in enumerate(moves):
        if isinstance(stop, Drop | StockOut):
            # Under some rules the others have a last turn. Those turns stay, so the dropper's has to end.
            later = [move for move in moves[index + 1 :] if not isinstance(move, Reveal)]
            has_played_on = any(isinstance(move, TurnMove) for move in later)
            step = RewriteHand((*moves[:index], *([Discard(stop.player), *later] if has_played_on else [])))
            if is_legal(match, step):
                yield "Nobody dropped" if isinstance(stop, Drop) else "The deck didn't run out", [step]


def _stock_out_instead(match: Match, offer: ProposedEnding) -> Iterator[Button]:
    """Yields a button for whoever wins these hands with no dropper. On the table, the two look alike."""
    with suppress(Refusal):
        play = decide(match, offer.moves).match.finished[-1].play
        if play and play.dropper is not None:
            moves = (StockOut(move.player) if isinstance(move, Drop) else move for move in play.moves)
            result = decide(match, [RewriteHand(tuple(moves))]).match.finished[-1].result
            label = f"The deck ran out: {winner_line(result, match.names)}"
            yield _button(label, _overrule(DeclareResult(result.ending, result.winners)), match)


def _possible_wins(player: int, proposed: Result, match: Match) -> Iterator[DeclareResult]:
    """Yields the ways this player could have won if the camera mixed up the seats or misread a showdown."""
    dropper, order = proposed.dropper, match.order
    if proposed.rule in ("out_by_laying", "out_by_discard"):
        yield DeclareResult(proposed.ending, (player,))
    elif proposed.rule == "opening_total":
        yield DeclareResult("opening_tonk", (player,))
    elif dropper is None:
        yield DeclareResult("stock_out", (player,))
    else:
        if proposed.ending == "caught":
            shift = order.index(player) - order.index(proposed.winners[0])
            yield DeclareResult("caught", (player,), order[(order.index(dropper) + shift) % len(order)])
        if proposed.ending == "drop" or player == dropper:
            yield DeclareResult("drop", (player,))
        if player != dropper:
            yield DeclareResult("caught", (player,), dropper)


def _overrule(result: DeclareResult) -> Tap:
    """It leaves the hand's moves alone, so that Undo brings the camera's offer back."""
    return Tap((result,), answered=("overruling",))


def _button(label: str, tap: Tap, match: Match) -> Button:
    return {"label": label, "tap": codec.to_builtins(replace(tap, hand=match.hand_number))}
