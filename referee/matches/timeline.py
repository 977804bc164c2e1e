"""A log read as a match: which steps stand, which are undone, and the state that they leave."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from referee.rules.model import facts
from referee.rules.model.moves import Amend, Rewrite
from referee.rules.model.state import Match
from referee.rules.play.apply import replay
from referee.rules.play.match_setup import new_match
from referee.store.records import LogEntry, MatchHeader

STATES_KEPT = 16
"""An undo within these is instant; a deeper one replays the match. Keeping all would cost n² memory."""


class Timeline(Struct, frozen=True):
    start: Match
    states: tuple[Match, ...]
    """After each of the last few steps that stand, ending with the present."""
    played_at: datetime
    """Of the start, or of the last entry that is not an amendment or an amendment's undo or redo."""
    standing: tuple[LogEntry, ...] = ()
    undone: tuple[LogEntry, ...] = ()
    last: LogEntry | None = None
    steps_taken: int = 0

    @property
    def match(self) -> Match:
        return self.states[-1]

    @property
    def previous(self) -> Match:
        """Before the last step that stands, or the present if that state is no longer kept."""
        return self.states[-2:][0]

    @property
    def version(self) -> int:
        return self.last.version if self.last else 0

    @property
    def steps_by_hand(self) -> list[list[LogEntry]]:
        """For each finished hand, the steps that had a part in it. The last of them ended it."""
        hands: list[list[LogEntry]] = []
        current: list[LogEntry] = []
        for step in self.standing:
            current.append(step)
            is_rewrite = any(isinstance(move, Rewrite) for move in step.moves)
            for fact in step.facts:
                if isinstance(fact, facts.LateHandEnded):
                    hands.append([step])
                elif isinstance(fact, facts.HandRemoved):
                    del hands[fact.hand - 1]
                elif isinstance(fact, facts.HandEnded):
                    hands.append(current or [step])
                    current = []
                elif isinstance(fact, facts.MatchWon) or (
                    isinstance(fact, facts.HandCleared) and not is_rewrite
                ):
                    current = []
        return hands

    def then(self, entry: LogEntry) -> "Timeline":
        standing, undone = list(self.standing), list(self.undone)
        step = _file(entry, standing, undone)
        if entry.kind == "undo":
            states = self.states[:-1] or _states([self.start], standing)
        else:
            states = _states(self.states, standing[-1:])
        steps_taken = self.steps_taken + (entry.kind == "step")
        return replace(
            self,
            states=states,
            played_at=max(entry.at, self.played_at) if _is_play(step) else self.played_at,
            standing=tuple(standing),
            undone=tuple(undone),
            last=entry,
            steps_taken=steps_taken,
        )


def from_log(header: MatchHeader, entries: Sequence[LogEntry]) -> Timeline:
    start = new_match(header.setup.players, header.setup.rules, header.setup.dealer)
    standing: list[LogEntry] = []
    undone: list[LogEntry] = []
    played_at = header.created_at
    for entry in entries:
        if _is_play(_file(entry, standing, undone)):
            played_at = max(entry.at, played_at)
    last = entries[-1] if entries else None
    steps_taken = sum(entry.kind == "step" for entry in entries)
    states = _states([start], standing)
    return Timeline(start, states, played_at, tuple(standing), tuple(undone), last, steps_taken)


def _file(entry: LogEntry, standing: list[LogEntry], undone: list[LogEntry]) -> LogEntry:
    """Gives the step that the entry takes, undoes or redoes."""
    if entry.kind == "undo":
        undone.append(standing.pop())
        return undone[-1]
    if entry.kind == "redo":
        standing.append(undone.pop())
    else:
        standing.append(entry)
        undone.clear()
    return standing[-1]


def _is_play(step: LogEntry) -> bool:
    return not all(isinstance(move, Amend) for move in step.moves)


def _states(states: Sequence[Match], steps: Iterable[LogEntry]) -> tuple[Match, ...]:
    for step in steps:
        states = (*states[1 - STATES_KEPT :], replay(states[-1], step.facts))
    return tuple(states)
