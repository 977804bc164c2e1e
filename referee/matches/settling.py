"""Marks the lines of settling up as paid, and carries unpaid ones into the next match."""

from collections.abc import Collection, Iterator

from referee.errors import DamagedMatchError, NotFound, Stale
from referee.matches import start_match
from referee.matches.household import Household
from referee.matches.loaded_match import LoadedMatch
from referee.matches.steps import RequestedStep, Submission
from referee.rules.model.moves import Move, Pay, Unpay
from referee.rules.model.results import Payment
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid
from referee.rules.scoring.settlement import settle_up

MAX_EARLIER_MATCHES = 5
"""How far back through a series of rematches to look for unpaid lines."""


def cash_indexes(match: Match, payment: Payment) -> list[int]:
    """Returns where in `match.paid` exactly this payment was made in cash."""
    return [i for i, record in enumerate(match.paid) if record.payment == payment and not record.other_match]


def set_paid(
    household: Household, match_id: str, payment: Payment, is_paid: bool, seen: int, submission: Submission
) -> bool:
    """Marks or unmarks a line. Returns False if another phone already has.

    `seen` is how many such payments the phone showed. It stands in for the match's version, so that phones
    can mark different lines at the same time, and the same line counts once.
    """
    with household.database.locked():
        match = household.match_service.table(match_id).match
        indexes = cash_indexes(match, payment)
        if len(indexes) > seen if is_paid else len(indexes) < max(seen, 1):
            return False
        if is_paid and not _is_owed(match, payment):
            raise Stale("That wasn't marked paid, because what's owed has changed. Take another look.")
        move: Move = Pay(payment.payer, payment.payee, payment.chips) if is_paid else Unpay(indexes[-1])
        household.match_service.step(match_id, RequestedStep([move]), submission)
        return True


def pay_part(household: Household, match_id: str, payment: Payment, submission: Submission) -> None:
    """Records an amount that a player typed, which may be no more than they can owe the payee."""

    def plan(table: LoadedMatch) -> RequestedStep:
        if payment.chips < 1 or not _is_owed(table.match, payment):
            raise Invalid("amount", "type more than nothing, and no more than what's owed.")
        return RequestedStep([Pay(payment.payer, payment.payee, payment.chips)])

    household.match_service.step(match_id, plan, submission)


def debts_among(match: Match, names: Collection[str]) -> list[Payment]:
    """Returns the unpaid lines that are between these players, and so can be carried over."""
    due = settle_up(match) if match.rules.stake else ()
    return [each for each in due if match.name(each.payer) in names and match.name(each.payee) in names]


def earlier_debts(household: Household, table: LoadedMatch) -> list[tuple[LoadedMatch, list[Payment]]]:
    """Returns what this match's players left unpaid in the matches that it is a rematch of."""
    rules = table.match.rules
    found = (
        (earlier, debts_among(earlier.match, table.match.names))
        for earlier in (_earlier_matches(household, table) if rules.stake else ())
        if earlier.match.over and earlier.match.rules.stake_unit == rules.stake_unit
    )
    return [(earlier, debts) for earlier, debts in found if debts]


def rematch_with_debts(household: Household, match_id: str, submission: Submission) -> str:
    """Starts a rematch, or joins another phone's, and carries over what is still unpaid. Returns its id."""
    match_service = household.match_service
    with household.database.transaction():
        old = match_service.table(match_id)
        if not old.match.over:
            raise Stale("This game isn't over anymore, so nothing was carried over.")
        new = match_service.table(start_match.rematch(household, match_id, submission))
        _carry(household, old, debts_among(old.match, new.match.names), new.id, submission)
        return new.id


def carry_earlier_debts(household: Household, match_id: str, submission: Submission) -> None:
    with household.database.transaction():
        for earlier, debts in earlier_debts(household, household.match_service.table(match_id)):
            _carry(household, earlier, debts, match_id, submission)


def _carry(
    household: Household, old: LoadedMatch, debts: list[Payment], new_id: str, submission: Submission
) -> None:
    """The match service adds the other side of each payment. See `carry_mirror`."""
    if moves := [Pay(debt.payer, debt.payee, debt.chips, carried_to=new_id) for debt in debts]:
        household.match_service.step(old.id, RequestedStep(moves), submission)


def _earlier_matches(household: Household, table: LoadedMatch) -> Iterator[LoadedMatch]:
    seen = {table.id}  # An imported file could link matches in a circle.
    while (earlier_id := table.header.rematch_of) and earlier_id not in seen:
        if len(seen) > MAX_EARLIER_MATCHES:
            return
        try:
            table = household.match_service.table(earlier_id)
        except (NotFound, DamagedMatchError):
            return
        seen.add(earlier_id)
        yield table


def _is_owed(match: Match, payment: Payment) -> bool:
    unpaid = dict(enumerate(match.unpaid))
    return payment.chips <= min(-unpaid.get(payment.payer, 0), unpaid.get(payment.payee, 0))
