"""Cards that the rules do not allow there.

A foul names no card, since a fan that is held still looks like cards on the table. The rules' refusals of a
spread or a hit quote the cards, so they are not passed on.
"""

from referee.assist.camera.inference.card_candidates import NewCards
from referee.assist.camera.inference.discards import Successors
from referee.assist.camera.inference.hypothesis import Hypothesis, Interpretation
from referee.assist.camera.observations import LaidCardsObservation, in_order
from referee.rules.model.cards import Cards
from referee.rules.model.moves import Drop, Hit, LaySpread
from referee.rules.model.spreads import MIN_SPREAD_SIZE, spreads_within
from referee.rules.model.state import Match
from referee.rules.play.decide import refusal_of
from referee.rules.refusals import BadCard, CannotHit, MustWait, NotASpread

_AN_EARLY_DROP, _A_BAD_PLAY = 3.2, 3.8
_LEFT_LYING = 5.0
"""A table does not play on round a foul, so cards that stay were probably misread."""
_FIRM = 2.0


def rivals(account: Hypothesis, clue: LaidCardsObservation, news: NewCards) -> Successors:
    match = account.match
    assert match.hand is not None
    faces = [face for face in news.faces if face.fresh and face.firmness >= _FIRM]
    if (player := match.hand.turn) is None or clue.fate == "grew" or news.may_be_held or not faces:
        return
    cards = in_order(face.name for face in faces)
    cost = account.seats.cost(player, clue.brought_from, sideways=True) + _LEFT_LYING * (
        clue.fate == "stayed"
    )
    nearest = news.nearest_spread()
    whole_hand = len(cards) == match.hand.seats[player].count and (nearest is None or len(cards) > 1)
    refusal = refusal_of(match, Drop(player))
    if whole_hand and refusal is None and nearest is None:
        return
    if whole_hand and isinstance(refusal, MustWait):
        yield (
            account.charged(cost + _AN_EARLY_DROP),
            Interpretation(clue.id, player, foul=f"Too early to drop. {refusal}"),
        )
    elif all(face.is_surely_named and not face.cut_off for face in faces) and (
        reason := _bad_spread(match, player, cards) or _bad_hit(match, player, cards, nearest)
    ):
        yield (
            account.charged(cost + _A_BAD_PLAY),
            Interpretation(clue.id, player, foul=reason, foul_cards=cards),
        )


def _bad_spread(match: Match, player: int, cards: Cards) -> str | None:
    # Many cards with no spread among them are somebody's hand.
    if len(cards) < MIN_SPREAD_SIZE or (
        len(cards) > MIN_SPREAD_SIZE and not spreads_within(cards, match.rules)
    ):
        return None
    if len(cards) >= match.rules.hand_size:
        return None
    refusal = refusal_of(match, LaySpread(player, cards))
    if not isinstance(refusal, NotASpread | BadCard):
        return None
    why = _not_in_deck(match) if isinstance(refusal, BadCard) else "Those cards are not a spread."
    return f"{match.name(player)} cannot lay that. {why}"


def _bad_hit(match: Match, player: int, cards: Cards, spread: int | None) -> str | None:
    if spread is None or len(cards) >= MIN_SPREAD_SIZE:
        return None
    refusals = [
        refusal_of(match, *(Hit(player, spread, card) for card in order)) for order in (cards, cards[::-1])
    ]
    if not all(isinstance(refusal, CannotHit | BadCard) for refusal in refusals):
        return None
    assert match.hand is not None
    laid = match.hand.spreads[spread]
    why = f"It does not fit {match.name(laid.owner)}'s {laid.spread.kind}."
    if any(isinstance(refusal, BadCard) for refusal in refusals):
        why = _not_in_deck(match)
    return f"{match.name(player)} cannot hit that. {why}"


def _not_in_deck(match: Match) -> str:
    return f"A card there is not in a {match.rules.deck}-card deck."
