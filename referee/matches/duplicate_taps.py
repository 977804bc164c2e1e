"""Recognizes a tap that repeats a move which the camera has already entered."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import takewhile

from msgspec.structs import replace

from referee.assist.clarify_tap import mark_answered
from referee.assist.prompts import PromptOption, TapPrompt
from referee.assist.tap_moves import Tap
from referee.matches.camera_referee import CAMERA_DEVICE, camera_moves
from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages.descriptions import describe_move
from referee.rules.model.moves import (
    Deal,
    Discard,
    Drop,
    Hit,
    LaySpread,
    Move,
    StockOut,
    cards_in_move,
)
from referee.rules.model.state import Hand

MAX_TAP_DELAY = timedelta(seconds=8)
"""How long after the camera ends a turn a tap of End turn may still be meant for that turn."""
_TITLE = "Already counted"


def duplicate_prompt(table: LoadedMatch, tap: Tap, now: datetime) -> TapPrompt | None:
    """Returns the prompt to show instead of entering the tap, or None if it repeats nothing."""
    hand = table.match.hand
    if hand is None or tap.replace is not None or tap.hand not in (None, table.match.hand_number):
        return None
    match tap.moves:
        case [Discard(player=player, card=None)]:
            return _end_turn_prompt(table, hand, tap, player, now)
    newest_first = list(takewhile(lambda step: not step.ends_hand, reversed(table.timeline.active_steps)))
    by_camera = camera_moves(newest_first[::-1])
    entered = [move for move in hand.moves if move in by_camera]
    duplicates = {move: _find_duplicate(move, entered, hand) for move in tap.moves}
    if not any(duplicates.values()):
        return None
    message = _duplicate_message(table, [duplicate for duplicate in duplicates.values() if duplicate])
    if rest := tuple(move for move, duplicate in duplicates.items() if duplicate is None):
        option = PromptOption("Add the rest", replace(tap, moves=rest))
        return TapPrompt(message, (option,), _TITLE, is_question=True)
    return TapPrompt(message, title=_TITLE, is_notice=True)


def _end_turn_prompt(
    table: LoadedMatch, hand: Hand, tap: Tap, player: int, now: datetime
) -> TapPrompt | None:
    """The page updates as soon as the camera starts a turn, so a late End turn names the next player."""
    ended = _recent_turn_end(table, hand, now)
    if ended is None:
        return None
    if player != hand.turn:
        is_same = isinstance(ended, Discard) and ended.player == player
        return (
            TapPrompt(_duplicate_message(table, [ended]), title=_TITLE, is_notice=True) if is_same else None
        )
    if "overruling" in tap.answered:
        return None
    name = table.match.name(player)
    message = f"{describe_move(ended, table.match.names)}, and the camera already started {name}'s turn."
    option = PromptOption(f"Yes, end {name}'s turn", mark_answered(tap, "overruling"), overrules=True)
    return TapPrompt(message, (option,), f"Has {name} played already?", is_question=True, decline="No")


def _recent_turn_end(table: LoadedMatch, hand: Hand, now: datetime) -> Move | None:
    """Returns the move that began this turn, if the camera just entered it and nobody has tapped since."""
    timeline = table.timeline
    recent = takewhile(
        lambda entry: entry.device == CAMERA_DEVICE and now - entry.at <= MAX_TAP_DELAY,
        reversed(timeline.active_steps),
    )
    before = timeline.state_before(len(list(recent)))
    earlier = before.hand if before.hand_number == table.match.hand_number else None
    if earlier and earlier.turns_passed >= hand.turns_passed:
        return None
    return next(move for move in reversed(hand.moves) if isinstance(move, Deal | Discard | Drop | StockOut))


def _find_duplicate(tapped: Move, entered: Sequence[Move], hand: Hand) -> Move | None:
    """Returns the camera's move that is the same play as the tapped one, if there is one."""
    match tapped:
        case Deal(dealer=None, upcard=None, hands=None):
            return next((move for move in entered if isinstance(move, Deal)), None)
        case LaySpread():
            # The camera may have seen it laid as a shorter spread, and then hit.
            plays = [m for m in entered if isinstance(m, LaySpread | Hit) and m.player == tapped.player]
            laid = {card for move in plays for card in cards_in_move(move)}
            return tapped if tapped.cards and laid.issuperset(tapped.cards) else None
        case Discard():
            # A card can be taken and discarded again, so only the one on top is the same discard.
            last = next((move for move in reversed(hand.moves) if isinstance(move, Discard)), None)
            return tapped if tapped.card and tapped == last and tapped in entered else None
        case Deal() | Hit() | Drop() | StockOut():
            return tapped if tapped in entered else None
    return None


def _duplicate_message(table: LoadedMatch, moves: Sequence[Move]) -> str:
    descriptions = " ".join(f"{describe_move(move, table.match.names)}." for move in moves)
    return f"The camera saw it. {descriptions}"
