"""Finds the fewest payments that settle a match, and keeps them in place while they are being paid."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from referee.rules.model.results import Payment
from referee.rules.model.state import Match, RecordedPayment
from referee.rules.scoring.payments import apply_payments

MAX_EXACT_BALANCES = 12
"""The problem is NP-hard, so with more balances than this the payments are chosen greedily."""


class SettlementLine(NamedTuple):
    payment: Payment
    record: RecordedPayment | None
    """None until it is paid."""


def settlement_lines(match: Match) -> list[SettlementLine]:
    """Returns every payment, made or due. Paying one that is due changes neither the others nor their order.

    Several plans can be equally short, so solving again after each payment could switch between them. This
    keeps the plan from before the latest payments, for as long as they were all part of it.
    """
    records = [each for each in match.paid if each.rules.stake_unit == match.rules.stake_unit]
    balances = match.unpaid
    plan = fewest_payments(balances)
    due_count, start = len(plan), len(records)
    for count in range(1, min(len(records) + 1, len(balances))):
        balances = apply_payments(balances, [records[-count].payment])
        earlier, made = fewest_payments(balances), {each.payment for each in records[-count:]}
        if len(made.intersection(earlier)) == count and len(earlier) - count <= due_count:
            plan, start = earlier, len(records) - count
    recent = {record.payment: record for record in records[start:]}
    return [
        *(SettlementLine(record.payment, record) for record in records[:start]),
        *(SettlementLine(payment, recent.get(payment)) for payment in plan),
    ]


def settle_up(match: Match) -> tuple[Payment, ...]:
    """Returns the payments that clear what is unpaid."""
    return tuple(line.payment for line in settlement_lines(match) if line.record is None)


@lru_cache(maxsize=1024)
def fewest_payments(balances: tuple[int, ...]) -> tuple[Payment, ...]:
    """Returns payments that zero the balances.

    A group of n players whose balances sum to zero needs at most n - 1 payments, so the fewest come from
    splitting the players into as many such groups as possible.
    """
    players = [player for player, balance in enumerate(balances) if balance]
    greedy = _pay_greedily(balances, players)
    if len(players) > MAX_EXACT_BALANCES:
        return tuple(greedy)
    grouped = []
    for group in _split_into_zero_sums([balances[player] for player in players]):
        grouped += _pay_greedily(balances, [player for bit, player in enumerate(players) if group >> bit & 1])
    return tuple(grouped if len(grouped) < len(greedy) else greedy)


def _split_into_zero_sums(amounts: Sequence[int]) -> tuple[int, ...]:
    """Partitions the amounts into as many groups as possible that each sum to zero. A group is a bit mask."""
    sums = [0]
    for amount in amounts:
        sums += [total + amount for total in sums]
    indivisible: list[int] = []
    for mask, total in enumerate(sums):
        if mask and not total and not any(group & mask == group for group in indivisible):
            indivisible.append(mask)

    @cache
    def split(mask: int) -> tuple[int, ...]:
        first = mask & -mask
        groups = (group for group in indivisible if group & first and group & mask == group)
        return max(((group, *split(mask ^ group)) for group in groups), key=len, default=())

    return split(len(sums) - 1)


def _pay_greedily(balances: Sequence[int], players: Sequence[int]) -> list[Payment]:
    """Has whoever owes the most pay whoever is owed the most, which clears at least one of them."""
    left, payments = {player: balances[player] for player in players}, []
    while any(left.values()):
        payer, payee = min(left, key=left.__getitem__), max(left, key=left.__getitem__)
        chips = min(-left[payer], left[payee])
        payments.append(Payment(payer, payee, chips))
        left[payer] += chips
        left[payee] -= chips
    return payments
