"""The Tonk rules engine. It is pure: no I/O, clock or randomness.

The names in `__all__` are the stable public API. The modules that define them are internal.
"""

from referee.rules.checks import (
    HandCheck,
    HitCheck,
    Ruling,
    SpreadCheck,
    WaitCheck,
    check_drop,
    check_hand,
    check_hit,
    check_spread,
    check_wait,
)
from referee.rules.model.cards import Card, parse_cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.results import Payment
from referee.rules.model.spreads import Spread
from referee.rules.refusals import Refusal

__all__ = [
    "Card",
    "HandCheck",
    "HitCheck",
    "HouseRules",
    "Payment",
    "Refusal",
    "Ruling",
    "Spread",
    "SpreadCheck",
    "WaitCheck",
    "check_drop",
    "check_hand",
    "check_hit",
    "check_spread",
    "check_wait",
    "parse_cards",
]
