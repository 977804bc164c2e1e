"""A refusal is never a dead end: the taps that would get the table past it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from referee.assist import hand_edits
from referee.assist.force_move import repair_for
from referee.assist.prompts import PromptOption, TapPrompt
from referee.assist.realign_turns import refits
from referee.assist.tap_moves import Tap, may_be_late, moves_for
from referee.rules import refusals
from referee.rules.messages.descriptions import describe
from referee.rules.model import moves
from referee.rules.model.moves import HandMove
from referee.rules.model.state import Hand, Match
from referee.rules.play.decide import allows
from referee.rules.refusals import Refusal


def objection_to(match: Match, tap: Tap, refusal: Refusal) -> TapPrompt:
    """A refusal by the rules, with its ways on."""
    hand, message = match.hand, str(refusal)
    if hand is None:
        return TapPrompt(message)
    if tap.replace is None and tap.when is None and isinstance(refusal, refusals.NotYourTurn):
        return _whose_turn(match, tap, refusal)
    ways: list[PromptOption] = []
    unsaid: list[str] = []
    if tap.moves:
        ways += _overrulings(match, hand, tap, refusal)
        if (label := _insisting(match, refusal)) and (repair := repair_for(match, hand, tap)):
            ways.append(
                PromptOption(label, Tap(tuple(hand_edits.as_step(hand, repair.moves))), overrules=True)
            )
            unsaid = [said for said in repair.overruled if said != message]  # Insisting overrules these too.
        ways += _catches(match, tap.moves[0], refusal)
    if tap.replace is not None and "rewritten_move" in refusal.details:
        new = [move for move in tap.moves if isinstance(move, HandMove)]
        ways += refits(match, hand, tap.replace, new)
        message = _in_the_way(match, hand_edits.changed(hand, tap.replace, new), refusal)
    working: dict[tuple[moves.Move, ...], PromptOption] = {}
    for way in ways:
        if _works(match, way.tap):  # Two ways that come to the same moves are one.
            working.setdefault(tuple(moves_for(match, way.tap)), way)
    return TapPrompt(" ".join([message, *unsaid]), tuple(working.values()))


def _whose_turn(match: Match, tap: Tap, refusal: Refusal) -> TapPrompt:
    name, late = _name(match, refusal), replace(tap, when="last_turn")
    # Offered even if it is then refused for another reason, which has its own way on.
    now = PromptOption(f"Now: it is {name}'s turn", replace(tap, when="now"))
    if not (may_be_late(tap.moves[0]) and _works(match, late)):
        return TapPrompt(str(refusal), (now,), is_question=True)
    asked = f"{refusal} Was that now, or on {name}'s last turn?"
    return TapPrompt(asked, (now, PromptOption(f"On {name}'s last turn", late)), is_question=True)


def _in_the_way(match: Match, wanted: Sequence[HandMove], refusal: Refusal) -> str:
    move = wanted[int(str(refusal.details["rewritten_move"]))]
    return f"With that change, “{describe(move, match.names)}” does not fit. {refusal}"


def _overrulings(match: Match, hand: Hand, tap: Tap, refusal: Refusal) -> Iterator[PromptOption]:
    first = tap.moves[0]
    match refusal, first:
        case refusals.NotATonk() | refusals.TooLate(), moves.OpeningTonk(claims=[claim]):
            yield PromptOption(
                "Count it anyway", Tap((moves.Declare("opening_tonk", (claim.player,)),)), overrules=True
            )
        case refusals.AlreadyShown(), _:
            yield from _shown_twice(match, hand, tap, refusal)
        case refusals.AlreadyDrew(), _:
            yield PromptOption("A round has gone by since", replace(tap, when="now"), overrules=True)
        case refusals.StockEmpty(), moves.Draw():
            yield PromptOption("Everyone shows", replace(tap, moves=(moves.StockOut(first.player),)))
        case refusals.WrongPhase(), moves.LaySpread() | moves.Hit():
            if hand.turn is not None:
                yield PromptOption(
                    f"End {match.name(hand.turn)}'s turn first", Tap((moves.Discard(hand.turn),))
                )
            yield PromptOption(f"On {match.name(first.player)}'s last turn", replace(tap, when="last_turn"))


def _catches(match: Match, first: moves.Move, refusal: Refusal) -> Iterator[PromptOption]:
    if isinstance(refusal, refusals.MustWait) and isinstance(first, moves.Drop):
        for other in match.order:
            caught = moves.Declare("caught", (other,), first.player)
            yield PromptOption(f"Call it a catch for {match.name(other)}", Tap((caught,)), overrules=True)


def _shown_twice(match: Match, hand: Hand, tap: Tap, refusal: Refusal) -> Iterator[PromptOption]:
    shown = [move for move in tap.moves if isinstance(move, moves.Reveal)]
    if new := tuple(move for move in shown if hand.seats[move.player].shown is None):
        yield PromptOption("Keep what is in, and enter the others", Tap(new))
    again = {move.player for move in shown}
    rest = (move for move in hand.moves if not (isinstance(move, moves.Reveal) and move.player in again))
    yield PromptOption(
        f"Use this for {_name(match, refusal)} instead",
        Tap((moves.Rewrite((*rest, *shown)),)),
        overrules=True,
    )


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


def _name(match: Match, refusal: Refusal) -> str:
    return match.name(int(str(refusal.details["player"])))


def _works(match: Match, tap: Tap) -> bool:
    try:
        return allows(match, *moves_for(match, tap))
    except Refusal:
        return False
