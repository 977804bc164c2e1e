"""Parses form fields. Each refusal is a full sentence that the page shows beside the field."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from flask import request

from referee.matches.steps import Submission
from referee.rules.model.base_types import ShownHand
from referee.rules.model.cards import JOKER, JOKER_COUNT, Card, Cards, parse_cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid
from referee.store.records import MAX_REQUEST_ID_LENGTH
from referee.web.access import caller
from referee.web.request_body import parse_int, request_digest

Option = TypeVar("Option")


def submission() -> Submission:
    """Returns the sender, and the version and idempotency key that the page's queue adds to every form."""
    request_id = request.form.get("request_id", "")[:MAX_REQUEST_ID_LENGTH] or None
    digest = request_id and request_digest(request.form.to_dict(flat=False))
    return Submission(caller().device, request.form.get("version", type=int), request_id, digest)


def read_int(field: str, subject: str, allowed: range) -> int:
    return check_int(field, subject, parse_int(request.form.get(field)), allowed)


def check_int(field: str, subject: str, value: object, allowed: range) -> int:
    if type(value) is not int or value not in allowed:
        raise Invalid(field, f"{subject} must be a whole number from {allowed[0]} to {allowed[-1]}.")
    return value


def check_total(field: str, name: str, value: object, rules: HouseRules) -> int:
    return check_int(field, f"{name}'s count", value, rules.allowed_totals)


def read_choices(field: str, options: Iterable[Option]) -> list[Option]:
    return [option for option in options if str(option) in request.form.getlist(field)]


def read_choice(field: str, options: Iterable[Option]) -> Option | None:
    return next(iter(read_choices(field, options)), None)


def read_cards(field: str, rules: HouseRules) -> Cards:
    return parse_cards(request.form.get(field, ""), jokers=rules.jokers)


def read_card(field: str, rules: HouseRules) -> Card | None:
    return next(iter(read_cards(field, rules)), None)


def read_hands(match: Match) -> dict[int, ShownHand]:
    """Returns each hand that was filled in, as cards or a total."""
    found: dict[int, ShownHand] = {}
    for player in match.order:
        if held := read_cards(f"hand{player}", match.rules):
            found[player] = held
        elif (typed := parse_int(request.form.get(f"total{player}"))) is not None:
            found[player] = check_total(f"total{player}", match.name(player), typed, match.rules)
    holders: dict[Card, int] = {}
    jokers = 0
    for player, hand in without_totals(found).items():
        if (jokers := jokers + hand.count(JOKER)) > JOKER_COUNT:
            raise Invalid(f"hand{player}", f"That makes {jokers} jokers, and the deck has only two.")
        for card in hand:
            if card != JOKER and holders.setdefault(card, player) != player:
                both = f"{match.name(holders[card])}'s hand and {match.name(player)}'s"
                raise Invalid(f"hand{player}", f"{card.label} is in both {both}, and the deck has only one.")
    return found


def without_totals(shown: Mapping[int, ShownHand]) -> dict[int, Cards]:
    return {player: hand for player, hand in shown.items() if isinstance(hand, tuple)}
