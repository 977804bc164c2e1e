"""Keeps the two sides of a carried-over debt in step.

A debt is carried over as a payment that clears it in one match, and the opposite payment in the next.
Whatever adds or removes one side, including Undo and the API, does the same to the other in its transaction.
"""

from collections import Counter
from collections.abc import Callable, Iterator

from referee.errors import StateConflict
from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages.amounts import stake_noun
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Move, Pay, Unpay
from referee.rules.model.results import Payment
from referee.rules.model.state import Match, RecordedPayment


def mirror_steps(
    before: LoadedMatch, after: LoadedMatch, find: Callable[[str], LoadedMatch | None]
) -> Iterator[tuple[LoadedMatch, tuple[Move, ...]]]:
    """Yields each other match that has to follow this change, with the moves to make in it."""
    if before.match.paid is after.match.paid:
        return
    old, new = (Counter(each for each in table.match.paid if each.other_match) for table in (before, after))
    removed, added = list((old - new).elements()), list((new - old).elements())
    for other_id in sorted({str(each.other_match) for each in removed + added}):
        other = find(other_id)
        removals = [each for each in removed if each.other_match == other_id]
        additions = [each for each in added if each.other_match == other_id]
        if additions and (other is None or other.header.deleted_at):
            raise StateConflict("That can't be carried over, because the other game was deleted.")
        if other is None:
            continue
        pay_moves = (_pay_move(after, each, other.match) for each in additions)
        moves: tuple[Move, ...] = (*_unpay_moves(before, removals, other.match), *pay_moves)
        if moves:
            _require_changeable(other.match, (removals + additions)[0].rules)
            yield other, moves


def _require_changeable(other: Match, rules: HouseRules) -> None:
    opening = "That changes what's owed in another game"
    if other.hand:
        raise StateConflict(f"{opening}, which is in the middle of a hand. Try again when the hand is over.")
    if other.rules.stake is None or other.rules.stake_unit != rules.stake_unit:
        raise StateConflict(f"{opening}, which isn't played for {stake_noun(rules)}.")


def _unpay_moves(table: LoadedMatch, records: list[RecordedPayment], other: Match) -> list[Unpay]:
    """Finds each debt's other side. If its players have since been separated, the amount has to do."""
    left = {index: each.payment for index, each in enumerate(other.paid) if each.other_match == table.id}
    indexes = []
    for record in records:
        opposite = _opposite(table.match, record, other)
        same_amount = [index for index, payment in left.items() if payment.chips == record.payment.chips]
        if same_amount:
            indexes.append(max(same_amount, key=lambda index: (left[index] == opposite, index)))
            del left[indexes[-1]]
    return [Unpay(index) for index in sorted(indexes, reverse=True)]


def _pay_move(table: LoadedMatch, record: RecordedPayment, other: Match) -> Pay:
    payment = _opposite(table.match, record, other)
    if payment is None:
        raise StateConflict("That can't be carried over, because one of its players isn't in the other game.")
    carried_to, carried_from = (None, table.id) if record.carried_to else (table.id, None)
    return Pay(payment.payer, payment.payee, payment.chips, carried_to, carried_from)


def _opposite(match: Match, record: RecordedPayment, other: Match) -> Payment | None:
    """Finds the players by their current names, because a sample's rematch has new ids."""
    payer, payee = match.name(record.payment.payee), match.name(record.payment.payer)
    if not {payer, payee} <= set(other.names):
        return None
    return Payment(other.names.index(payer), other.names.index(payee), record.payment.chips)
