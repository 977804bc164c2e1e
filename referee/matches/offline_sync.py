"""Syncs hands that a phone scored offline. Each counts once, and none is dropped unless the table says so.

A phone may hold a queue through an upgrade, so these request shapes may only gain fields.
"""

import dataclasses
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated, Literal

from msgspec import Meta, Struct

from referee.assist.tap_moves import Tap, moves_for
from referee.matches.household import Household
from referee.matches.steps import Step, Submission
from referee.matches.table import Table
from referee.rules.messages.descriptions import describe
from referee.rules.model.base_types import Ending, Player
from referee.rules.model.moves import Abandon, Deal, Declare, LateResult, Move, RemoveHand
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid, WrongPhase
from referee.rules.text_format import sentence
from referee.store import event_log
from referee.store.records import LogEntry, ShortText

MAX_HANDS_PER_REQUEST = 50
_MATCH_OVER = "The match is over."

Version = Annotated[int, Meta(ge=0)]


class QueuedHand(Struct, frozen=True):
    id: ShortText
    ending: Ending
    winner: Player
    dropper: Player | None = None
    also_lower: tuple[Player, ...] = ()
    seconds_ago: float = 0
    """When it was played. An age needs no agreement between the phone's clock and the server's."""


class BaseVersion(Struct, frozen=True):
    """The match and version whose seats and rules the phone showed. A rematch inherits its original's."""

    match: ShortText
    version: Version


class SyncRequest(Struct, frozen=True):
    seen: Version
    """The table has already compared this queue with every hand scored up to this version."""
    hands: Annotated[tuple[QueuedHand, ...], Meta(max_length=MAX_HANDS_PER_REQUEST)] = ()
    withdrawn: tuple[ShortText, ...] = ()
    """Hands undone on the phone, last first. Each may have arrived, or may still be on its way."""
    theirs: Literal["ask", "keep", "undo"] = "ask"
    """What to do about hands that other phones scored since `seen`."""
    decided_at: int | None = None
    """The version at which the table chose `theirs`."""
    basis: BaseVersion | None = None
    """If absent, this match at `seen`."""


class SyncResponse(Struct):
    version: int
    seen: int
    entered: list[str]
    theirs: list[str] = []
    """The hands that other phones scored or started meanwhile, if the table has to choose."""
    problem: str | None = None
    """Why the next hand cannot be entered."""
    is_over: bool = False
    notice: str | None = None


class _Conflict(Struct, frozen=True):
    """What other phones did that may be the same hands as the queue's."""

    descriptions: list[str]
    removal: list[Move]
    """The moves that remove exactly what is described."""


def hand_in(household: Household, match_id: str, queue: SyncRequest, device: str) -> SyncResponse:
    referee = household.referee
    with household.database.locked() as db:  # No other tap may come between the choice and the hands.
        is_decided = queue.theirs != "ask" and queue.decided_at == referee.table(match_id).version
        table, notice = _withdraw(household, match_id, queue.withdrawn, device)
        arrived = {entry.request_id: entry.version for entry in referee.entries(match_id)}
        waiting = [
            hand
            for hand in queue.hands
            if hand.id not in arrived and not event_log.is_withdrawn(db, match_id, hand.id)
        ]
        entered = [hand.id for hand in queue.hands if hand not in waiting]
        # A hand is entered only once everything before it has been compared.
        seen = max([queue.seen, *(arrived.get(hand_id, 0) for hand_id in entered)])
        conflict = _conflict(referee.table_at(match_id, seen), table)
        if conflict.descriptions and not is_decided:
            theirs = conflict.descriptions if waiting else []
            return SyncResponse(table.version, seen, entered, theirs, notice=notice)
        basis = queue.basis or BaseVersion(match_id, queue.seen)
        removal = conflict.removal if queue.theirs == "undo" else []
        try:
            added, problem = _enter(household, table, basis, removal, waiting, device)
        except (Invalid, WrongPhase) as refusal:
            return SyncResponse(
                table.version, seen, entered, [], _why(refusal), isinstance(refusal, WrongPhase), notice
            )
        table = referee.table(match_id)
        return SyncResponse(
            table.version, table.version, entered + added, [], problem, table.match.over, notice
        )


def time_played(now: datetime, seconds_ago: float, not_before: datetime) -> datetime:
    """The phone's clock may have been changed meanwhile, so the result is kept within what is possible."""
    return now - timedelta(seconds=max(0.0, min(seconds_ago, (now - not_before).total_seconds())))


