"""Reads an amount as a person types it. Every amount field uses this."""

import re
from decimal import Decimal

from price_parser import Price

from referee.rules.grammar import quoted
from referee.rules.messages.amounts import format_in_unit
from referee.rules.model.currencies import CURRENCIES, Currency
from referee.rules.refusals import Invalid

AMBIGUOUS_NUMBERS = range(5, 101)
"""With no unit and no decimals, a number this size is as likely to mean cents as dollars."""

# price-parser is made for scraping: it drops the sign, ignores cents, and skips any text that it can't read.
# This accounts for every character, and leaves the separators and the currencies to it.
_PARTS = re.compile(
    r"(?P<sign>[+-]?) ?(?P<before>[^\d\s.,+-]*) ?(?P<inner_sign>[+-]?) ?"
    r"(?P<number>(?:\d{0,9}|[1-9]\d{0,2}(?:[., ]\d{3}){1,2})(?:[.,]\d{0,2})?) ?(?P<after>[^\d\s.,+-]*)",
    re.ASCII,
)
_THREE_DECIMALS = re.compile(r"\D*\d*[.,]\d{3}[^\d.,]*")
_MINUS_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))


def parse_amount(field: str, typed: str, unit: str, currency: Currency) -> int:
    """Returns chips, or cents. A number of cents has to say so: `25c`, `25 cents` or `.25`."""
    text = " ".join(typed.translate(_MINUS_SIGNS).split())
    parts = _PARTS.fullmatch(text)
    number = Price.fromstring(re.sub(r"^[.,](?=\d)", "0.", parts["number"])).amount if parts else None
    if unit == "cents" and _THREE_DECIMALS.fullmatch(text):
        raise Invalid(
            field, f"{quoted(text)} isn't clear. Use two digits for the change, like 1.25 or 1250.00."
        )
    if parts is None or number is None or (parts["sign"] and parts["inner_sign"]):
        raise _unreadable(field, text, unit, currency)
    sign, words = (
        parts["sign"] or parts["inner_sign"],
        {parts["before"].lower(), parts["after"].lower()} - {""},
    )
    if unit == "cents":
        is_bare = not words and parts["number"].rstrip(".,").isdigit()
        if is_bare and int(number) in AMBIGUOUS_NUMBERS:
            raise _ambiguous(field, int(number), sign.strip("+"), currency)
        size = _in_cents(field, text, number, words, currency)
    elif words <= {"chip", "chips"}:
        size = number
    else:
        raise _unreadable(field, text, unit, currency)
    if size != int(size):
        raise _unreadable(field, text, unit, currency)
    return -int(size) if sign == "-" else int(size)


def as_typed(amount: int, unit: str) -> str:
    """Returns an amount as the value of a field, in a form that `parse_amount` reads back."""
    return f"{Decimal(amount) / 100:.2f}" if unit == "cents" else str(amount)


def _in_cents(field: str, text: str, number: Decimal, words: set[str], currency: Currency) -> Decimal:
    if words <= _names_of(currency):
        return number * 100
    if words <= set(currency.cent_names):
        return number
    known = {name for other in CURRENCIES.values() for name in (*_names_of(other), *other.cent_names)}
    known.add((Price.fromstring(text).currency or "").lower())
    if words & known - _names_of(currency) - set(currency.cent_names):
        problem = f"{quoted(text)} isn't in {currency.name}. You can change the currency under Settings."
        raise Invalid(field, problem)
    raise _unreadable(field, text, "cents", currency)


def _names_of(currency: Currency) -> set[str]:
    return {currency.symbol.lower(), currency.code.lower(), currency.name, currency.name.removesuffix("s")}


def _ambiguous(field: str, number: int, sign: str, currency: Currency) -> Invalid:
    small, large = format_in_unit(number, "cents", currency), f"{currency.symbol}{number}"
    spellings = f"{sign}{as_typed(number, 'cents')} or {sign}{number}.00"
    return Invalid(field, f"Is that {small} or {large}? Type {spellings}.")


def _unreadable(field: str, text: str, unit: str, currency: Currency) -> Invalid:
    if unit == "cents":
        examples = f"{format_in_unit(25, unit, currency)} or {format_in_unit(150, unit, currency)}"
        return Invalid(field, f"{quoted(text)} isn't an amount. Type one like {examples}.")
    return Invalid(field, f"{quoted(text)} isn't a whole number of chips.")
