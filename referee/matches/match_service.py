"""The event-sourced core behind both the pages and the API: check, decide, append, apply.

A request's id is its idempotency key, and its version gives optimistic concurrency.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from functools import partial
from itertools import combinations
from sqlite3 import Connection

from cachetools import LRUCache
from msgspec.structs import replace

from referee.errors import (
    Forbidden,
    NotFound,
    NothingToRedo,
    NothingToUndo,
    RequestReused,
    Stale,
    TooLarge,
)
from referee.matches import turn_timer
from referee.matches.carry_mirror import mirror_steps
from referee.matches.loaded_match import LoadedMatch, build_table, find_table
from referee.matches.steps import Plan, RequestedStep, Submission
from referee.matches.timeline import Timeline, replay_log
from referee.rules.model.base_types import Player
from referee.rules.model.facts import Fact, Seated
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import CancelMatch, Move, Reseat
from referee.rules.model.state import Match
from referee.rules.play.decide import decide
from referee.rules.play.match_setup import new_match
from referee.rules.refusals import Invalid
from referee.store import event_log, match_queries, player_records
from referee.store.database import Database
from referee.store.name_validation import lookalike_key
from referee.store.records import EntryKind, LogEntry, MatchHeader, MatchKind, MatchSetup, new_id
from referee.store.summary import summarize

MAX_STEPS = 20_000
MAX_CACHED_MATCHES = 32


class MatchService:
    def __init__(self, database: Database, clock: Callable[[], datetime]) -> None:
        self._database, self._clock = database, clock
        # Use the caches only while holding the database's lock.
        self._timelines = LRUCache[str, Timeline](MAX_CACHED_MATCHES)
        self._rollback_count = database.rollback_count
        self._last_loaded: tuple[str, LoadedMatch] | None = None
        """The database's revision, and the match that was used last. One tap loads its match four times."""
        self._rebuild_summaries()

    def start(
        self,
        players: Sequence[Player | str],
        rules: HouseRules,
        dealer: int | None,
        submission: Submission,
        kind: MatchKind = "real",
        rematch_of: str | None = None,
    ) -> tuple[LoadedMatch, bool]:
        """Returns the match and whether it is new. A repeated request gets the match that it created."""
        with self._database.transaction() as db:
            if earlier := event_log.find_by_request_id(db, submission.request_id):
                match_id, earlier_digest = earlier
                _require_same_request(earlier_digest, submission)
                return self._load(db, match_id), False
            seated = _resolve_players(db, players, kind, "players", follow_merges=rematch_of is None)
            match = new_match(seated, rules, dealer)
            setup = MatchSetup(match.players, rules, match.dealer)
            created_at = submission.played_at or self._clock()
            request_id, digest = submission.request_id, submission.digest
            header = MatchHeader(new_id(), kind, created_at, setup, request_id, digest, rematch_of=rematch_of)
            event_log.create(db, header, summarize(match))
            if kind == "real":
                player_records.add_appearances(db, header.id, match.players)
            return self._load(db, header.id), True

    def table(self, match_id: str) -> LoadedMatch:
        with self._database.locked() as db:
            return self._load(db, match_id)

    def table_at(self, match_id: str, version: int) -> LoadedMatch:
        """Returns the match as it was at an earlier version."""
        with self._database.locked() as db:
            table = self._load(db, match_id)
            if version >= table.version:
                return table
            return build_table(db, table.header, replay_log(table.header, self.entries(match_id)[:version]))

    def locked(self) -> AbstractContextManager[object]:
        """Holds back every other request's steps until the block ends."""
        return self._database.locked()

    def evict(self, match_ids: Iterable[str]) -> None:
        """Removes cached timelines, to free memory or before an erased match's id can be reused."""
        with self._database.locked():
            for match_id in match_ids:
                self._timelines.pop(match_id, None)

    def entries(self, match_id: str) -> list[LogEntry]:
        with self._database.locked() as db, self._database.detect_damage(match_id):
            return event_log.read_entries(db, self._load(db, match_id).id)

    def step(self, match_id: str, plan: RequestedStep | Plan, submission: Submission) -> LoadedMatch:
        def append_step(db: Connection, table: LoadedMatch, submission: Submission) -> LoadedMatch:
            step = plan if isinstance(plan, RequestedStep) else plan(table)
            _require_room(table, step.moves)
            if step.replaces_last:
                table = self._undo(db, table, Submission(submission.device))
            moves = tuple(_resolve_added_players(db, move, table.header.kind) for move in step.moves)
            facts = (*decide(table.match, moves).facts, *step.secrets)
            return self._append(db, table, "step", submission, moves, facts)

        return self._change(match_id, submission, append_step)

    def undo(self, match_id: str, submission: Submission) -> LoadedMatch:
        return self._change(match_id, submission, self._undo)

    def redo(self, match_id: str, submission: Submission) -> LoadedMatch:
        return self._change(match_id, submission, self._redo)

    def pause(self, match_id: str, paused: bool) -> LoadedMatch:
        """Pauses or resumes the turn timer. This is not a step, so the version does not change."""
        with self._database.transaction() as db:
            if timer := self._load(db, match_id).header.timer:
                event_log.set_timer(db, match_id, turn_timer.set_paused(timer, paused, self._clock()))
            return self._load(db, match_id)

    def _rebuild_summaries(self) -> None:
        """Replays the matches whose summary is damaged, or was cleared by a migration."""
        with self._database.transaction() as db:
            for match_id in match_queries.ids_without_summary(db):
                if table := find_table(db, self._database, match_id):
                    event_log.set_summary(db, match_id, summarize(table.timeline.match))
                    event_log.set_played_at(db, match_id, table.timeline.played_at)

    def _change(
        self,
        match_id: str,
        submission: Submission,
        change: Callable[[Connection, LoadedMatch, Submission], LoadedMatch],
    ) -> LoadedMatch:
        """Runs `change` in a transaction, unless the request is repeated, withdrawn or stale."""
        with self._database.transaction() as db:
            before = self._load(db, match_id)
            if submission.by_practice_dealer != before.is_practice:
                raise Forbidden("A practice game is played on its own screen, with no undo or edits.")
            if (digest := event_log.find_entry_digest(db, match_id, submission.request_id)) is not None:
                _require_same_request(digest, submission)
                return before
            if event_log.is_withdrawn(db, match_id, submission.request_id):
                return before
            if submission.version not in (None, before.version):
                message = "Something else happened first. Take another look and try again."
                raise Stale(message, version=before.version)
            after = change(db, before, submission)
            for other, moves in mirror_steps(db, before, after, partial(find_table, db, self._database)):
                _require_room(other, moves)
                facts = tuple(decide(other.match, moves).facts)
                self._append(db, other, "step", Submission(submission.device), moves, facts)
            return self._cache(after, self._database.revision())

    def _undo(self, db: Connection, table: LoadedMatch, submission: Submission) -> LoadedMatch:
        if not table.timeline.active_steps:
            raise NothingToUndo("There's no move left to undo.")
        return self._append(db, table, "undo", submission)

    def _redo(self, db: Connection, table: LoadedMatch, submission: Submission) -> LoadedMatch:
        if not table.timeline.undone_steps:
            raise NothingToRedo("There's no undone move to redo.")
        return self._append(db, table, "redo", submission)

    def _append(
        self,
        db: Connection,
        table: LoadedMatch,
        kind: EntryKind,
        submission: Submission,
        moves: tuple[Move, ...] = (),
        facts: tuple[Fact, ...] = (),
    ) -> LoadedMatch:
        now, header = self._clock(), table.header
        at, version = submission.played_at or now, table.version + 1
        entry = LogEntry(
            version, kind, at, submission.device, submission.request_id, submission.digest, moves, facts
        )
        timeline = table.timeline.with_entry(entry)
        event_log.append(db, table.id, [entry], timeline.played_at)
        before, after = table.timeline.match, timeline.match
        if _score_sheet(before) != _score_sheet(after):
            event_log.set_summary(db, table.id, summarize(after))
        if table.is_real:
            player_records.add_appearances(db, table.id, added_players(facts))
        if (timer := turn_timer.after_entry(header.timer, before, after, moves, now)) != header.timer:
            event_log.set_timer(db, table.id, timer)
        return build_table(db, replace(header, timer=timer), timeline)

    def _load(self, db: Connection, match_id: str) -> LoadedMatch:
        revision, last = self._database.revision(), self._last_loaded
        if last and (last[0], last[1].id) == (revision, match_id):
            return last[1]
        if self._rollback_count != self._database.rollback_count:
            self._rollback_count = self._database.rollback_count
            self._timelines.clear()
        with self._database.detect_damage(match_id):
            header, version = event_log.read_header(db, match_id)
            if header.deleted_at:
                raise NotFound("This game was deleted. You can restore it from Past games.")
            timeline = self._timelines.get(match_id)
            if timeline is None or timeline.version != version:
                timeline = replay_log(header, event_log.read_entries(db, match_id))
        return self._cache(build_table(db, header, timeline), revision)

    def _cache(self, table: LoadedMatch, revision: str) -> LoadedMatch:
        self._timelines[table.id], self._last_loaded = table.timeline, (revision, table)
        return table


