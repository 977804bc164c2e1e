"""Simulated table photos, and a player who answers questions about them truthfully."""

import re

from card_vision import Group, Reading, SeenCard
from referee.rules import parse_cards
from referee.rules.model.moves import Discard, Hit, LaySpread

CARD = re.compile(r"(?:10|[2-9AJQK])[♠♥♣♦]")


def photo(*groups, doubtful=None):
    doubtful = doubtful or {}
    cards = [card for group in groups for card in group.split()]
    seen = [SeenCard(card, 1.0, doubtful.get(card, ()), ((0.5, 0.5),), card in doubtful) for card in cards]
    return Reading(
        True, None, tuple(seen), tuple(Group(tuple(each.split()), (0, 0, 1, 1)) for each in groups)
    )


def table_state(match):
    """The turn, whether that player has drawn, the counts, waits and spreads, and any winners."""
    hand = match.hand or match.finished[-1].play
    spreads = sorted((laid.owner, sorted(laid.spread.cards)) for laid in hand.spreads)
    if match.hand is None:
        return match.finished[-1].result, spreads
    seats = [(seat.count, seat.wait) for seat in hand.seats.values()]
    return hand.turn, hand.turns_passed, hand.drawn, hand.dropper, seats, spreads


def truthful_answer(question, true):
    """The index of the true answer, from the true match alone. Fails if it is not offered."""
    said = _truths(question.text, true)
    offered = [question.answers.index(answer) for answer in said if answer in question.answers]
    assert offered, f"{question} does not offer {said}"
    return offered[0]


def _truths(text, true):
    """The true answers, the most exact first."""
    hand, cards = true.hand or true.finished[-1].play, parse_cards(CARD.findall(text))
    name, round_now = true.name(hand.turn), hand.turns_passed // len(true.order) + 1
    if text.startswith("Is it"):
        is_right = text == f"Is it {name}'s turn, in round {round_now}?"
        # Whoever taps End turn on going out has the referee a turn ahead, and agrees with it.
        ended_by_discard = true.hand is None and isinstance(hand.moves[-1], Discard)
        return ["Yes" if is_right or ended_by_discard else "No, more turns were played"]
    if text == "Whose turn is it?":
        return [name]
    if text == "Which round is it?":
        return [f"Round {round_now}"]
    hits = {move.card: at for at, move in enumerate(hand.moves) if isinstance(move, Hit)}
    if text.startswith("Was any"):
        hit = [card for card in cards if card in hits]
        if not hit:
            return ["No, they went down together"]
        return [f"Yes: {' '.join(card.label for card in hit)}", f"Yes: {max(hit, key=hits.get).label}"]
    laid = (
        at for at, move in enumerate(hand.moves) if isinstance(move, LaySpread) and {*move.cards} <= {*cards}
    )
    at = hits[cards[0]] if len(cards) == 1 else next(laid)
    player = hand.moves[at].player
    if text.startswith("Who"):
        return [true.name(player)]
    ago = sum(isinstance(move, Discard) and move.player == player for move in hand.moves[at:])
    exact = {0: "Just now, on this turn", 1: "On their last turn"}.get(ago, f"{ago} of their turns ago")
    return [exact, "Earlier than that"]
