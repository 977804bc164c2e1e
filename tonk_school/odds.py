"""Estimates the probability that a drop wins, by logistic regression. See docs/school.md."""

import json
import math
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from msgspec import Struct

from referee.rules.model.cards import DECK, JOKER, MAX_CARD_VALUE, Cards, without
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Discard
from referee.rules.model.state import Match
from referee.rules.play.card_locations import count_free_jokers, known_locations

WEIGHTS_FILE = Path(__file__).with_name("odds.json")
MAX_FITTED_HAND_SIZE = 7
LOW_CARD_BIASES = (0.0, 0.3)
"""How strongly unseen cards are biased low: as dealt, and after some turns of discarding high ones."""
_PROBABILITY_LABELS = (
    (0.9, "very likely to win"),
    (0.65, "likely to win"),
    (0.35, "a toss-up"),
    (0.1, "likely to be caught"),
    (0.0, "very likely to be caught"),
)


class DropSituation(Struct, frozen=True):
    """The state just before a drop. `cards` are the dropper's known cards, if any."""

    match: Match
    dropper: int
    total: int
    cards: Cards


def is_fitted_for(rules: HouseRules) -> bool:
    """Returns whether the model applies. Under other rules bots still use it, but users never see it."""
    return (
        rules.deck == len(DECK)
        and rules.hand_size <= MAX_FITTED_HAND_SIZE
        and not rules.wild_deuces
        and not rules.jokers
        and not rules.drop_limit
    )


def win_probability(situation: DropSituation) -> float:
    if situation.total > (situation.match.rules.drop_limit or situation.total):
        return 0.0
    return math.prod(
        float(each) if isinstance(each, bool) else 1 / (1 + math.exp(-float(np.dot(_weights(), each))))
        for each in opponent_features(situation).values()
    )


def describe_probability(probability: float) -> str:
    label = next(text for floor, text in _PROBABILITY_LABELS if probability >= floor)
    tenths = round(probability * 10)
    special = {0: "less than 1 time", 1: "about 1 time", 10: "more than 9 times"}
    rate = special.get(tenths, f"about {tenths} times")
    return f"{label} (it wins {rate} in 10)"


def lowest_losing_total(situation: DropSituation) -> int:
    """Returns the lowest total with which an opponent still loses to the drop."""
    return situation.total + (situation.match.rules.drop_tie == "caught")


def opponent_features(situation: DropSituation) -> dict[int, list[float] | bool]:
    """Returns, per opponent, whether they lose to the drop if that is certain, or else the features."""
    match, hand, rules = situation.match, situation.match.current_hand, situation.match.rules
    unnamed = without(situation.cards, hand.seats[situation.dropper].known)
    jokers = max(count_free_jokers(match) - unnamed.count(JOKER), 0)
    seen = {*known_locations(match), *situation.cards}
    pool = np.bincount(
        [card.value for card in DECK if card not in seen] + [rules.joker_value] * jokers,
        minlength=MAX_CARD_VALUE + 1,
    )
    turns = Counter(move.player for move in hand.moves if isinstance(move, Discard))
    final = float(match.rules.final_turns)
    features: dict[int, list[float] | bool] = {}
    for opponent, seat in hand.seats.items():
        if opponent == situation.dropper:
            continue
        needed = lowest_losing_total(situation) - rules.total(seat.known)
        unseen = rules.total_range(seat.unseen, jokers)
        if needed > unseen[-1] or (needed <= unseen[0] and not final):
            features[opponent] = needed <= unseen[0]
            continue
        dealt, improved = (_log_odds_of_at_least(needed, seat.unseen, pool, bias) for bias in LOW_CARD_BIASES)
        # Rises from 0 toward 1 as the opponent has more turns in which to improve.
        maturity = 1 - 3 / (3 + turns[opponent] + final)
        basics = [1.0, dealt, improved, 1 / seat.count, len(seat.known) / seat.count]
        features[opponent] = [term * scale for scale in (1.0, maturity, final) for term in basics]
    return features


def _log_odds_of_at_least(needed: int, cards: int, pool: np.ndarray, bias: float) -> float:
    value_weights = pool * np.exp(-bias * np.arange(len(pool)))
    totals = np.ones(1)
    for _ in range(cards):
        totals = np.convolve(totals, value_weights / (value_weights.sum() or 1))
    probability = min(max(float(totals[max(needed, 0) :].sum()), 1e-4), 1 - 1e-4)
    return math.log(probability / (1 - probability))


@cache
def _weights() -> list[float]:
    return list(json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))
