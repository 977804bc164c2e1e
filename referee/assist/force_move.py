"""Forces a refused move through, by correcting the recorded state that it conflicts with."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from referee.assist.tap_moves import Tap, moves_for
from referee.rules import refusals
from referee.rules.model import moves
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import HandMove
from referee.rules.model.state import Hand, Match
from referee.rules.play.decide import decide
from referee.rules.play.overrides import possible_counts
from referee.rules.refusals import Refusal

_MAX_CORRECTIONS = 10


class RefusalOverride(Struct, frozen=True):
    moves: tuple[HandMove, ...]
    """The whole hand, with the tap and the corrections that it needs."""
    overruled: tuple[str, ...]
    """The message of each refusal that was overruled."""


def force_move(match: Match, hand: Hand, tap: Tap) -> RefusalOverride | None:
    """Returns the hand with the tap forced in, or None if no corrections make it legal."""
    step = moves_for(match, tap)
    whole = step[0].moves if isinstance(step[0], moves.RewriteHand) else (*hand.moves, *step)
    wanted = [move for move in whole if isinstance(move, HandMove)]
    undealt = replace(match, hand=None)
    overruled: list[str] = []
    for _ in range(_MAX_CORRECTIONS):
        try:
            decide(undealt, wanted)
        except Refusal as refusal:
            index = refusal.details["move"]
            before = decide(undealt, wanted[:index]).match
            fixed = _fix_refusal(before, wanted[index], refusal) + wanted[index + 1 :]
            if not index or fixed == wanted:
                return None
            wanted = fixed
            overruled.append(str(refusal))
        else:
            return RefusalOverride(tuple(wanted), tuple(dict.fromkeys(overruled)))
    return None


def _fix_refusal(match: Match, move: HandMove, refusal: Refusal) -> list[HandMove]:
    """Returns the hand's moves through the refused one, with the cause of that refusal corrected."""
    hand = match.hand
    if hand is None:
        return [move]
    counts = {player: seat.count for player, seat in hand.seats.items()}
    fix: HandMove
    match refusal, move:
        case refusals.MustWait(), moves.Drop():
            waits = {player: seat.wait for player, seat in hand.seats.items()} | {move.player: 0}
            fix = moves.CorrectTracking(waits=match.by_player(waits))
        case refusals.AlreadyDrew(), moves.Drop():
            fix = moves.PassTo(move.player)
        case refusals.StockEmpty(), _:
            fix = moves.CorrectTracking(card_counts=match.by_player(counts))
        case refusals.WrongCardCount() | refusals.ImpossibleTotal(), moves.LaySpread() | moves.Reveal():
            held = _needed_count(match, hand, move)
            if held == counts[move.player]:
                return [*_forget_cards(hand.moves, hand.seats[move.player].known, match.rules), move]
            fix = moves.CorrectTracking(card_counts=match.by_player(counts | {move.player: held}))
        case refusals.NotInHand(), moves.LaySpread() | moves.Hit() | moves.Discard() | moves.Reveal():
            return [*_forget_cards(hand.moves, hand.seats[move.player].known, match.rules), move]
        case refusals.CardElsewhere(), _:
            card = {refusal.details["card"]}
            earlier = _forget_cards(hand.moves, card, match.rules)
            # A card in a spread cannot be forgotten, but a shown hand can still count by its total.
            return [
                *earlier,
                *(_forget_cards([move], card, match.rules) if earlier == list(hand.moves) else [move]),
            ]
        case _:
            return [*hand.moves, move]
    return [*hand.moves, fix, move]


def _needed_count(match: Match, hand: Hand, move: moves.LaySpread | moves.Reveal) -> int:
    """Returns the hand size that would make this move legal."""
    sizes, now = possible_counts(match, move.player), hand.seats[move.player].count
    if isinstance(move, moves.LaySpread):
        # Leave one card, so that nobody wins on a guessed count.
        return min(len(move.cards) + hand.drawn, sizes[-1])
    if move.cards:
        return len(move.cards)
    fitting = [size for size in sizes if move.total in match.rules.total_range(size)]
    return min(fitting, key=lambda size: abs(size - now), default=now)


def _forget_cards(played: Sequence[HandMove], cards: Collection[object], rules: HouseRules) -> list[HandMove]:
    """Returns the moves with these cards left unnamed wherever a name is optional."""

    def forget(move: HandMove) -> HandMove:
        match move:
            case moves.Draw() | moves.Discard() if move.card in cards:
                return replace(move, card=None)
            case moves.Reveal() if move.cards and any(card in cards for card in move.cards):
                return moves.Reveal(move.player, total=rules.total(move.cards))
            case moves.Deal():
                hands = move.hands and tuple(
                    None if set(held or ()) & set(cards) else held for held in move.hands
                )
                return replace(move, upcard=None if move.upcard in cards else move.upcard, hands=hands)
        return move

    return [forget(move) for move in played]
