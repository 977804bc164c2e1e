"""Reading what a person put in a form. Each fault is a sentence that names its field's subject."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from flask import request

from referee.matches.steps import Submission
from referee.rules.model.base_types import MAX_SEATS, Shown
from referee.rules.model.cards import MAX_TOTAL, Card, Cards, parse_cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid
from referee.store.names import clean_name
from referee.web.access import caller
from referee.web.request_body import digest_of, number

Option = TypeVar("Option")
_AMOUNT = re.compile(
    r"(?:\+|(?P<minus>[-\u2013\u2212]))? ?[$£€]?(?=.*\d)(?P<whole>\d{0,5})(?:[.,](?P<cents>\d\d?))?"
)


def submission() -> Submission:
    """The same form sent again is a repeat. Sent again with a change, it is a new request."""
    digest = digest_of(request.form.to_dict(flat=False)) if request.form.get("form_id") else None
    return Submission(caller().device, request.form.get("version", type=int), digest, digest)


def whole(field: str, subject: str, allowed: range) -> int:
    return checked(field, subject, number(request.form.get(field)), allowed)


def checked(field: str, subject: str, value: object, allowed: range) -> int:
    if type(value) is not int or value not in allowed:
        raise Invalid(field, f"{subject} must be a whole number from {allowed[0]} to {allowed[-1]}.")
    return value


def total(field: str, name: str, value: object) -> int:
    return checked(field, f"{name}'s total", value, range(1, MAX_TOTAL + 1))


def balance(field: str, name: str, rules: HouseRules) -> int:
    """Typed as it is shown: `-175`, or in cents `-1.75`."""
    text, in_cents = request.form.get(field, "").strip() or "0", rules.stake_unit == "cents"
    hundredths = cents(text)
    if hundredths is None or (hundredths % 100 and not in_cents):
        example = "1.75 or -1.75" if in_cents else "7 or -7"
        raise Invalid(field, f"{name}'s balance must be a number, such as {example}.")
    return hundredths if in_cents else hundredths // 100


def cents(text: str) -> int | None:
    typed = _AMOUNT.fullmatch(text)
    if typed is None:
        return None
    size = int(typed["whole"] or 0) * 100 + int((typed["cents"] or "").ljust(2, "0"))
    return -size if typed["minus"] else size


def all_chosen(field: str, options: Iterable[Option]) -> list[Option]:
    return [option for option in options if str(option) in request.form.getlist(field)]


def chosen(field: str, options: Iterable[Option]) -> Option | None:
    return next(iter(all_chosen(field, options)), None)


def cards(field: str) -> Cards:
    return parse_cards(request.form.get(field, ""))


def card(field: str) -> Card | None:
    return next(iter(cards(field)), None)


def hands(match: Match) -> dict[int, Shown]:
    """Each hand that was filled in, as its cards or its total."""
    found: dict[int, Shown] = {}
    for player in match.order:
        if held := cards(f"hand{player}"):
            found[player] = held
        elif (typed := number(request.form.get(f"total{player}"))) is not None:
            found[player] = total(f"total{player}", match.name(player), typed)
    _each_card_once(match, named_cards(found))
    return found


def named_cards(shown: Mapping[int, Shown]) -> dict[int, Cards]:
    return {player: hand for player, hand in shown.items() if isinstance(hand, tuple)}


def seats() -> tuple[list[str], int | None]:
    """The names filled in, clockwise, and which of them deals."""
    rows = [row for row in range(MAX_SEATS) if request.form.get(f"name{row}", "").strip()]
    dealer = chosen("dealer", range(MAX_SEATS))
    if len(rows) < 2:
        empty = next(row for row in range(MAX_SEATS) if row not in rows)
        raise Invalid(f"name{empty}", f"Tonk takes at least two players. Give player {empty + 1} a name.")
    if dealer is not None and dealer not in rows:
        raise Invalid(f"name{dealer}", "this seat is marked to deal, but has no name.")
    names = [clean_name(request.form[f"name{row}"], f"name{row}") for row in rows]
    return names, None if dealer is None else rows.index(dealer)


def _each_card_once(match: Match, held: Mapping[int, Cards]) -> None:
    holder: dict[Card, int] = {}
    for player, hand in held.items():
        for each in hand:
            if holder.setdefault(each, player) != player:
                both = f"{match.name(holder[each])}'s hand and {match.name(player)}'s"
                raise Invalid(f"hand{player}", f"{each.label} is in both {both}, and the deck has only one.")
