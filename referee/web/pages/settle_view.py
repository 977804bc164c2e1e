"""The lines of settling up, as macros/settle.html shows them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from flask import url_for

from referee.matches import settling
from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages.amounts import describe_line, describe_payment, format_amount
from referee.rules.model.results import Payment
from referee.rules.model.state import Match
from referee.rules.scoring.settlement import SettlementLine, settlement_lines
from referee.web.context import household


@dataclass(frozen=True)
class SettleRow:
    text: str
    ending: str
    """The end of `text`: who is paid and how much, which are kept on one line."""
    status: str
    url: str | None
    """Marks or unmarks the line. None if it can't be changed."""


@dataclass(frozen=True)
class SettleUp:
    rows: list[SettleRow]
    debts: list[Payment]
    """The lines that are still to be paid."""
    carried_in: list[str]
    earlier_debts: list[str]
    """What earlier matches left unpaid, which this one does not count yet."""


def build_settle_up(table: LoadedMatch, player: int | None = None) -> SettleUp:
    """With `player`, leaves out the lines that are between other players."""
    match = table.match
    lines = settlement_lines(match) if match.has_chips else []
    lines = [line for line in lines if player in (None, line.payment.payer, line.payment.payee)]
    carried_in = [line for line in lines if line.record and line.record.carried_from]
    return SettleUp(
        rows=[_row(table, line) for line in lines if line not in carried_in],
        debts=[line.payment for line in lines if not line.record],
        carried_in=[describe_line(line, match)[0] for line in carried_in],
        earlier_debts=[
            describe_payment(debt, earlier.match, "owes")
            for earlier, debts in settling.earlier_debts(household(), table)
            for debt in debts
        ],
    )


def describe_unpaid(match: Match, player: int) -> str:
    """Returns `Gets 75¢`, `Owes 25¢` or `All square`."""
    unpaid = match.unpaid[player]
    amount = format_amount(abs(unpaid), match.rules, match.currency)
    return f"{'Gets' if unpaid > 0 else 'Owes'} {amount}" if unpaid else "All square"


def describe_debts(match: Match, debts: Iterable[Payment]) -> str:
    """Returns `Ray still owes Dad 50¢.` for each debt."""
    return " ".join(f"{describe_payment(debt, match, 'still owes')}." for debt in debts)


def explain_balance(match: Match, player: int) -> str:
    """Returns `Won 75¢, already got $1.00`, or "" if nothing but the hands has changed what is owed."""
    totals: Counter[str] = Counter()
    for record in match.paid:
        payment = record.payment
        if player not in (payment.payer, payment.payee):
            continue
        if record.carried_from:
            phrases = "was owed {} from earlier", "owed {} from earlier"
        elif record.carried_to:
            phrases = "owes {} in the next game", "gets {} in the next game"
        else:
            phrases = "already paid {}", "already got {}"
        totals[phrases[player == payment.payee]] += payment.chips
    if not totals:
        return ""
    won = match.chips[player]
    parts = [("Won {}" if won > 0 else "Lost {}" if won else "Broke even", abs(won)), *totals.items()]
    return ", ".join(text.format(format_amount(chips, match.rules, match.currency)) for text, chips in parts)


def _row(table: LoadedMatch, line: SettlementLine) -> SettleRow:
    match, (payment, record) = table.match, line
    text, status = describe_line(line, match)
    ending = text.removeprefix(f"{match.name(payment.payer)} pays ")
    if record and record.other_match:
        return SettleRow(text, ending, status, None)
    url = url_for(
        "money.mark",
        match_id=table.id,
        action="unpay" if record else "pay",
        payer=payment.payer,
        payee=payment.payee,
        chips=payment.chips,
        seen=len(settling.cash_indexes(match, payment)),
    )
    return SettleRow(text, ending, status, url)
