"""Replays a match's event log into its state and its undo and redo stacks."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec import Struct

from referee.rules.model import facts
from referee.rules.model.moves import AmendResult, Pay, RewriteHand, Unpay
from referee.rules.model.state import Match
from referee.rules.play.apply import replay
from referee.rules.play.match_setup import new_match
from referee.store.records import LogEntry, MatchHeader

MAX_CACHED_STATES = 16
"""An undo this deep needs no replay. Keeping every state would take O(n²) memory."""


class Timeline(Struct, frozen=True):
    start: Match
    states: tuple[Match, ...]
    """The state after each of the last few active steps, ending with the current one."""
    played_at: datetime
    """When the match was last played. Amendments and payments, and their undo or redo, are not play."""
    active_steps: tuple[LogEntry, ...] = ()
    undone_steps: tuple[LogEntry, ...] = ()
    last: LogEntry | None = None
    steps_taken: int = 0

    @property
    def match(self) -> Match:
        return self.states[-1]

    @property
    def previous(self) -> Match:
        return self.state_before(1)

    @property
    def version(self) -> int:
        return self.last.version if self.last else 0

    @property
    def steps_by_hand(self) -> list[list[LogEntry]]:
        """The steps of each finished hand. The last step in each list ended that hand."""
        hands: list[list[LogEntry]] = []
        current: list[LogEntry] = []
        for step in self.active_steps:
            current.append(step)
            is_rewrite = any(isinstance(move, RewriteHand) for move in step.moves)
            for fact in step.facts:
                if isinstance(fact, facts.BackdatedHandAdded):
                    hands.append([step])
                elif isinstance(fact, facts.HandRemoved):
                    del hands[fact.hand - 1]
                elif isinstance(fact, facts.HandEnded):
                    hands.append(current or [step])
                    current = []
                elif isinstance(fact, facts.MatchWon | facts.MatchCanceled) or (
                    isinstance(fact, facts.HandAbandoned) and not is_rewrite
                ):
                    current = []
        return hands

    def state_before(self, steps: int) -> Match:
        """Returns the state before the last `steps` active steps, or the oldest state that is kept."""
        return self.states[max(0, len(self.states) - 1 - steps)]

    def with_entry(self, entry: LogEntry) -> "Timeline":
        """Returns the timeline with one more log entry."""
        active, undone = list(self.active_steps), list(self.undone_steps)
        step = _update_stacks(entry, active, undone)
        if entry.kind == "undo":
            # Replays early enough that `previous` is always kept.
            states = self.states[:-1] if len(self.states) > 2 else _replay_states([self.start], active)
        else:
            states = _replay_states(self.states, [step])
        played_at = max(entry.at, self.played_at) if _is_play(step) else self.played_at
        steps_taken = self.steps_taken + (entry.kind == "step")
        return Timeline(self.start, states, played_at, tuple(active), tuple(undone), entry, steps_taken)


def replay_log(header: MatchHeader, entries: Sequence[LogEntry]) -> Timeline:
    start = new_match(header.setup.players, header.setup.rules, header.setup.dealer)
    active: list[LogEntry] = []
    undone: list[LogEntry] = []
    played_at = header.created_at
    for entry in entries:
        if _is_play(_update_stacks(entry, active, undone)):
            played_at = max(entry.at, played_at)
    last = entries[-1] if entries else None
    steps_taken = sum(entry.kind == "step" for entry in entries)
    states = _replay_states([start], active)
    return Timeline(start, states, played_at, tuple(active), tuple(undone), last, steps_taken)


def _update_stacks(entry: LogEntry, active: list[LogEntry], undone: list[LogEntry]) -> LogEntry:
    """Applies the entry to the undo and redo stacks. Returns the step that it adds, undoes or redoes."""
    if entry.kind == "undo":
        undone.append(active.pop())
        return undone[-1]
    if entry.kind == "redo":
        active.append(undone.pop())
    else:
        active.append(entry)
        undone.clear()
    return active[-1]


def _is_play(step: LogEntry) -> bool:
    return not all(isinstance(move, AmendResult | Pay | Unpay) for move in step.moves)


def _replay_states(states: Sequence[Match], steps: Iterable[LogEntry]) -> tuple[Match, ...]:
    for step in steps:
        states = (*states[1 - MAX_CACHED_STATES :], replay(states[-1], step.facts))
    return tuple(states)
