"""What a result from the table goes against, of all that the referee has been told."""

from collections.abc import Iterator

from msgspec.structs import replace

from referee.assist.available_actions import endings_in_use, endings_that_fit
from referee.rules.messages.wait_reasons import explain_wait
from referee.rules.model.base_types import Shown
from referee.rules.model.moves import Declare, Settle
from referee.rules.model.state import Hand, Match, Seat
from referee.rules.play.showdown import could_show, possible_totals
from referee.rules.refusals import Refusal
from referee.rules.text_format import count


def overruled_by(match: Match, move: Declare | Settle) -> list[str]:
    """A sentence for each thing."""
    return list(_by_result(match, move) if isinstance(move, Declare) else _by_hands(match, move))


def _by_result(match: Match, move: Declare) -> Iterator[str]:
    hand = match.hand
    if hand is None or move.ending not in endings_in_use(match):
        return
    fits = all(move.ending in endings_that_fit(match, winner) for winner in move.winners)
    if not fits or (None not in (move.dropper, hand.dropper) and move.dropper != hand.dropper):
        yield _how_play_stopped(match, hand)


def _by_hands(match: Match, move: Settle) -> Iterator[str]:
    hand = match.hand
    if hand and hand.dropper != move.dropper:
        if hand.dropper is not None or hand.turn is None:
            yield _how_play_stopped(match, hand)
        elif hand.seats[move.dropper].wait:
            yield f"The drop is too early. {explain_wait(match, move.dropper)}"
    for player in match.order:
        if (shown := move.hands[player]) and (doubt := _doubt(match, player, shown)):
            yield doubt


def _doubt(match: Match, player: int, shown: Shown) -> str | None:
    if match.hand is None:
        size = match.rules.hand_size
        if len(shown) > size if isinstance(shown, tuple) else shown > possible_totals(Seat(size))[-1]:
            entered = count(len(shown), "card") if isinstance(shown, tuple) else f"a total of {shown}"
            return f"{match.name(player)} has {entered}, but a hand is at most {count(size, 'card')}."
        return None
    try:  # The top discard may have been drawn on a turn that nobody entered.
        could_show(replace(match, hand=replace(match.hand, top=None)), player, shown)
    except Refusal as refusal:
        return str(refusal)
    return None


def _how_play_stopped(match: Match, hand: Hand) -> str:
    if hand.dropper is None:
        return "As this hand was entered, the stock ran out and nobody dropped."
    return f"As this hand was entered, {match.name(hand.dropper)} dropped."
