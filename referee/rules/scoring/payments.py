"""Computes the payments for a hand."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from referee.rules.model.house_rules import HouseRules
from referee.rules.model.results import Payment, Result
from referee.rules.refusals import Invalid


def depends_on_dropper(rules: HouseRules) -> bool:
    return rules.stake is not None and rules.catch_pays != "plain"


def depends_on_who_was_lower(rules: HouseRules) -> bool:
    return rules.stake is not None and rules.catch_pays == "each_lower"


def with_payments(result: Result, order: Sequence[int], rules: HouseRules) -> Result:
    """Returns the result with its payments among the seated players filled in."""
    if rules.stake is None:
        return result
    losers = [player for player in order if player not in result.winners]
    if result.ending == "caught" and depends_on_dropper(rules):
        if result.dropper is None and len(losers) != 1:
            raise Invalid("dropper", "choose who dropped. It changes who pays what.")
        result = replace(result, dropper=losers[0] if result.dropper is None else result.dropper)
        owed = _catch_debts(result, losers, rules)
    else:
        owed = ((loser, winner, result.points) for loser in losers for winner in result.winners)
    payments = tuple(Payment(payer, payee, stakes * rules.stake) for payer, payee, stakes in owed)
    return replace(result, payments=payments)


def _catch_debts(result: Result, losers: Sequence[int], rules: HouseRules) -> Iterator[tuple[int, int, int]]:
    dropper = result.dropper
    assert dropper is not None
    others = [player for player in losers if player != dropper]
    if rules.catch_pays == "covers":
        yield from ((dropper, winner, len(others) + 1) for winner in result.winners)
        return
    doubled = result.winners + result.also_lower if depends_on_who_was_lower(rules) else result.winners
    yield from ((dropper, payee, 2) for payee in doubled)
    yield from ((other, winner, 1) for other in others for winner in result.winners)


def net_chips(payments: Iterable[Payment]) -> Counter[int]:
    gains = Counter[int]()
    for payment in payments:
        gains[payment.payee] += payment.chips
        gains[payment.payer] -= payment.chips
    return gains


def apply_payments(balances: Sequence[int], payments: Iterable[Payment], sign: int = 1) -> tuple[int, ...]:
    gains = net_chips(payments)
    return tuple(balance + sign * gains[player] for player, balance in enumerate(balances))
