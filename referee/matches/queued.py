"""Hands that a phone tallied with no signal. Each counts once, and none is dropped without the table's word.

A phone may hold these through an upgrade, so the shapes that it sends are kept for good.
"""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from referee.assist.taps import Tap, moves_for
from referee.matches.household import Household
from referee.matches.steps import Step, Submission
from referee.matches.table import Table
from referee.rules.english import sentence
from referee.rules.model.facts import HandEnded
from referee.rules.model.moves import Declare
from referee.rules.model.state import Match
from referee.rules.model.terms import Ending, Player
from referee.rules.refusals import Invalid, Refusal, WrongPhase
from referee.rules.wording.narration import describe
from referee.store.records import Entry, Short

MOST_AT_ONCE = 50


class QueuedHand(Struct, frozen=True):
    id: Short
    ending: Ending
    winner: Player
    dropper: Player | None = None
    also_lower: tuple[Player, ...] = ()


class Queue(Struct, frozen=True):
    seen: int
    """The match's version when the phone last heard of it."""
    hands: Annotated[tuple[QueuedHand, ...], Meta(max_length=MOST_AT_ONCE)] = ()
    withdrawn: tuple[Short, ...] = ()
    """Undone on the phone, last first. One may have arrived although its answer did not."""
    theirs: Literal["ask", "keep", "undo"] = "ask"
    """What to do about hands that others scored since."""
    decided_at: int | None = None
    """The version for which the table chose `theirs`."""


class Outcome(Struct):
    version: int
    seen: int
    entered: list[str]
    theirs: list[str] = []
    """The hands that others scored meanwhile, if the table has to choose."""
    problem: str | None = None
    """Why the next hand cannot be entered."""
    is_over: bool = False
    notice: str | None = None


def hand_in(household: Household, match_id: str, queue: Queue, device: str) -> Outcome:
    referee = household.referee
    with household.database.reading():  # So that no other tap comes between the choice and the hands.
        table = referee.table(match_id)
        is_decided = queue.theirs != "ask" and queue.decided_at == table.version
        table, notice = _withdraw(household, table, queue.withdrawn, device)
        sent = {hand.id for hand in queue.hands} | set(queue.withdrawn)
        arrived = {entry.request_id for entry in referee.entries(match_id)}
        entered = [hand.id for hand in queue.hands if hand.id in arrived]
        waiting = [hand for hand in queue.hands if hand.id not in arrived]
        theirs = [
            entry for entry in _scoring(table) if entry.version > queue.seen and entry.request_id not in sent
        ]
        if theirs and waiting and not is_decided:
            return Outcome(table.version, queue.seen, entered, _in_words(table, theirs), notice=notice)
        while theirs and is_decided and queue.theirs == "undo" and theirs[0] in table.timeline.standing:
            table = referee.undo(match_id, Submission(device))
        problem = None
        for hand in waiting:
            try:
                step = Step(moves_for(table.match, Tap((_as_move(household, table.match, hand),))))
                table = referee.step(match_id, step, Submission(device, None, hand.id, "queued"))
            except (Invalid, WrongPhase) as refusal:
                problem = "The match is over." if table.match.over else _sentence(refusal)
                break
            entered.append(hand.id)
        # Hands queued since these were sent have not been weighed against theirs, unless these were.
        seen = queue.seen if theirs and not is_decided else table.version
        return Outcome(table.version, seen, entered, [], problem, table.match.over, notice)


def _withdraw(
    household: Household, table: Table, ids: Sequence[str], device: str
) -> tuple[Table, str | None]:
    notice = None
    for request_id in ids:
        standing = [entry.request_id for entry in table.timeline.standing]
        if standing[-1:] == [request_id]:
            table = household.referee.undo(table.id, Submission(device))
        elif request_id in standing:
            notice = "A hand that you undid had already counted. Amend it in the record."
    return table, notice


def _scoring(table: Table) -> list[Entry]:
    return [
        entry for entry in table.timeline.standing if any(isinstance(fact, HandEnded) for fact in entry.facts)
    ]


def _in_words(table: Table, entries: Sequence[Entry]) -> list[str]:
    results = (fact.result for entry in entries for fact in entry.facts if isinstance(fact, HandEnded))
    return [
        describe(Declare(result.ending, result.winners, result.dropper), table.match.names)
        for result in results
    ]


def _as_move(household: Household, match: Match, hand: QueuedHand) -> Declare:
    dropper = _index(household, match, hand.dropper) if hand.dropper else None
    also_lower = tuple(_index(household, match, player) for player in hand.also_lower)
    return Declare(hand.ending, (_index(household, match, hand.winner),), dropper, also_lower)


def _index(household: Household, match: Match, player: Player) -> int:
    """By who they are, as seats may have changed. In a sample's rematch only the name is the same."""
    ids, member = [each.id for each in match.players], household.players.called(player.name)
    for known_as in (player.id, member and member.id):
        if known_as in ids:
            return ids.index(known_as)
    if player.name in match.names:
        return match.names.index(player.name)
    raise Invalid("winners", f"{player.name} is not in this match.")


def _sentence(refusal: Refusal) -> str:
    return sentence(refusal.problem) if isinstance(refusal, Invalid) else str(refusal)
