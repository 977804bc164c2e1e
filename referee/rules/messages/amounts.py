"""Formats amounts of money or chips, and payments."""

from collections.abc import Iterable, Sequence

from referee.rules.grammar import join_words
from referee.rules.model.currencies import DOLLARS, Currency
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.results import Payment, Result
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
    return f"{match.name(payment.payer)} {verb} {_pay_to(payee, amount)}"


def describe_line(line: SettlementLine, match: Match) -> tuple[str, str]:
    """Returns a line of settling up, and its status: `paid`, `carried over`, `already counted` or ""."""
    payment, record = line
    if record and record.carried_from:
        debt = Payment(payment.payee, payment.payer, payment.chips)
        return f"{describe_payment(debt, match, 'owed')} from an earlier game", "already counted"
    status = "" if record is None else "carried over" if record.carried_to else "paid"
    return describe_payment(payment, match), status


def describe_payments(
    payments: Iterable[Payment], names: Sequence[str], rules: HouseRules, currency: Currency = DOLLARS
) -> list[str]:
    """Returns a sentence for each amount in a hand: `Pearl and Ray each owe Dre 25¢.`

    It says "owe" because the amount goes on the tab, and is paid when the players settle up.
    """
    payers: dict[tuple[int, int], list[str]] = {}
    for payment in sorted(payments, key=lambda payment: -payment.chips):
        payers.setdefault((payment.chips, payment.payee), []).append(names[payment.payer])
    payees: dict[tuple[int, tuple[str, ...]], list[str]] = {}
    for (chips, payee), who in payers.items():
        payees.setdefault((chips, tuple(who)), []).append(names[payee])
    sentences: list[str] = []
    for (chips, group), paid in payees.items():
        amount = format_amount(chips, rules, currency) + (" each" if len(paid) > 1 else "")
        what = _pay_to(join_words(paid), amount)
        sentences.append(f"{join_words(group)} {'each owe' if len(group) > 1 else 'owes'} {what}.")
    return sentences


def explain_side_payments(result: Result, names: Sequence[str]) -> list[str]:
    """Says why a player who didn't win the hand is paid, if any is."""
    paid = [names[player] for player in result.also_lower if any(p.payee == player for p in result.payments)]
    reason = "A caught dropper pays double to everyone who's tied or lower"
    return [f"{reason}, so that includes {join_words(paid)}."] if paid else []


def _pay_to(payee: str, amount: str) -> str:
    return f"{amount} to {payee}" if payee[-1].isdigit() else f"{payee} {amount}"


def _format_money(cents: int, currency: Currency) -> str:
    if not cents:
        return f"{currency.symbol}0"
    if cents < 100 and currency.cent_symbol:
        return f"{cents}{currency.cent_symbol}"
    return f"{currency.symbol}{cents // 100:,}.{cents % 100:02}"
