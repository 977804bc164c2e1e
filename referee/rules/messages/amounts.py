"""Chips and payments in words."""

from collections.abc import Iterable, Sequence

from referee.rules.model.house_rules import HouseRules
from referee.rules.model.results import Payment
from referee.rules.text_format import listing


def in_unit(chips: int, unit: str, *, signed: bool = False) -> str:
    """`175`, or in cents `1.75`."""
    size = f"{abs(chips) // 100}.{abs(chips) % 100:02}" if unit == "cents" else str(abs(chips))
    return ("\N{MINUS SIGN}" if chips < 0 else "+" if signed and chips else "") + size


def amount(chips: int, rules: HouseRules) -> str:
    return in_unit(chips, rules.stake_unit)


def balance(chips: int, rules: HouseRules) -> str:
    return in_unit(chips, rules.stake_unit, signed=True)


def paying(payments: Iterable[Payment], names: Sequence[str], rules: HouseRules) -> list[str]:
    """Those who pay one player the same amount share a sentence."""
    alike: dict[tuple[int, int], list[str]] = {}
    for each in payments:
        alike.setdefault((each.payee, each.chips), []).append(names[each.payer])
    sentences = []
    for (payee, chips), payers in alike.items():
        verb = "each pay" if len(payers) > 1 else "pays"
        name, size = names[payee], amount(chips, rules)
        paid = f"{size} to {name}" if name[-1].isdigit() else f"{name} {size}"
        sentences.append(f"{listing(payers)} {verb} {paid}.")
    return sentences
