"""The one short question that would tell rival accounts apart, where a wait or an owner hangs on it.

A question names only cards that are in an entered spread. Any other card may be in somebody's hand.
"""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from msgspec import Struct

from referee.assist.camera.inference.beam_search import UserAnswer
from referee.assist.camera.inference.hypothesis import Hypothesis, Interpretation, ends_the_hand
from referee.assist.camera.inference.showdowns import stock_may_be_out
from referee.assist.camera.observations import Observation, PileObservation, in_order
from referee.rules.model.cards import labels
from referee.rules.model.moves import Declare, Discard, HandMove, Hit, LaySpread, StockOut, cards_named
from referee.rules.model.state import Match
from referee.rules.play.card_locations import in_spreads

CLOSE = 1.5
"""A rival that costs no more than this above the best cannot be dismissed."""
_PATIENCE = 7.0
"""The next move often settles it, so a question waits this many seconds."""


class HandContinues(Struct, frozen=True):
    """The hand is still being played."""


AnswerMeaning = UserAnswer | Declare | StockOut | HandContinues


class Ambiguity(Struct, frozen=True):
    clue: int | None
    text: str
    answers: tuple[tuple[str, AnswerMeaning], ...]


def _close_rivals(best: Hypothesis, accounts: Sequence[Hypothesis]) -> list[Hypothesis]:
    return [each for each in accounts if each.cost <= best.cost + CLOSE and _stakes(each) != _stakes(best)]


def doubt_between(
    match: Match,
    best: Hypothesis,
    accounts: Sequence[Hypothesis],
    clues: Mapping[int, Observation],
    now: float,
    asked: int | None,
) -> Ambiguity | None:
    """`asked` is the clue of the question that is open, which stays while it still tells rivals apart."""
    own = {verdict.clue: verdict for verdict in best.verdicts()}
    for rival in _close_rivals(best, accounts):
        differing = [each for each in rival.verdicts() if _differs(each, own[each.clue], best)]
        if differing and now - clues[differing[-1].clue].at >= _PATIENCE:
            theirs = max(differing, key=lambda each: (each.clue == asked, _is_plain(clues[each.clue])))
            ours = own[theirs.clue]
            if isinstance(clues[theirs.clue], PileObservation):
                deed = _discard_deed(theirs.clue, best, clues)
            else:
                deed = _deed(ours.moves or theirs.moves, match)
            return _about(deed, ours, theirs, match)
    for verdict in own.values():
        if verdict.unread and verdict.clue == (asked or verdict.clue):
            text = "Only two cards of a spread can be read. Show every corner, or tap it in."
            return Ambiguity(verdict.clue, text, (("It is no spread", UserAnswer(None)),))
    return None


def how_it_ended(match: Match, best: Hypothesis) -> Ambiguity:
    """For a hand whose cards were gathered up before it was seen to end."""
    hand = match.hand
    assert hand is not None
    movers = (move for move in reversed(hand.moves) if isinstance(move, Discard | Hit | LaySpread))
    last = next(movers, None)
    players = sorted(match.order, key=lambda each: (each != hand.dropper, hand.seats[each].count))
    answers: list[tuple[str, AnswerMeaning]] = []
    for player in players:
        name = match.name(player)
        if hand.dropper == player:
            answers.append((f"{name}, by the drop", Declare("drop", (player,), player)))
        elif hand.dropper is not None:
            answers.append((f"{name}, by a catch", Declare("caught", (player,), hand.dropper)))
        else:
            laid_last = last is not None and last.player == player and not isinstance(last, Discard)
            answers.append((f"{name} went out", Declare("last_card", (player,))))
            if laid_last:
                answers.append((f"{name} tonked out", Declare("tonk_out", (player,))))
    if hand.turn is not None and ends_the_hand(match, StockOut(hand.turn)):
        place = 0 if stock_may_be_out(best) else len(answers)
        answers.insert(place, ("The stock ran out", StockOut(hand.turn)))
    answers += [("Nobody", Declare("redeal", ())), ("It is still going", HandContinues())]
    return Ambiguity(
        None, "The cards were gathered up before the hand was seen to end. Who won it?", tuple(answers)
    )


def still_lying(undone: Interpretation, match: Match) -> Ambiguity:
    text = f"Who {_deed(undone.moves, match)}? That was undone, but it still lies on the table."
    return Ambiguity(undone.clue, text, _anybody(match, undone.player))


def _is_plain(clue: Observation) -> bool:
    return not isinstance(clue, PileObservation) or (clue.face.fresh and clue.face.is_surely_named)


def _stakes(account: Hypothesis) -> object:
    hand = account.hand
    if hand is None:
        return None
    seats = tuple((seat.wait, seat.count) for seat in hand.seats.values())
    winners = account.match.finished[-1].result.winners if account.is_over else None
    owners = sorted((laid.owner, min(laid.spread.cards)) for laid in hand.spreads)
    return hand.turn, hand.dropper, seats, [owner for owner, _ in owners], winners


def _differs(one: Interpretation, other: Interpretation, account: Hypothesis) -> bool:
    seats = len(account.match.order)
    return one.player != other.player or (one.unseen_turns >= seats) != (other.unseen_turns >= seats)


def _discard_deed(clue: int, best: Hypothesis, clues: Mapping[int, Observation]) -> str:
    """Identifies a discard by how many have been seen since."""
    later = takewhile(lambda verdict: verdict.clue != clue, best.verdicts())
    since = sum(each.player is not None and isinstance(clues[each.clue], PileObservation) for each in later)
    if since > 1:
        return f"put a card on the pile {since} discards before the last"
    return f"put the {'next-to-last' if since else 'last'} card on the pile"


def _deed(moves: Sequence[HandMove], match: Match) -> str:
    played = [move for move in moves if isinstance(move, Hit | LaySpread)]
    if not played:
        return "just showed their hand" if moves else "just put cards down"
    entered = in_spreads(match.hand) if match.hand else set()
    said = labels(in_order(card for move in played for card in cards_named(move) if card in entered))
    return (
        f"hit {said or 'a spread just now'}"
        if isinstance(played[0], Hit)
        else f"laid {said or 'that spread'}"
    )


def _about(deed: str, own: Interpretation, theirs: Interpretation, match: Match) -> Ambiguity:
    if own.player is not None and own.player == theirs.player:
        missed = own.unseen_turns > theirs.unseen_turns
        both = [(("No", "Yes")[each], UserAnswer(own.player, each)) for each in (missed, not missed)]
        return Ambiguity(
            own.clue, f"Did a whole round go by unseen before {match.name(own.player)} {deed}?", tuple(both)
        )
    return Ambiguity(own.clue, f"Who {deed}?", _anybody(match, own.player, theirs.player))


def _anybody(match: Match, *likeliest: int | None) -> tuple[tuple[str, AnswerMeaning], ...]:
    players = dict.fromkeys((*likeliest, *match.order, None))
    return tuple(("Nobody" if each is None else match.name(each), UserAnswer(each)) for each in players)
