"""Builds the question that decides between close hypotheses with different outcomes.

A question names only cards in an entered spread, because any other card may be in a player's hand.
"""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from msgspec import Struct

from referee.assist.camera.config import FOLLOWER
from referee.assist.camera.inference.beam_search import UserAnswer
from referee.assist.camera.inference.hypothesis import ExplainedObservation, Hypothesis, ends_the_hand
from referee.assist.camera.inference.showdowns import stock_may_be_out
from referee.assist.camera.observations import Observation, PileObservation, sorted_cards
from referee.rules.model.cards import labels
from referee.rules.model.moves import (
    DeclareResult,
    Discard,
    HandMove,
    Hit,
    LaySpread,
    StockOut,
    cards_in_move,
)
from referee.rules.model.state import Match
from referee.rules.play.card_locations import cards_in_spreads


class DealerAnswer(Struct, frozen=True):
    player: int


AnswerMeaning = UserAnswer | DealerAnswer | DeclareResult | StockOut | None  # None: the hand goes on.


class Ambiguity(Struct, frozen=True):
    observation_id: int | None
    text: str
    answers: tuple[tuple[str, AnswerMeaning], ...]


def find_ambiguity(
    match: Match,
    best: Hypothesis,
    hypotheses: Sequence[Hypothesis],
    observations: Mapping[int, Observation],
    now: float,
    asked: int | None,
) -> Ambiguity | None:
    """Returns the question to ask, if any. It prefers the observation that is already being `asked` about."""
    own = {each.observation_id: each for each in best.interpretations()}
    seats = len(best.match.order)
    for rival in hypotheses:
        if rival.cost > best.cost + FOLLOWER.close_cost or _outcome(rival) == _outcome(best):
            continue
        other = {each.observation_id: each for each in rival.interpretations()}
        disputed = [observations[key] for key in other if _differs(other[key], own[key], seats)]
        if disputed and now - disputed[-1].timestamp >= FOLLOWER.question_delay_seconds:
            subject = max(disputed, key=lambda each: (each.id == asked, _is_clear(each)))
            ours, theirs = own[subject.id], other[subject.id]
            if isinstance(subject, PileObservation):
                action = _describe_discard(subject.id, best, observations)
            else:
                action = _describe_play(ours.moves or theirs.moves, match)
            return _ask_between(action, ours, theirs, match)
    for observation_id, interpretation in own.items():
        if interpretation.is_partial_spread and observation_id == (asked or observation_id):
            text = "The camera can only read two cards of a spread. Show every corner, or tap it in."
            return Ambiguity(observation_id, text, (("It's not a spread", UserAnswer(None)),))
    return None


def ask_who_won(match: Match, best: Hypothesis) -> Ambiguity:
    """Asks who won a hand whose cards were gathered up before it was seen to end."""
    hand = match.current_hand
    movers = (move for move in reversed(hand.moves) if isinstance(move, Discard | Hit | LaySpread))
    last = next(movers, None)
    players = sorted(match.order, key=lambda each: (each != hand.dropper, hand.seats[each].count))
    answers: list[tuple[str, AnswerMeaning]] = []
    for player in players:
        name = match.name(player)
        if hand.dropper == player:
            answers.append((f"{name} dropped and won", DeclareResult("drop", (player,), player)))
        elif hand.dropper is not None:
            answers.append((f"{name} caught the drop", DeclareResult("caught", (player,), hand.dropper)))
        else:
            laid_last = last is not None and last.player == player and not isinstance(last, Discard)
            answers.append((f"{name} discarded the last card", DeclareResult("last_card", (player,))))
            if laid_last:
                answers.append((f"{name} tonked out", DeclareResult("tonk_out", (player,))))
    if hand.turn is not None and ends_the_hand(match, StockOut(hand.turn)):
        place = 0 if stock_may_be_out(best) else len(answers)
        answers.insert(place, ("The deck ran out", StockOut(hand.turn)))
    answers += [("Nobody", DeclareResult("redeal", ())), ("We're still playing", None)]
    text = "The cards were picked up, but the camera didn't see the hand end. Who won?"
    return Ambiguity(None, text, tuple(answers))


def ask_who_dealt(match: Match, likeliest: int) -> Ambiguity:
    text = (
        f"It looks like {match.name(likeliest)} dealt, not {match.name(match.dealer)}. Who dealt this hand?"
    )
    players = dict.fromkeys((likeliest, match.dealer, *match.order))
    return Ambiguity(None, text, tuple((match.name(each), DealerAnswer(each)) for each in players))


def ask_about_undone(undone: ExplainedObservation, match: Match) -> Ambiguity:
    """Asks about a play that was undone but is still on the table."""
    text = f"Who {_describe_play(undone.moves, match)}? That was undone, but it's still on the table."
    return Ambiguity(undone.observation_id, text, _player_answers(match, undone.player))


def _is_clear(observation: Observation) -> bool:
    if isinstance(observation, PileObservation):
        return observation.face.fresh and observation.face.is_certain
    return True


def _outcome(hypothesis: Hypothesis) -> object:
    """Returns the parts of the state that are worth a question."""
    hand = hypothesis.hand
    if hand is None:
        return None
    seats = tuple((seat.wait, seat.count) for seat in hand.seats.values())
    winners = hypothesis.match.finished[-1].result.winners if hypothesis.is_over else None
    return hand.turn, hand.dropper, seats, sorted(laid.owner for laid in hand.spreads), winners


def _differs(one: ExplainedObservation, other: ExplainedObservation, seats: int) -> bool:
    return one.player != other.player or (one.unseen_turns >= seats) != (other.unseen_turns >= seats)


def _describe_discard(observation_id: int, best: Hypothesis, observations: Mapping[int, Observation]) -> str:
    """Describes a discard by how many have been seen since."""
    later = takewhile(lambda each: each.observation_id != observation_id, best.interpretations())
    played = (observations[each.observation_id] for each in later if each.player is not None)
    since = sum(isinstance(each, PileObservation) for each in played)
    if since > 1:
        return f"put a card on the pile {since} discards before the last"
    return f"put the {'next-to-last' if since else 'last'} card on the pile"


def _describe_play(moves: Sequence[HandMove], match: Match) -> str:
    played = [move for move in moves if isinstance(move, Hit | LaySpread)]
    if not played:
        return "just showed their hand" if moves else "just put cards down"
    entered = cards_in_spreads(match.hand)
    named = labels(sorted_cards(card for move in played for card in cards_in_move(move) if card in entered))
    if isinstance(played[0], Hit):
        return f"hit {named or 'a spread just now'}"
    return f"laid down {named or 'that spread'}"


def _ask_between(
    action: str, own: ExplainedObservation, theirs: ExplainedObservation, match: Match
) -> Ambiguity:
    if own.player is not None and own.player == theirs.player:
        missed = own.unseen_turns > theirs.unseen_turns
        no, yes = ("No", UserAnswer(own.player, False)), ("Yes", UserAnswer(own.player, True))
        text = f"Did the camera miss a whole round before {match.name(own.player)} {action}?"
        return Ambiguity(own.observation_id, text, (yes, no) if missed else (no, yes))
    return Ambiguity(own.observation_id, f"Who {action}?", _player_answers(match, own.player, theirs.player))


def _player_answers(match: Match, *likeliest: int | None) -> tuple[tuple[str, AnswerMeaning], ...]:
    players = dict.fromkeys((*likeliest, *match.order, None))
    return tuple(("Nobody" if each is None else match.name(each), UserAnswer(each)) for each in players)
