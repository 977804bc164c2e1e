"""Suggests taps that recover from a refused move."""

from collections.abc import Iterator

from msgspec.structs import replace

from referee.assist import edit_moves
from referee.assist.force_move import force_move
from referee.assist.prompts import PromptOption, TapPrompt, refusal_prompt
from referee.assist.realign_turns import realign_options
from referee.assist.tap_moves import Tap, may_be_late, moves_for
from referee.rules import refusals
from referee.rules.messages.descriptions import describe_move
from referee.rules.model import moves
from referee.rules.model.moves import HandMove
from referee.rules.model.state import Hand, Match
from referee.rules.play.decide import is_legal
from referee.rules.refusals import Refusal


def prompt_for_refusal(match: Match, tap: Tap, refusal: Refusal) -> TapPrompt:
    """Returns the prompt for a refused tap: the reason, and the options that get past it."""
    hand, prompt = match.hand, refusal_prompt(refusal)
    if hand is None:
        return prompt
    message = prompt.message
    if tap.replace is None and tap.when is None and isinstance(refusal, refusals.NotYourTurn):
        return _ask_when(match, tap, refusal)
    options: list[PromptOption] = []
    also_overruled: list[str] = []
    if tap.moves:
        options += _specific_options(match, hand, tap, refusal)
        if (label := _force_label(match, refusal)) and (forced := force_move(match, hand, tap)):
            forced_tap = Tap(tuple(edit_moves.step_to_reach(hand, forced.moves)))
            options.append(PromptOption(label, forced_tap, overrules=True))
            also_overruled = [text for text in forced.overruled if text != message]
        options += _catch_options(match, tap.moves[0], refusal)
        if isinstance(refusal, refusals.MustWait) and tap.replace is None:
            prompt = replace(prompt, decline="No drop, keep playing")
    if tap.replace is not None and "rewritten_move" in refusal.details:
        new = [move for move in tap.moves if isinstance(move, HandMove)]
        options += realign_options(match, hand, tap.replace, new)
        conflict = edit_moves.replace_move(hand, tap.replace, new)[refusal.details["rewritten_move"]]
        message = f"With that change, “{describe_move(conflict, match.names)}” doesn't work. {message}"
        prompt = replace(prompt, title="A later move doesn't fit")
    working: dict[tuple[moves.Move, ...], PromptOption] = {}
    for option in options:
        if _is_legal(match, option.tap):  # Options with the same moves are duplicates.
            working.setdefault(tuple(moves_for(match, option.tap)), option)
    return replace(prompt, message=" ".join([message, *also_overruled]), options=tuple(working.values()))


def _ask_when(match: Match, tap: Tap, refusal: Refusal) -> TapPrompt:
    name, late = _player_name(match, refusal), replace(tap, when="last_turn")
    # Offered even if it is then refused for another reason, since that refusal gets its own prompt.
    now = PromptOption(f"Skip ahead to {name}", replace(tap, when="now"))
    if not (may_be_late(tap.moves[0]) and _is_legal(match, late)):
        return TapPrompt(str(refusal), (now,), refusal.title, is_question=True)
    asked = f"{refusal} Was that now, or on {name}'s last turn?"
    options = (now, PromptOption(f"On {name}'s last turn", late))
    return TapPrompt(asked, options, refusal.title, is_question=True)


def _specific_options(match: Match, hand: Hand, tap: Tap, refusal: Refusal) -> Iterator[PromptOption]:
    first = tap.moves[0]
    match refusal, first:
        case refusals.NotATonk() | refusals.TooLate(), moves.OpeningTonk(claims=[claim]):
            tonk = moves.DeclareResult("opening_tonk", (claim.player,))
            yield PromptOption("Count it anyway", Tap((tonk,)), overrules=True)
        case refusals.AlreadyShown(), _:
            yield from _already_shown_options(match, hand, tap, refusal)
        case refusals.AlreadyDrew(), _:
            yield PromptOption("It's their next turn now", replace(tap, when="now"), overrules=True)
        case refusals.StockEmpty(), moves.Draw():
            yield PromptOption("Everyone shows", replace(tap, moves=(moves.StockOut(first.player),)))
        case refusals.WrongPhase(), moves.LaySpread() | moves.Hit():
            if hand.turn is not None:
                end_turn = Tap((moves.Discard(hand.turn),))
                yield PromptOption(f"End {match.name(hand.turn)}'s turn first", end_turn)
            yield PromptOption(f"On {match.name(first.player)}'s last turn", replace(tap, when="last_turn"))


def _catch_options(match: Match, first: moves.Move, refusal: Refusal) -> Iterator[PromptOption]:
    if isinstance(refusal, refusals.MustWait) and isinstance(first, moves.Drop):
        for other in match.order:
            caught = moves.DeclareResult("caught", (other,), first.player)
            yield PromptOption(f"Count it as a catch for {match.name(other)}", Tap((caught,)), overrules=True)


def _already_shown_options(match: Match, hand: Hand, tap: Tap, refusal: Refusal) -> Iterator[PromptOption]:
    shown = [move for move in tap.moves if isinstance(move, moves.Reveal)]
    if new := tuple(move for move in shown if hand.seats[move.player].shown is None):
        yield PromptOption("Keep it and add the others", Tap(new))
    again = {move.player for move in shown}
    rest = (move for move in hand.moves if not (isinstance(move, moves.Reveal) and move.player in again))
    rewrite = Tap((moves.RewriteHand((*rest, *shown)),))
    yield PromptOption(f"Use this for {_player_name(match, refusal)} instead", rewrite, overrules=True)


def _force_label(match: Match, refusal: Refusal) -> str | None:
    match refusal:
        case refusals.MustWait():
            return f"Let {_player_name(match, refusal)} drop anyway"
        case refusals.CardElsewhere() | refusals.NotInHand() | refusals.WrongCardCount():
            return "Use these cards anyway"
        case refusals.ImpossibleTotal():
            return "Use this total anyway"
        case refusals.StockEmpty():
            return "There are cards left, so draw"
        case refusals.AlreadyDrew():
            return "It's a later round, and the wait is over"
    return None


def _player_name(match: Match, refusal: Refusal) -> str:
    return match.name(refusal.details["player"])


def _is_legal(match: Match, tap: Tap) -> bool:
    try:
        return is_legal(match, *moves_for(match, tap))
    except Refusal:
        return False
