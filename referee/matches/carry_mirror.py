"""Keeps the two sides of a carried-over debt in step.

A debt is carried over as a payment that clears it in one match, and the opposite payment in the next.
Whatever adds or removes one side, including Undo and the API, does the same to the other in its transaction.
An import alone can part them, by skipping or copying one of the two matches.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from sqlite3 import Connection

from referee.errors import StateConflict
from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages.amounts import stake_noun
from referee.rules.model.facts import PaymentRecorded
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Move, Pay, Unpay
from referee.rules.model.state import Match, RecordedPayment
from referee.store import event_log
from referee.store.records import LogEntry


def mirror_steps(
    db: Connection, before: LoadedMatch, after: LoadedMatch, find: Callable[[str], LoadedMatch | None]
) -> Iterator[tuple[LoadedMatch, tuple[Move, ...]]]:
    """Yields each other match that has to follow this change, with the moves to make in it."""
    if before.match.paid is after.match.paid:
        return
    old, new = (Counter(each for each in table.match.paid if each.other_match) for table in (before, after))
    changed = {str(record.other_match): record for record in (old - new) + (new - old)}
    for other_id, record in changed.items():
        other = find(other_id)
        is_deleted = other is None or other.header.deleted_at
        if is_deleted and any(each.other_match == other_id for each in new - old):
            raise StateConflict("That can't be carried over, because the other game was deleted.")
        if other is None:
            continue
        if _is_one_sided(db, before, other):
            if is_deleted:
                continue
            raise StateConflict(
                "That can't be done, because an import brought in only one side of what was carried over. "
                "Check what's owed in both games."
            )
        missing, extra = unpaired_records(after, other)
        pay_moves = (_pay_move(after, after.match.paid[index], other.match) for index in missing)
        moves: tuple[Move, ...] = (*map(Unpay, reversed(extra)), *pay_moves)
        if moves:
            _require_changeable(other.match, record.rules)
            yield other, moves


def linked_ids(entries: Iterable[LogEntry]) -> set[str]:
    """Returns the matches that this log has ever carried a debt to or from, even if that was undone."""
    payments = (fact for entry in entries for fact in entry.facts if isinstance(fact, PaymentRecorded))
    return {other_id for fact in payments if (other_id := fact.carried_to or fact.carried_from)}


def unpaired_records(table: LoadedMatch, other: LoadedMatch) -> tuple[list[int], list[int]]:
    """Returns where in each match's `paid` a debt carried between the two lacks its other side.

    Two sides have the same amount. Names only choose among those, as a player may have been separated since.
    """
    ours, theirs = (
        {index: each.payment for index, each in enumerate(one.match.paid) if each.other_match == two.id}
        for one, two in ((table, other), (other, table))
    )

    def names_in_common(pair: tuple[int, int]) -> int:
        one, two = ours[pair[0]], theirs[pair[1]]
        seats = (one.payer, two.payee), (one.payee, two.payer)
        return sum(table.match.name(here) == other.match.name(there) for here, there in seats)

    pairs = [(one, two) for one, two in product(ours, theirs) if ours[one].chips == theirs[two].chips]
    for one, two in sorted(pairs, key=names_in_common, reverse=True):
        if one in ours and two in theirs:
            del ours[one], theirs[two]
    return list(ours), list(theirs)


def _is_one_sided(db: Connection, table: LoadedMatch, other: LoadedMatch) -> bool:
    """Returns whether only one of the two logs names the other. That debt's other side is in another copy."""
    ours, theirs = (
        linked_ids(event_log.read_entries(db, each.id)[: each.version]) for each in (table, other)
    )
    return (other.id in ours) != (table.id in theirs)


def _require_changeable(other: Match, rules: HouseRules) -> None:
    opening = "That changes what's owed in another game"
    if other.hand:
        raise StateConflict(f"{opening}, which is in the middle of a hand. Try again when the hand is over.")
    if other.rules.stake is None or other.rules.stake_unit != rules.stake_unit:
        raise StateConflict(f"{opening}, which isn't played for {stake_noun(rules)}.")


def _pay_move(table: LoadedMatch, record: RecordedPayment, other: Match) -> Pay:
    """Finds the players by their current names, because a sample's rematch has new ids."""
    payer, payee = table.match.name(record.payment.payee), table.match.name(record.payment.payer)
    if not {payer, payee} <= set(other.names):
        raise StateConflict("That can't be carried over, because one of its players isn't in the other game.")
    carried_to, carried_from = (None, table.id) if record.carried_to else (table.id, None)
    return Pay(
        other.names.index(payer), other.names.index(payee), record.payment.chips, carried_to, carried_from
    )