def has_room(timeline: Timeline, moves: Sequence[Move]) -> bool:
    """Returns whether the step fits within `MAX_STEPS`. A full match can still be ended."""
    return timeline.steps_taken < MAX_STEPS or list(moves) == [CancelMatch()]


def _require_room(table: LoadedMatch, moves: Sequence[Move]) -> None:
    if not has_room(table.timeline, moves):
        raise TooLarge(f"This game has reached the limit of {MAX_STEPS:,} moves. End it and start a new one.")


def added_players(facts: Sequence[Fact]) -> list[Player]:
    return [player for fact in facts if isinstance(fact, Seated) for player in fact.added]


def _score_sheet(match: Match) -> tuple[object, ...]:
    return match.players, match.finished, match.adjustments, match.paid, match.rules, match.over, match.winner


def _require_same_request(digest: str, submission: Submission) -> None:
    if digest != submission.digest:
        raise RequestReused("That request_id was already used for a different request.")


def _resolve_added_players(db: Connection, move: Move, kind: MatchKind) -> Move:
    if isinstance(move, Reseat):
        return replace(move, add=_resolve_players(db, move.add, kind, "add"))
    return move


def _resolve_players(
    db: Connection, wanted: Sequence[Player | str], kind: MatchKind, field: str, follow_merges: bool = True
) -> tuple[Player, ...]:
    """Finds each player by name or id. Only a real match creates player records."""

    def find(each: Player | str) -> Player:
        if isinstance(each, str):
            if kind != "real":
                return Player(new_id(), each)
            return player_records.find_by_typed_name(db, each) or player_records.add(db, each)
        record = player_records.resolve(db, each.id)
        if record is None:
            raise Invalid(field, "One of those players isn't on your family's list.")
        if kind != "real":
            return Player(new_id(), record.name)
        return record if follow_merges else Player(each.id, record.name)

    found = tuple(map(find, wanted))
    typed = [(name, player) for name, player in zip(wanted, found, strict=True) if isinstance(name, str)]
    for (one, player), (other, same) in combinations(typed, 2):
        if player == same and lookalike_key(one) != lookalike_key(other):
            raise Invalid(
                field,
                f"{one} and {other} were merged into one player. "
                "Use another name, or separate them under Players in Settings.",
            )
    return found
