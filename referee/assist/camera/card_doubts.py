"""Finds a card that was laid or shown and may have been misread.

It waits for the end of the hand, by when the cards that were seen elsewhere rule out most other names.
"""

from collections.abc import Iterator, Mapping

from referee.assist.camera.config import FOLLOWER, SEARCH
from referee.assist.camera.inference.discards import returning_card_cost
from referee.assist.camera.inference.hypothesis import Hypothesis
from referee.assist.camera.observations import LaidCardsObservation, Observation, ObservedCard
from referee.assist.camera.observers.config import CARDS
from referee.assist.camera.questions import Answer, CardAnswer, Question
from referee.rules.model.cards import JOKER, Card, without
from referee.rules.model.moves import Discard, Hit, LaySpread, Reveal, cards_in_move
from referee.rules.model.spreads import is_spread
from referee.rules.play.card_locations import cards_in_spreads

_Play = LaySpread | Hit | Reveal


def ask_about_doubtful_card(best: Hypothesis, observations: Mapping[int, Observation]) -> Question | None:
    """The answers are what the card on the table looks like, so they tell nothing of anyone's hand."""
    for before, move, laid in _plays(best, observations) if best.is_over else ():
        for card in cards_in_move(move):
            if (index := _face_of(card, laid)) is None:
                continue
            others = _other_names(card, laid.faces[index], move, before, best)
            if min(others.values(), default=CARDS.min_runner_up_cost) < CARDS.min_runner_up_cost:
                names = [card, *sorted(others, key=others.__getitem__)][: FOLLOWER.max_card_answers]
                answers: dict[str, Answer] = {each.label: CardAnswer(laid.id, index, each) for each in names}
                return Question(f"{_describe(card, move, best)} was hard to read. Which is it?", answers)
    return None


def find_overruled_hand(best: Hypothesis, observations: Mapping[int, Observation]) -> int | None:
    """Returns a player whose shown hand could only be entered by going against a clear reading."""
    for _, move, laid in _plays(best, observations):
        if isinstance(move, Reveal):
            shown = {*cards_in_move(move)}
            likely = {
                name for face in laid.faces for name, cost in face.names if cost < CARDS.min_runner_up_cost
            }
            is_renamed = len(laid.faces) >= len(shown) and not shown <= {JOKER, *likely}
            if is_renamed or any(f.fresh and f.is_certain and f.name not in shown for f in laid.faces):
                return move.player
    return None


def _plays(
    best: Hypothesis, observations: Mapping[int, Observation]
) -> Iterator[tuple[Hypothesis, _Play, LaidCardsObservation]]:
    """Yields each spread, hit and shown hand, latest first, with the hypothesis before it."""
    for before, each, _ in best.steps():
        if isinstance(laid := observations[each.observation_id], LaidCardsObservation):
            yield from ((before, move, laid) for move in each.moves if isinstance(move, _Play))


def _face_of(card: Card, laid: LaidCardsObservation) -> int | None:
    """Returns the index of the face that reads most clearly as the card."""
    readings = [
        (not face.fresh, cost, -face.evidence, index)
        for index, face in enumerate(laid.faces)
        for name, cost in face.names
        if name == card
    ]
    return min(readings)[-1] if readings else None


def _other_names(
    card: Card, face: ObservedCard, move: _Play, before: Hypothesis, best: Hypothesis
) -> dict[Card, float]:
    """Returns the other cards that the face could still be, with how much more each costs."""
    later = best.moves[len(before.moves) :]
    elsewhere = {
        *cards_in_spreads(best.hand),
        *(each for shown in best.moves if isinstance(shown, Reveal) for each in cards_in_move(shown)),
        *(each.card for each in later if isinstance(each, Discard)),
    }
    costs = {name: cost + returning_card_cost(before, name, move.player) for name, cost in face.names}
    return {
        name: cost - costs[card]
        for name, cost in costs.items()
        if name not in elsewhere
        and cost - costs[card] < SEARCH.max_misread_cost
        and (isinstance(move, Reveal) or _fits_instead(name, card, best))
    }


def _fits_instead(other: Card, card: Card, best: Hypothesis) -> bool:
    spreads = (each.spread.cards for each in (best.hand.spreads if best.hand else ()))
    return any(
        is_spread((*without(cards, (card,)), other), best.match.rules) for cards in spreads if card in cards
    )


def _describe(card: Card, move: _Play, best: Hypothesis) -> str:
    owners = [each.owner for each in (best.hand.spreads if best.hand else ()) if card in each.spread.cards]
    if owners:
        return f"A card in {best.match.name(owners[0])}'s spread"
    return f"One of {best.match.name(move.player)}'s cards"
