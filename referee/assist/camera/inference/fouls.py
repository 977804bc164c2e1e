"""Explains laid cards as a foul: an early drop, a bad spread or a bad hit.

A foul's message names no card, because a fan that is held still looks like cards on the table. The rules'
refusals of a spread or hit quote the cards, so they are not passed on.
"""

from referee.assist.camera.config import SEARCH
from referee.assist.camera.inference.card_candidates import NewCards
from referee.assist.camera.inference.hypothesis import ExplainedObservation, Hypothesis, Successors
from referee.assist.camera.observations import LaidCardsObservation, ObservedCard, sorted_cards
from referee.rules.model.cards import Cards
from referee.rules.model.moves import Drop, Hit, LaySpread
from referee.rules.model.spreads import MIN_SPREAD_SIZE, find_spreads
from referee.rules.model.state import Match
from referee.rules.play.decide import find_refusal
from referee.rules.refusals import BadCard, CannotHit, MustWait, NotASpread


def successors(hypothesis: Hypothesis, observation: LaidCardsObservation, new_cards: NewCards) -> Successors:
    costs = hypothesis.costs
    match = hypothesis.match
    faces = [face for face in new_cards.faces if face.fresh and face.is_firm]
    player = match.current_hand.turn
    if player is None or observation.fate == "grew" or new_cards.may_be_held or not faces:
        return
    cards = sorted_cards(face.name for face in faces)
    cost = hypothesis.seats.cost(player, observation.brought_from, sideways=True)
    if observation.fate == "stayed":
        cost += costs.foul_left_lying
    nearest = new_cards.nearest_spread()
    whole_hand = len(cards) == match.current_hand.seats[player].count and (nearest is None or len(cards) > 1)
    refusal = find_refusal(match, Drop(player))
    if whole_hand and refusal is None and nearest is None:
        return
    if whole_hand and isinstance(refusal, MustWait):
        foul = ExplainedObservation(observation.id, player, foul=f"Too early to drop. {refusal}")
        yield hypothesis.plus_cost(cost + costs.early_drop), foul
    elif all(map(_is_beyond_doubt, faces)) and (
        reason := _bad_spread_message(match, player, cards) or _bad_hit_message(match, player, cards, nearest)
    ):
        foul = ExplainedObservation(observation.id, player, foul=reason, foul_cards=cards)
        cost += costs.bad_play + costs.spread_with_extra_card * bool(find_spreads(cards, match.rules))
        yield hypothesis.plus_cost(cost), foul


def _is_beyond_doubt(face: ObservedCard) -> bool:
    return face.is_certain and face.runner_up_cost >= SEARCH.min_foul_runner_up_cost


def _bad_spread_message(match: Match, player: int, cards: Cards) -> str | None:
    if not MIN_SPREAD_SIZE <= len(cards) < match.rules.hand_size:
        return None
    if len(cards) > MIN_SPREAD_SIZE and not find_spreads(cards, match.rules):
        return None  # Many cards with no spread among them are a player's hand.
    refusal = find_refusal(match, LaySpread(player, cards))
    if not isinstance(refusal, NotASpread | BadCard):
        return None
    why = _not_in_deck(match) if isinstance(refusal, BadCard) else "Those cards aren't a spread."
    return f"{match.name(player)} can't lay that down. {why}"


def _bad_hit_message(match: Match, player: int, cards: Cards, spread: int | None) -> str | None:
    if spread is None or len(cards) >= MIN_SPREAD_SIZE:
        return None
    refusals = [
        find_refusal(match, *(Hit(player, spread, card) for card in order)) for order in (cards, cards[::-1])
    ]
    if not all(isinstance(refusal, CannotHit | BadCard) for refusal in refusals):
        return None
    laid = match.current_hand.spreads[spread]
    why = f"It doesn't fit {match.name(laid.owner)}'s {laid.spread.kind}."
    if any(isinstance(refusal, BadCard) for refusal in refusals):
        why = _not_in_deck(match)
    return f"{match.name(player)} can't hit with that. {why}"


def _not_in_deck(match: Match) -> str:
    return f"One of those cards isn't in a {match.rules.deck}-card deck."
