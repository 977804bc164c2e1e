"""Syncs hands that a phone scored offline. Each counts once, and only the players can discard one.

A phone may hold a queue through an upgrade, so the request types may gain fields but never change them.
"""

import dataclasses
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct

from referee.assist.tap_moves import Tap, moves_for
from referee.matches.household import Household
from referee.matches.loaded_match import LoadedMatch
from referee.matches.steps import RequestedStep, Submission
from referee.rules.grammar import capitalize_first
from referee.rules.messages.descriptions import describe_result
from referee.rules.model.base_types import Ending, Player
from referee.rules.model.moves import (
    AbandonHand,
    AwardToLeader,
    BackdatedResult,
    CancelMatch,
    Deal,
    DeclareResult,
    Move,
    RemoveHand,
)
from referee.rules.model.results import Result
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid, WrongPhase
from referee.store import event_log
from referee.store.records import LogEntry, ShortText

MAX_HANDS_PER_REQUEST = 50
_MATCH_OVER = "The game is over."
_TOO_LATE_TO_UNDO = "What you undid is still in the score, because more came after it. Fix it in History."

Version = Annotated[int, Meta(ge=0)]


class QueuedHand(Struct, frozen=True):
    id: ShortText
    """The idempotency key, stored as the log entry's `request_id`."""
    ending: Ending
    winner: Player
    dropper: Player | None = None
    also_lower: tuple[Player, ...] = ()
    seconds_ago: float = 0
    """An age rather than a time, so the phone's clock need not agree with the server's."""


class BaseVersion(Struct, frozen=True):
    """The match and version whose seats and rules the phone showed. A rematch inherits its original's."""

    match: ShortText
    version: Version


class SyncRequest(Struct, frozen=True):
    seen: Version
    """The players have already compared this queue with every hand scored up to this version."""
    hands: Annotated[tuple[QueuedHand, ...], Meta(max_length=MAX_HANDS_PER_REQUEST)] = ()
    withdrawn: tuple[ShortText, ...] = ()
    """Hands undone on the phone, newest first. Each may have arrived, or may still be on its way."""
    theirs: Literal["ask", "keep", "undo"] = "ask"
    """What to do about hands that other phones scored since `seen`."""
    decided_at: int | None = None
    """The version at which the players chose `theirs`. The choice is ignored at any other version."""
    basis: BaseVersion | None = None
    """Defaults to this match at version `seen`."""
    undone: Annotated[tuple[Version, ...], Meta(max_length=MAX_HANDS_PER_REQUEST)] = ()
    """The versions of stored steps that were undone on the phone, newest first. A retry undoes no more."""


class SyncResponse(Struct):
    version: int
    seen: int
    entered: list[str]
    theirs: list[str] = []
    """The hands that other phones scored or started meanwhile, if the players have to choose."""
    problem: str | None = None
    """Why the next hand cannot be entered."""
    is_over: bool = False
    notice: str | None = None
    same: list[str] = []
    """The ids of the queued hands that have the same result as the hand in their place in `theirs`."""


class _Conflict(Struct, frozen=True):
    """What other phones did meanwhile that the queued hands may duplicate."""

    match: Match
    hand_numbers: list[int]
    has_hand_in_play: bool

    def descriptions(self) -> list[str]:
        finished = [describe_result(result, self.match.names) for result in self._results()]
        return finished + ["A hand that is still being played"] * self.has_hand_in_play

    def moves_to_remove(self) -> list[Move]:
        abandon: list[Move] = [AbandonHand()] if self.has_hand_in_play else []
        return abandon + [RemoveHand(number) for number in reversed(self.hand_numbers)]

    def repeated_by(self, hands: Sequence[QueuedHand]) -> list[str]:
        return [
            hand.id
            for hand, result in zip(hands, self._results(), strict=False)
            if hand.ending == result.ending
            and [hand.winner.id] == [self.match.players[winner].id for winner in result.winners]
        ]

    def _results(self) -> list[Result]:
        return [self.match.finished[number - 1].result for number in self.hand_numbers]


def sync_hands(household: Household, match_id: str, request: SyncRequest, device: str) -> SyncResponse:
    """Applies the undos, then enters the new hands unless the players must first resolve a conflict."""
    match_service = household.match_service
    with household.database.locked() as db:  # No other tap may come between the choice and the hands.
        is_decided = request.theirs != "ask" and request.decided_at == match_service.table(match_id).version
        table, notice = _take_back(household, match_id, request, device)
        log = match_service.entries(match_id)
        arrived = {entry.request_id: entry.version for entry in log}
        pending = [
            hand
            for hand in request.hands
            if hand.id not in arrived and not event_log.is_withdrawn(db, match_id, hand.id)
        ]
        entered = [hand.id for hand in request.hands if hand not in pending]
        # A hand is entered only after conflicts are resolved, so its version counts as seen.
        seen = max([request.seen, *(arrived.get(hand_id, 0) for hand_id in entered)])
        basis = request.basis or BaseVersion(match_id, request.seen)
        compared = match_service.table_at(match_id, seen)
        base = match_service.table_at(basis.match, basis.version)
        is_own_hand = _knew_hand_in_play(base, table, log, device)
        is_known_hand = is_own_hand or _knew_hand_in_play(compared, table, log, device)
        theirs = _find_conflict(compared, table, has_new_hand=bool(table.match.hand) and not is_known_hand)
        if theirs.moves_to_remove() and not is_decided:
            listed = theirs.descriptions() if pending else []
            same = theirs.repeated_by(pending)
            return SyncResponse(table.version, seen, entered, listed, notice=notice, same=same)
        removal = theirs.moves_to_remove() if request.theirs == "undo" else []
        try:
            added = _enter_hands(household, table, base.match, removal, pending, device, is_own_hand)
        except Invalid as refusal:
            reason = capitalize_first(refusal.problem)
            return SyncResponse(table.version, seen, entered, problem=reason, notice=notice)
        except WrongPhase:
            return SyncResponse(table.version, seen, entered, [], _MATCH_OVER, is_over=True, notice=notice)
        table = match_service.table(match_id)
        problem = _MATCH_OVER if len(added) < len(pending) else None
        return SyncResponse(
            table.version, table.version, entered + added, [], problem, table.match.over, notice
        )