def _withdraw(
    household: Household, match_id: str, ids: Sequence[str], device: str
) -> tuple[Table, str | None]:
    referee, notice = household.referee, None
    with referee.transaction(match_id) as db:
        table = referee.table(match_id)
        event_log.withdraw(db, match_id, ids)
        for request_id in ids:
            if [step.request_id for step in table.timeline.standing[-1:]] == [request_id]:
                table = referee.undo(match_id, Submission(device))
            elif any(steps[-1].request_id == request_id for steps in table.timeline.steps_by_hand):
                notice = "A hand that you undid had already counted. Amend it in the record."
    return table, notice


def _conflict(seen: Table, table: Table) -> _Conflict:
    match, known = table.match, {steps[-1].version for steps in seen.timeline.steps_by_hand}
    numbers = [n for n, steps in enumerate(table.timeline.steps_by_hand, 1) if steps[-1].version not in known]
    results = [match.finished[number - 1].result for number in numbers]
    descriptions = [
        describe(Declare(each.ending, each.winners, each.dropper), match.names) for each in results
    ]
    removal: list[Move] = [RemoveHand(number) for number in reversed(numbers)]
    if match.hand and not _has_same_hand_in_play(seen, table):
        return _Conflict([*descriptions, "A hand that is still being played"], [Abandon(), *removal])
    return _Conflict(descriptions, removal)


def _has_same_hand_in_play(earlier: Table, later: Table) -> bool:
    def last_deal(table: Table) -> LogEntry | None:
        steps = reversed(table.timeline.standing if table.match.hand else ())
        return next((step for step in steps if any(isinstance(move, Deal) for move in step.moves)), None)

    return last_deal(later) is not None and last_deal(earlier) == last_deal(later)


def _enter(
    household: Household,
    table: Table,
    basis: BaseVersion,
    removal: Sequence[Move],
    hands: Sequence[QueuedHand],
    device: str,
) -> tuple[list[str], str | None]:
    """Enters the hands in one transaction. Returns the ids entered, and why any are left.

    `removal` is part of the first hand's step, so nothing is removed unless its replacement is stored.
    Raises if a hand is refused, except for hands left over once the earlier ones have ended the match.
    """
    referee = household.referee
    entered: list[str] = []
    with referee.transaction(table.id):
        then = referee.table_at(basis.match, basis.version)
        for hand in hands:
            if entered and table.match.over:
                return entered, _MATCH_OVER
            first = () if entered else removal
            hand_stays = not (
                table.match.hand is None or Abandon() in first or _has_same_hand_in_play(then, table)
            )
            move = _as_move(household, table.match, then.match, hand, is_late=hand_stays)
            played_at = time_played(household.clock(), hand.seconds_ago, table.header.created_at)
            submission = Submission(device, None, hand.id, "queued", played_at=played_at)
            table = referee.step(table.id, Step([*first, move]), submission)
            entered.append(hand.id)
    return entered, None


def _as_move(household: Household, match: Match, then: Match, hand: QueuedHand, *, is_late: bool) -> Move:
    """A plain result if the table is still as the phone saw it, or else one with the old seats and rules."""

    def index(player: Player) -> int:
        return _index(household, match, player)

    order = tuple(index(then.players[player]) for player in then.order)
    rules = dataclasses.replace(then.rules, target=match.rules.target)  # The target is the whole match's.
    dropper = index(hand.dropper) if hand.dropper else None
    result = Declare(hand.ending, (index(hand.winner),), dropper, tuple(map(index, hand.also_lower)))
    if is_late or (order, rules) != (match.order, match.rules):
        return LateResult(result, order, rules)
    return moves_for(match, Tap((result,)))[0]


def _index(household: Household, match: Match, player: Player) -> int:
    """Finds a player by id, or else by name: a sample's rematch has new ids."""
    ids, member = [each.id for each in match.players], household.players.called(player.name)
    for known_as in (player.id, member and member.id):
        if known_as in ids:
            return ids.index(known_as)
    if player.name in match.names:
        return match.names.index(player.name)
    raise Invalid("winners", f"{player.name} is not in this match. Add them under Seats, then try again.")


def _why(refusal: Invalid | WrongPhase) -> str:
    return sentence(refusal.problem) if isinstance(refusal, Invalid) else _MATCH_OVER
