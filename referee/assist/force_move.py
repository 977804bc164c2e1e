"""Correcting whatever the referee believed against a move that the table insists on."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from referee.assist.tap_moves import Tap, moves_for
from referee.rules import refusals
from referee.rules.model import moves
from referee.rules.model.cards import total
from referee.rules.model.moves import HandMove
from referee.rules.model.state import Hand, Match, Seat
from referee.rules.play.decide import decide
from referee.rules.play.overrides import possible_counts
from referee.rules.play.showdown import possible_totals
from referee.rules.refusals import Refusal

MAX_REPAIRS = 10


class ForcedMove(Struct, frozen=True):
    moves: tuple[HandMove, ...]
    """The whole hand with the tap in it, and with whatever the referee believed against it corrected."""
    overruled: tuple[str, ...]
    """Each refusal that this gets past, in its own words."""


def repair_for(match: Match, hand: Hand, tap: Tap) -> ForcedMove | None:
    step = moves_for(match, tap)
    whole = step[0].moves if isinstance(step[0], moves.Rewrite) else (*hand.moves, *step)
    wanted = [move for move in whole if isinstance(move, HandMove)]
    undealt = replace(match, hand=None)
    overruled: list[str] = []
    for _ in range(MAX_REPAIRS):
        try:
            decide(undealt, wanted)
        except Refusal as refusal:
            at = int(str(refusal.details["move"]))
            mended = [*_cleared(decide(undealt, wanted[:at]).match, wanted[at], refusal), *wanted[at + 1 :]]
            if not at or mended == wanted:
                return None
            wanted = mended
            overruled.append(str(refusal))
        else:
            return ForcedMove(tuple(wanted), tuple(dict.fromkeys(overruled)))
    return None


def _cleared(match: Match, move: HandMove, refusal: Refusal) -> list[HandMove]:
    """The hand's moves, up to and including the refused one, with one obstacle out of its way."""
    hand = match.hand
    if hand is None:
        return [move]
    counts = {player: seat.count for player, seat in hand.seats.items()}
    fix: HandMove
    match refusal, move:
        case refusals.MustWait(), moves.Drop():
            waits = {player: seat.wait for player, seat in hand.seats.items()} | {move.player: 0}
            fix = moves.Correct(waits=match.by_player(waits))
        case refusals.AlreadyDrew(), moves.Drop():
            fix = moves.PassTo(move.player)
        case refusals.StockEmpty(), _:
            fix = moves.Correct(card_counts=match.by_player(counts))
        case refusals.WrongCardCount() | refusals.ImpossibleTotal(), moves.LaySpread() | moves.Reveal():
            held = _count_for(match, hand, move)
            if held == counts[move.player]:
                return [*_forgetting(hand.moves, hand.seats[move.player].known), move]
            fix = moves.Correct(card_counts=match.by_player(counts | {move.player: held}))
        case refusals.NotInHand(), moves.LaySpread() | moves.Hit() | moves.Discard() | moves.Reveal():
            return [*_forgetting(hand.moves, hand.seats[move.player].known), move]
        case refusals.CardElsewhere(), _:
            card = {refusal.details["card"]}
            earlier = _forgetting(hand.moves, card)
            # A card in a spread cannot be forgotten, but a shown hand can still count by its total.
            return [*earlier, *(_forgetting([move], card) if earlier == list(hand.moves) else [move])]
        case _:
            return [*hand.moves, move]
    return [*hand.moves, fix, move]


def _count_for(match: Match, hand: Hand, move: moves.LaySpread | moves.Reveal) -> int:
    """The hand size that would let this move through."""
    sizes, now = possible_counts(match, move.player), hand.seats[move.player].count
    if isinstance(move, moves.LaySpread):
        return min(
            len(move.cards) + hand.drawn, sizes[-1]
        )  # With a card over, so that nobody wins by a guess.
    if move.cards:
        return len(move.cards)
    fitting = [size for size in sizes if move.total in possible_totals(Seat(size))]
    return min(fitting, key=lambda size: abs(size - now), default=now)


def _forgetting(played: Sequence[HandMove], cards: Collection[object]) -> list[HandMove]:
    """The same moves, with these cards no longer named where a name is optional."""

    def forget(move: HandMove) -> HandMove:
        match move:
            case moves.Draw() | moves.Discard() if move.card in cards:
                return replace(move, card=None)
            case moves.Reveal() if move.cards and any(card in cards for card in move.cards):
                return moves.Reveal(move.player, total=total(move.cards))
            case moves.Deal():
                hands = move.hands and tuple(
                    None if set(held or ()) & set(cards) else held for held in move.hands
                )
                return replace(move, upcard=None if move.upcard in cards else move.upcard, hands=hands)
        return move

    return [forget(move) for move in played]
