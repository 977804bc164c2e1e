"""Formats chip amounts and payments."""

from collections.abc import Iterable, Sequence

from referee.rules.grammar import join_words
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.results import Payment


def format_in_unit(chips: int, unit: str, *, signed: bool = False) -> str:
    """Returns `175`, or `1.75` if the unit is cents."""
    size = f"{abs(chips) // 100}.{abs(chips) % 100:02}" if unit == "cents" else str(abs(chips))
    return ("\N{MINUS SIGN}" if chips < 0 else "+" if signed and chips else "") + size


def format_amount(chips: int, rules: HouseRules) -> str:
    return format_in_unit(chips, rules.stake_unit)


def format_balance(chips: int, rules: HouseRules) -> str:
    return format_in_unit(chips, rules.stake_unit, signed=True)


def describe_payments(payments: Iterable[Payment], names: Sequence[str], rules: HouseRules) -> list[str]:
    """Returns one sentence for each group of players who pay the same amount to the same player."""
    groups: dict[tuple[int, int], list[str]] = {}
    for payment in payments:
        groups.setdefault((payment.payee, payment.chips), []).append(names[payment.payer])
    sentences = []
    for (payee, chips), payers in groups.items():
        verb = "each pay" if len(payers) > 1 else "pays"
        name, size = names[payee], format_amount(chips, rules)
        paid = f"{size} to {name}" if name[-1].isdigit() else f"{name} {size}"
        sentences.append(f"{join_words(payers)} {verb} {paid}.")
    return sentences
