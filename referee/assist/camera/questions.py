"""What each answer means, and the questions about a whole hand: who dealt, whose turn it is, and who won."""

from msgspec import Struct

from referee.assist.camera.inference.beam_search import UserAnswer
from referee.assist.camera.inference.hypothesis import Hypothesis, ends_the_hand
from referee.assist.camera.inference.showdowns import stock_may_be_out
from referee.rules.model.cards import Card
from referee.rules.model.moves import DeclareResult, Discard, Hit, LaySpread, StockOut
from referee.rules.model.state import Match


class DealerAnswer(Struct, frozen=True):
    player: int


class TurnAnswer(Struct, frozen=True):
    player: int | None
    """Who is up now. None leaves the rest of the hand to the players."""


class OwnerAnswer(Struct, frozen=True):
    observation_id: int
    player: int | None


class CardAnswer(Struct, frozen=True):
    observation_id: int
    face: int
    """Its index in the observation."""
    card: Card


class NothingMissed(Struct, frozen=True):
    """The camera started before the first turn."""


class StillPlaying(Struct, frozen=True):
    """The cards were not gathered up after all."""


Answer = (
    UserAnswer
    | DealerAnswer
    | TurnAnswer
    | OwnerAnswer
    | CardAnswer
    | NothingMissed
    | StillPlaying
    | DeclareResult
    | StockOut
)


class Question(Struct, frozen=True):
    text: str
    answers: dict[str, Answer]
    """By label, the likeliest first."""
    stops_play: bool = False


def ask_who_won(match: Match, best: Hypothesis) -> Question:
    """Asks who won a hand whose cards were gathered up before it was seen to end."""
    hand = match.current_hand
    movers = (move for move in reversed(hand.moves) if isinstance(move, Discard | Hit | LaySpread))
    last = next(movers, None)
    was_shown = hand.turn is None or (best.hand is not None and best.hand.turn is None)
    answers: dict[str, Answer] = {}
    if hand.turn is not None and ends_the_hand(match, StockOut(hand.turn)) and stock_may_be_out(best):
        answers["The deck ran out"] = StockOut(hand.turn)
    for player in sorted(match.order, key=lambda each: (each != hand.dropper, hand.seats[each].count)):
        name = match.name(player)
        if hand.dropper == player:
            answers[f"{name} dropped and won"] = DeclareResult("drop", (player,), player)
        elif hand.dropper is not None:
            answers[f"{name} caught the drop"] = DeclareResult("caught", (player,), hand.dropper)
        elif was_shown:
            answers[f"{name} won when the deck ran out"] = DeclareResult("stock_out", (player,))
        else:
            answers[f"{name} discarded the last card"] = DeclareResult("last_card", (player,))
            if last is not None and last.player == player and not isinstance(last, Discard):
                answers[f"{name} tonked out"] = DeclareResult("tonk_out", (player,))
    if hand.turn is not None and ends_the_hand(match, StockOut(hand.turn)):
        answers.setdefault("The deck ran out", StockOut(hand.turn))
    answers |= {"Nobody": DeclareResult("redeal", ()), "We're still playing": StillPlaying()}
    text = "The cards were picked up, but the camera didn't see the hand end. Who won?"
    return Question(text, answers, stops_play=True)


def ask_who_dealt(match: Match, likeliest: int) -> Question:
    text = (
        f"It looks like {match.name(likeliest)} dealt, not {match.name(match.dealer)}. Who dealt this hand?"
    )
    players = likeliest, match.dealer, *match.order
    return Question(text, {match.name(each): DealerAnswer(each) for each in players}, stops_play=True)


def ask_whose_turn(match: Match, why: str, likeliest: int) -> Question:
    answers: dict[str, Answer] = {match.name(each): TurnAnswer(each) for each in (likeliest, *match.order)}
    answers["Skip this hand"] = TurnAnswer(None)
    return Question(f"{why} Whose turn is it now?", answers, stops_play=True)


def ask_after_restart(match: Match, why: str) -> Question:
    asked = ask_if_anyone_played(match, why)
    return Question(asked.text, asked.answers | {"Skip this hand": TurnAnswer(None)}, stops_play=True)


def ask_if_anyone_played(match: Match, why: str) -> Question:
    """Asks about a card that was there when the camera started, and may be a discard that was not entered."""
    answers: dict[str, Answer] = {"Nobody had played": NothingMissed()}
    answers |= {match.name(each): TurnAnswer(each) for each in match.order}
    return Question(f"{why} If anyone played while it was off, whose turn is it now?", answers)
