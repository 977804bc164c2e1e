"""How likely a drop is to win, from what the dropper can see. docs/school.md gives the method."""

import json
import math
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from msgspec import Struct

from referee.rules.model.cards import DECK, MAX_CARD_VALUE, Cards, total
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Discard
from referee.rules.model.state import Match
from referee.rules.play.card_locations import whereabouts

WEIGHTS_FILE = Path(__file__).with_name("odds.json")
LARGEST_FITTED_HAND = 7
LEANINGS = (0.0, 0.3)
"""How strongly a hand's unseen cards lean low: as dealt, and after some turns of throwing high ones."""
_VALUES = np.arange(MAX_CARD_VALUE + 1)
_WORDS = (
    (0.9, "very likely to win"),
    (0.65, "likely to win"),
    (0.35, "a toss-up"),
    (0.1, "likely to be caught"),
    (0.0, "very likely to be caught"),
)


class DropSituation(Struct, frozen=True):
    """The moment before a drop. `cards` are those of the dropper's that were entered, if any."""

    match: Match
    dropper: int
    total: int
    cards: Cards


def were_fitted_for(rules: HouseRules) -> bool:
    """Under other rules the bots still go by `chance`, but it is not given to anyone as odds."""
    return (
        rules.deck == len(DECK)
        and rules.hand_size <= LARGEST_FITTED_HAND
        and not rules.wild_deuces
        and not rules.drop_limit
    )


def chance(outlook: DropSituation) -> float:
    if outlook.total > (outlook.match.rules.drop_limit or outlook.total):
        return 0.0
    chances = [
        float(rival) if isinstance(rival, bool) else 1 / (1 + math.exp(-float(np.dot(_weights(), rival))))
        for rival in evidence(outlook).values()
    ]
    return math.prod(chances)


def in_words(probability: float) -> str:
    verdict = next(words for floor, words in _WORDS if probability >= floor)
    tenths = round(probability * 10)
    rate = {0: "less than 1 time", 1: "about 1 time", 10: "more than 9 times"}.get(
        tenths, f"about {tenths} times"
    )
    return f"{verdict} (it wins {rate} in 10)"


def to_beat(outlook: DropSituation) -> int:
    """The lowest total with which an opponent still loses to the drop."""
    return outlook.total + (outlook.match.rules.drop_tie == "caught")


def evidence(outlook: DropSituation) -> dict[int, list[float] | bool]:
    """For each opponent: whether they lose to the drop, if that is certain, or else the model's inputs."""
    match, hand = outlook.match, outlook.match.hand
    assert hand is not None
    seen = {*whereabouts(match), *outlook.cards}
    pool = np.bincount([card.value for card in DECK if card not in seen], minlength=len(_VALUES))
    turns = Counter(move.player for move in hand.moves if isinstance(move, Discard))
    final = float(match.rules.final_turns)
    found: dict[int, list[float] | bool] = {}
    for rival, seat in hand.seats.items():
        if rival == outlook.dropper:
            continue
        needed = to_beat(outlook) - total(seat.known)
        if needed > seat.unseen * MAX_CARD_VALUE or (needed <= seat.unseen and not final):
            found[rival] = needed <= seat.unseen
            continue
        dealt, sifted = (_log_odds_of_at_least(needed, seat.unseen, pool, leaning) for leaning in LEANINGS)
        # Rises from 0 towards 1 as the opponent has more turns in which to improve.
        maturity = 1 - 3 / (3 + turns[rival] + final)
        basics = [1.0, dealt, sifted, 1 / seat.count, len(seat.known) / seat.count]
        found[rival] = [term * scale for scale in (1.0, maturity, final) for term in basics]
    return found


def _log_odds_of_at_least(needed: int, cards: int, pool: np.ndarray, leaning: float) -> float:
    one = pool * np.exp(-leaning * _VALUES)
    totals = np.ones(1)
    for _ in range(cards):
        totals = np.convolve(totals, one / (one.sum() or 1))
    enough = min(max(float(totals[max(needed, 0) :].sum()), 1e-4), 1 - 1e-4)
    return math.log(enough / (1 - enough))


@cache
def _weights() -> list[float]:
    return list(json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))
