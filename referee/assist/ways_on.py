"""A refusal is never a dead end: the taps that would get the table past it."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from referee.assist import rewrites
from referee.assist.taps import Tap, moves_for
from referee.rules import refusals
from referee.rules.model import moves
from referee.rules.model.cards import total
from referee.rules.model.moves import HandMove
from referee.rules.model.state import Hand, Match, Seat
from referee.rules.play.decide import allows, decide
from referee.rules.play.overrides import possible_counts
from referee.rules.play.showdown import possible_totals
from referee.rules.refusals import Refusal

MOST_REPAIRS = 10


class WayOn(Struct, frozen=True):
    label: str
    tap: Tap


def ways_on(match: Match, tap: Tap, refusal: Refusal) -> list[WayOn]:
    if match.hand is None or not tap.moves:
        return []
    if isinstance(refusal, refusals.NotYourTurn) and tap.when is None and tap.replace is None:
        return list(_whose_turn(match, tap, refusal))
    ways: dict[tuple[moves.Move, ...], WayOn] = {}
    for way in _overrulings(match, match.hand, tap, refusal):
        if _works(match, way.tap):  # Two ways that come to the same moves are one.
            ways.setdefault(tuple(moves_for(match, way.tap)), way)
    return list(ways.values())


def _whose_turn(match: Match, tap: Tap, refusal: Refusal) -> Iterator[WayOn]:
    name = _name(match, refusal)
    # Offered even if it is then refused for another reason, which has its own way on.
    yield WayOn(f"Now: it is {name}'s turn", replace(tap, when="now"))
    late = replace(tap, when="last_turn")
    if isinstance(tap.moves[0], moves.LaySpread | moves.Hit) and _works(match, late):
        yield WayOn(f"On {name}'s last turn", late)


def _overrulings(match: Match, hand: Hand, tap: Tap, refusal: Refusal) -> Iterator[WayOn]:
    first = tap.moves[0]
    match refusal, first:
        case refusals.NotATonk() | refusals.TooLate(), moves.OpeningTonk(claims=[claim]):
            yield WayOn("Count it anyway", Tap((moves.Declare("opening_tonk", (claim.player,)),)))
        case refusals.AlreadyDrew(), _:
            yield WayOn("A round has gone by since", replace(tap, when="now"))
        case refusals.StockEmpty(), moves.Draw():
            yield WayOn("Everyone shows", replace(tap, moves=(moves.StockOut(first.player),)))
        case refusals.WrongPhase(), moves.LaySpread() | moves.Hit():
            if hand.turn is not None:
                yield WayOn(f"End {match.name(hand.turn)}'s turn first", Tap((moves.Discard(hand.turn),)))
            yield WayOn(f"On {match.name(first.player)}'s last turn", replace(tap, when="last_turn"))
    if (label := _insisting(match, refusal)) and (wanted := _repaired(match, hand, tap)):
        yield WayOn(label, Tap(tuple(rewrites.as_step(hand, wanted))))
    if isinstance(refusal, refusals.MustWait) and isinstance(first, moves.Drop):
        for other in match.order:
            caught = moves.Declare("caught", (other,), first.player)
            yield WayOn(f"Call it a catch for {match.name(other)}", Tap((caught,)))


def _insisting(match: Match, refusal: Refusal) -> str | None:
    match refusal:
        case refusals.MustWait():
            return f"{_name(match, refusal)} has waited: drop"
        case refusals.CardElsewhere() | refusals.NotInHand() | refusals.WrongCardCount():
            return "Use these cards anyway"
        case refusals.ImpossibleTotal():
            return "Use this total anyway"
        case refusals.StockEmpty():
            return "There are cards left: draw"
        case refusals.AlreadyDrew():
            return "A round has gone by, and the wait is over"
    return None


def _repaired(match: Match, hand: Hand, tap: Tap) -> list[HandMove] | None:
    """The whole hand with the tap in it, and with whatever the referee believed against it corrected."""
    step = moves_for(match, tap)
    whole = step[0].moves if isinstance(step[0], moves.Rewrite) else (*hand.moves, *step)
    wanted = [move for move in whole if isinstance(move, HandMove)]
    undealt = replace(match, hand=None)
    for _ in range(MOST_REPAIRS):
        try:
            decide(undealt, wanted)
        except Refusal as refusal:
            at = int(str(refusal.details["move"]))
            repaired = [*_repair(decide(undealt, wanted[:at]).match, wanted[at], refusal), *wanted[at + 1 :]]
            if not at or repaired == wanted:
                return None
            wanted = repaired
        else:
            return wanted
    return None


def _repair(match: Match, move: HandMove, refusal: Refusal) -> list[HandMove]:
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


def _name(match: Match, refusal: Refusal) -> str:
    return match.name(int(str(refusal.details["player"])))


def _works(match: Match, tap: Tap) -> bool:
    try:
        return allows(match, *moves_for(match, tap))
    except Refusal:
        return False
