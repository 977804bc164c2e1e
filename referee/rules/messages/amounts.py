"""Formats amounts of money or chips, and payments."""

from collections.abc import Iterable, Sequence

from referee.rules.grammar import join_words
from referee.rules.model.currencies import DOLLARS, Currency
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.results import Payment
from referee.rules.model.state import Match
from referee.rules.scoring.settlement import SettlementLine


def format_in_unit(chips: int, unit: str, currency: Currency = DOLLARS, *, signed: bool = False) -> str:
    """Returns `175` for chips, and `$1.75`, `50¢` or `$0` for cents."""
    size = _format_money(abs(chips), currency) if unit == "cents" else str(abs(chips))
    return ("\N{MINUS SIGN}" if chips < 0 else "+" if signed and chips else "") + size


def format_amount(chips: int, rules: HouseRules, currency: Currency = DOLLARS) -> str:
    """Returns an amount for use in a sentence: `3 chips` or `$1.75`."""
    noun = "" if rules.stake_unit == "cents" else " chip" if abs(chips) == 1 else " chips"
    return format_in_unit(chips, rules.stake_unit, currency) + noun


def format_balance(chips: int, rules: HouseRules, currency: Currency = DOLLARS) -> str:
    return format_in_unit(chips, rules.stake_unit, currency, signed=True)


def stake_noun(rules: HouseRules) -> str:
    return "money" if rules.stake_unit == "cents" else "chips"


def describe_payment(payment: Payment, match: Match, verb: str = "pays") -> str:
    """Returns `Dre pays Pearl $1.75`."""
    payee, amount = match.name(payment.payee), format_amount(payment.chips, match.rules, match.currency)
    paid = f"{amount} to {payee}" if payee[-1].isdigit() else f"{payee} {amount}"
    return f"{match.name(payment.payer)} {verb} {paid}"


def describe_line(line: SettlementLine, match: Match) -> tuple[str, str]:
    """Returns a line of settling up, and its status: `paid`, `carried over`, or "" if it has none."""
    payment, record = line
    if record and record.carried_from:
        debt = Payment(payment.payee, payment.payer, payment.chips)
        return f"{describe_payment(debt, match, 'owed')} from an earlier game", ""
    status = "" if record is None else "carried over" if record.carried_to else "paid"
    return describe_payment(payment, match), status


def describe_payments(
    payments: Iterable[Payment], names: Sequence[str], rules: HouseRules, currency: Currency = DOLLARS
) -> list[str]:
    """Returns a sentence for each player paid in a hand: `Keisha gets 50¢ from Ray, 25¢ from Dre.`"""
    payers: dict[int, dict[int, list[str]]] = {}
    for payment in sorted(payments, key=lambda payment: -payment.chips):
        payers.setdefault(payment.payee, {}).setdefault(payment.chips, []).append(names[payment.payer])
    sentences = []
    for payee, by_amount in payers.items():
        parts = (
            f"{format_amount(chips, rules, currency)} from {join_words(who)}"
            for chips, who in by_amount.items()
        )
        sentences.append(f"{names[payee]} gets {', '.join(parts)}.")
    return sentences


def _format_money(cents: int, currency: Currency) -> str:
    if not cents:
        return f"{currency.symbol}0"
    if cents < 100 and currency.cent_symbol:
        return f"{cents}{currency.cent_symbol}"
    return f"{currency.symbol}{cents // 100:,}.{cents % 100:02}"
