"""Formats amounts of money or chips, and payments."""

from collections.abc import Iterable, Sequence

from referee.rules.grammar import join_words
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.results import Payment


def format_in_unit(chips: int, unit: str, *, signed: bool = False) -> str:
    """Returns `175` for chips, and `$1.75`, `50¢` or `$0` for cents."""
    size = _format_money(abs(chips)) if unit == "cents" else str(abs(chips))
    return ("\N{MINUS SIGN}" if chips < 0 else "+" if signed and chips else "") + size


def format_amount(chips: int, rules: HouseRules) -> str:
    """Returns an amount for use in a sentence: `3 chips` or `$1.75`."""
    noun = "" if rules.stake_unit == "cents" else " chip" if abs(chips) == 1 else " chips"
    return format_in_unit(chips, rules.stake_unit) + noun


def format_balance(chips: int, rules: HouseRules) -> str:
    return format_in_unit(chips, rules.stake_unit, signed=True)


def stake_noun(rules: HouseRules) -> str:
    return "money" if rules.stake_unit == "cents" else "chips"


def describe_payment(payment: Payment, names: Sequence[str], rules: HouseRules) -> str:
    """Returns one line of settling up: `Dre pays Pearl $1.75`."""
    payee, amount = names[payment.payee], format_amount(payment.chips, rules)
    paid = f"{amount} to {payee}" if payee[-1].isdigit() else f"{payee} {amount}"
    return f"{names[payment.payer]} pays {paid}"


def describe_payments(payments: Iterable[Payment], names: Sequence[str], rules: HouseRules) -> list[str]:
    """Returns a sentence for each player paid in a hand: `Keisha gets 50¢ from Ray, 25¢ from Dre.`"""
    payers: dict[int, dict[int, list[str]]] = {}
    for payment in sorted(payments, key=lambda payment: -payment.chips):
        payers.setdefault(payment.payee, {}).setdefault(payment.chips, []).append(names[payment.payer])
    sentences = []
    for payee, by_amount in payers.items():
        parts = (f"{format_amount(chips, rules)} from {join_words(who)}" for chips, who in by_amount.items())
        sentences.append(f"{names[payee]} gets {', '.join(parts)}.")
    return sentences


def _format_money(cents: int) -> str:
    if cents >= 100:
        return f"${cents // 100:,}.{cents % 100:02}"
    return f"{cents}¢" if cents else "$0"
