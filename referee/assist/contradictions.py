"""Finds where a result that the players enter contradicts the hand as it was recorded."""

from collections.abc import Iterator

from msgspec.structs import replace

from referee.assist.available_actions import endings_in_use, endings_that_fit
from referee.rules.grammar import pluralize
from referee.rules.messages.reasons import explain_wait
from referee.rules.model.base_types import ShownHand
from referee.rules.model.moves import DeclareResult, JudgeDrop
from referee.rules.model.state import Hand, Match
from referee.rules.play.showdown import require_could_show
from referee.rules.refusals import Refusal


def find_contradictions(match: Match, move: DeclareResult | JudgeDrop) -> list[str]:
    """Returns a sentence for each contradiction."""
    if isinstance(move, JudgeDrop):
        return list(_check_shown_hands(match, move))
    hand = match.hand
    if hand is None or move.ending not in endings_in_use(match):
        return []
    fits = all(move.ending in endings_that_fit(match, winner) for winner in move.winners)
    is_other_dropper = None not in (move.dropper, hand.dropper) and move.dropper != hand.dropper
    return [_describe_stop(match, hand)] if is_other_dropper or not fits else []


def _check_shown_hands(match: Match, move: JudgeDrop) -> Iterator[str]:
    hand = match.hand
    if hand and hand.dropper != move.dropper:
        if hand.dropper is not None or hand.turn is None:
            yield _describe_stop(match, hand)
        elif hand.seats[move.dropper].wait:
            yield f"It's too early to drop. {explain_wait(match, move.dropper)}"
    for player in match.order:
        shown = move.hands[player]
        if shown is not None and (problem := _check_shown_hand(match, player, shown)):
            yield problem


def _check_shown_hand(match: Match, player: int, shown: ShownHand) -> str | None:
    if match.hand is None:
        size = match.rules.hand_size
        if len(shown) > size if isinstance(shown, tuple) else shown > match.rules.total_range(size)[-1]:
            entered = pluralize(len(shown), "card") if isinstance(shown, tuple) else f"a total of {shown}"
            return f"{match.name(player)} has {entered}, but a hand is at most {pluralize(size, 'card')}."
        return None
    try:  # The top discard may have been drawn on a turn that nobody entered.
        require_could_show(replace(match, hand=replace(match.hand, top=None)), player, shown)
    except Refusal as refusal:
        return str(refusal)
    return None


def _describe_stop(match: Match, hand: Hand) -> str:
    if hand.dropper is None:
        return "The app shows that the deck ran out and nobody dropped."
    return f"The app shows that {match.name(hand.dropper)} dropped."