def time_played(now: datetime, seconds_ago: float, not_before: datetime) -> datetime:
    """Returns the time `seconds_ago`, clamped to a possible range in case the phone's clock was changed."""
    return now - timedelta(seconds=max(0.0, min(seconds_ago, (now - not_before).total_seconds())))


def _take_back(
    household: Household, match_id: str, request: SyncRequest, device: str
) -> tuple[LoadedMatch, str | None]:
    """Stores tombstones, and undoes each step that is still the last. Returns a notice for any other."""
    match_service, notice = household.match_service, None
    with household.database.transaction() as db:
        table = match_service.table(match_id)
        event_log.withdraw(db, match_id, request.withdrawn)
        versions = {step.request_id: step.version for step in table.timeline.active_steps}
        for version in (*map(versions.get, request.withdrawn), *request.undone):
            active = [step.version for step in table.timeline.active_steps]
            if active[-1:] == [version]:
                table = match_service.undo(match_id, Submission(device))
            elif version in active:
                notice = _TOO_LATE_TO_UNDO
    return table, notice


def _find_conflict(seen: LoadedMatch, table: LoadedMatch, *, has_new_hand: bool) -> _Conflict:
    known = {steps[-1].version for steps in seen.timeline.steps_by_hand}
    numbers = [n for n, steps in enumerate(table.timeline.steps_by_hand, 1) if steps[-1].version not in known]
    return _Conflict(table.match, numbers, has_new_hand)


def _knew_hand_in_play(shown: LoadedMatch, table: LoadedMatch, log: Sequence[LogEntry], device: str) -> bool:
    """Returns whether a phone that showed `shown` saw the hand now in play, or reopened it with Undo."""
    deal = _deal_in_play(table)
    if deal is None or shown.id != table.id or deal.version > shown.version:
        return False
    undos = [entry for entry in log[shown.version :] if entry.kind == "undo"]
    return deal == _deal_in_play(shown) or all(entry.device == device for entry in undos)


def _deal_in_play(table: LoadedMatch) -> LogEntry | None:
    steps = reversed(table.timeline.active_steps if table.match.hand else ())
    return next((step for step in steps if any(isinstance(move, Deal) for move in step.moves)), None)


def _enter_hands(
    household: Household,
    table: LoadedMatch,
    base: Match,
    removal: Sequence[Move],
    hands: Sequence[QueuedHand],
    device: str,
    ends_hand_in_play: bool,
) -> list[str]:
    """Enters the hands in one transaction, up to the end of the match. Returns the ids entered.

    `removal` is part of the first hand's step, so nothing is removed unless its replacement is stored. If a
    hand is refused, none is stored.
    """
    entered: list[str] = []
    ended_at = _time_ended_by_players(table)
    with household.database.transaction():
        for hand in hands:
            played_at = time_played(household.clock(), hand.seconds_ago, table.header.created_at)
            is_before_ending = ended_at is not None and played_at < ended_at
            if table.match.over and not is_before_ending:
                if entered:
                    break
                if ended_at:  # Otherwise `removal` may reopen the match.
                    raise WrongPhase(_MATCH_OVER)
            removed_first = () if entered else removal
            has_hand_in_play = table.match.hand is not None and AbandonHand() not in removed_first
            is_late = is_before_ending or (has_hand_in_play and not ends_hand_in_play)
            step = RequestedStep([*removed_first, _result_move(household, table.match, base, hand, is_late)])
            submission = Submission(device, request_id=hand.id, digest="queued", played_at=played_at)
            table = household.match_service.step(table.id, step, submission)
            entered.append(hand.id)
    return entered


def _time_ended_by_players(table: LoadedMatch) -> datetime | None:
    for step in reversed(table.timeline.active_steps if table.match.was_ended_by_players else ()):
        if any(isinstance(move, AwardToLeader | CancelMatch) for move in step.moves):
            return step.at
    return None


def _result_move(household: Household, match: Match, base: Match, hand: QueuedHand, is_late: bool) -> Move:
    """Returns a plain result, or a backdated one if it is late or the seats or rules have changed since."""
    index = partial(_player_index, household, match)
    order = tuple(index(base.players[player]) for player in base.order)
    rules = dataclasses.replace(base.rules, target=match.rules.target)  # The target is the whole match's.
    dropper = index(hand.dropper) if hand.dropper else None
    result = DeclareResult(hand.ending, (index(hand.winner),), dropper, tuple(map(index, hand.also_lower)))
    if is_late or (order, rules) != (match.order, match.rules):
        return BackdatedResult(result, order, rules)
    return moves_for(match, Tap((result,)))[0]


def _player_index(household: Household, match: Match, player: Player) -> int:
    """Returns the player's index in the match, by id or else by name. A sample's rematch has new ids."""
    ids, record = [each.id for each in match.players], household.players.find_by_name(player.name)
    if player.id in ids:
        return ids.index(player.id)
    if record and record.id in ids:
        return ids.index(record.id)
    if player.name in match.names:
        return match.names.index(player.name)
    raise Invalid("winners", f"{player.name} isn't in this game. Add them under Players, then try again.")
