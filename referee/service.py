"""The one path of a step, for pages and API alike: check the request, decide, append, apply."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from referee import timeline, timer
from referee.errors import Forbidden, NotFound, NothingToRedo, NothingToUndo, RequestReused, Stale, TooLarge
from referee.rules.decide import decide
from referee.rules.facts import Fact, Seated
from referee.rules.house import HouseRules
from referee.rules.kinds import Player
from referee.rules.moves import Move, Reseat
from referee.rules.refusals import Invalid
from referee.rules.seating import new_match
from referee.rules.state import Match
from referee.store import listings, log, members
from referee.store.database import Database
from referee.store.records import Entry, EntryKind, Header, Kind, Setup, new_id
from referee.store.summary import summarise
from referee.timeline import Timeline

MOST_STEPS = 20_000
MATCHES_CACHED = 32


class Request(Struct, frozen=True):
    """Who is asking, the version that they saw, and how to know the same request again."""

    device: str
    version: int | None = None
    request_id: str | None = None
    digest: str | None = None


class Table(Struct, frozen=True):
    """A stored match as it stands. `match` has its players' present names."""

    header: Header
    timeline: Timeline
    match: Match

    @property
    def id(self) -> str:
        return self.header.id

    @property
    def version(self) -> int:
        return self.timeline.version


class Step(Struct, frozen=True):
    moves: Sequence[Move]
    secrets: tuple[Fact, ...] = ()
    """Facts with no move behind them, such as a shuffle, recorded after the rest."""
    replaces_last: bool = False
    """Undoes the last step first, in the same transaction."""


Plan = Callable[[Table], Step]
"""Chooses a step once the match is locked, so that it cannot be based on an old state."""


def _now() -> datetime:
    return datetime.now(UTC)


class Referee:
    def __init__(self, database: Database, clock: Callable[[], datetime] = _now) -> None:
        self.database, self.clock = database, clock
        self._timelines: dict[str, Timeline] = {}
        with database.writing() as db:
            for match_id in listings.unsummarised(db):
                header, _ = log.header(db, match_id)
                played = timeline.from_log(header.setup, log.entries(db, match_id))
                log.set_summary(db, match_id, summarise(played.match))

    def start(
        self,
        players: Sequence[Player | str],
        rules: HouseRules,
        dealer: int | None,
        request: Request,
        kind: Kind = "real",
    ) -> tuple[Table, bool]:
        """The new match and True, or for a repeated request the match that it made and False."""
        with self.database.writing() as db:
            if earlier := log.started_by(db, request.request_id):
                _same_request(earlier[1], request)
                return self._table(db, earlier[0]), False
            match = new_match(_found(db, players, kind, "players"), rules, dealer)
            setup = Setup(match.players, rules, match.dealer)
            header = Header(new_id(), kind, self.clock(), setup, request.request_id, request.digest)
            log.create(db, header, summarise(match))
            if kind == "real":
                members.note_appearances(db, header.id, match.players)
            return self._table(db, header.id), True

    def table(self, match_id: str) -> Table:
        with self.database.reading() as db:
            return self._table(db, match_id)

    def entries(self, match_id: str) -> list[Entry]:
        with self.database.reading() as db:
            return log.entries(db, self._table(db, match_id).id)

    def step(self, match_id: str, plan: Step | Plan, request: Request, *, practice: bool = False) -> Table:
        def take(db: Connection, table: Table) -> Table:
            if table.timeline.steps_taken >= MOST_STEPS:
                raise TooLarge(f"A match holds at most {MOST_STEPS:,} steps. Start a new one.")
            step = plan if isinstance(plan, Step) else plan(table)
            if step.replaces_last:
                table = self._undo(db, table, Request(request.device))
            moves = tuple(_with_members(db, move, table.header.kind) for move in step.moves)
            facts = (*decide(table.match, moves).facts, *step.secrets)
            return self._append(db, table, "step", request, moves, facts)

        return self._change(match_id, request, take, practice)

    def undo(self, match_id: str, request: Request) -> Table:
        return self._change(match_id, request, lambda db, table: self._undo(db, table, request))

    def redo(self, match_id: str, request: Request) -> Table:
        return self._change(match_id, request, lambda db, table: self._redo(db, table, request))

    def pause(self, match_id: str, paused: bool) -> Table:
        """No step: the version, undo and redo stay as they are."""
        with self.database.writing() as db:
            if running := self._table(db, match_id).header.timer:
                log.set_timer(
                    db, match_id, (timer.paused if paused else timer.resumed)(running, self.clock())
                )
            return self._table(db, match_id)

    def _change(
        self,
        match_id: str,
        request: Request,
        change: Callable[[Connection, Table], Table],
        practice: bool = False,
    ) -> Table:
        with self.database.reading():
            with self.database.writing() as db:
                table = self._table(db, match_id)
                if practice != (table.header.kind == "practice"):
                    raise Forbidden(
                        "Practice is played at the practice table alone, with no undo or overrides."
                    )
                if (digest := log.entered_by(db, match_id, request.request_id)) is not None:
                    _same_request(digest, request)
                    return table
                if request.version not in (None, table.version):
                    raise Stale("The match has moved on since that was entered.", version=table.version)
                table = change(db, table)
            self._remember(match_id, table.timeline)  # Only now that the commit has held.
        return table

    def _undo(self, db: Connection, table: Table, request: Request) -> Table:
        if not table.timeline.standing:
            raise NothingToUndo("There is nothing to undo.")
        return self._append(db, table, "undo", request)

    def _redo(self, db: Connection, table: Table, request: Request) -> Table:
        if not table.timeline.undone:
            raise NothingToRedo("There is nothing to redo.")
        return self._append(db, table, "redo", request)

    def _append(
        self,
        db: Connection,
        table: Table,
        kind: EntryKind,
        request: Request,
        moves: tuple[Move, ...] = (),
        facts: tuple[Fact, ...] = (),
    ) -> Table:
        now, header = self.clock(), table.header
        entry = Entry(
            table.version + 1, kind, now, request.device, request.request_id, request.digest, moves, facts
        )
        log.append(db, table.id, [entry])
        played = table.timeline.then(entry)
        before, after = table.timeline.match, played.match
        if _scoresheet(before) != _scoresheet(after):
            log.set_summary(db, table.id, summarise(after))
        if header.kind == "real":
            members.note_appearances(db, table.id, joiners(facts))
        if (running := timer.after_step(header.timer, before, after, now)) != header.timer:
            log.set_timer(db, table.id, running)
        return _named(db, replace(header, timer=running), played)

    def _table(self, db: Connection, match_id: str) -> Table:
        header, version = log.header(db, match_id)
        if header.deleted_at:
            raise NotFound("This match was deleted. It can be brought back from the list of matches.")
        played = self._timelines.get(match_id)
        if played is None or played.version != version:
            played = timeline.from_log(header.setup, log.entries(db, match_id))
        self._remember(match_id, played)
        return _named(db, header, played)

    def _remember(self, match_id: str, played: Timeline) -> None:
        self._timelines.pop(match_id, None)
        self._timelines[match_id] = played
        if len(self._timelines) > MATCHES_CACHED:
            del self._timelines[next(iter(self._timelines))]


def joiners(facts: Sequence[Fact]) -> list[Player]:
    return [player for fact in facts if isinstance(fact, Seated) for player in fact.added]


def _scoresheet(match: Match) -> tuple[object, ...]:
    return match.players, match.finished, match.over, match.winner


def _named(db: Connection, header: Header, played: Timeline) -> Table:
    return Table(
        header, played, replace(played.match, players=members.as_known_now(db, played.match.players))
    )


def _same_request(digest: str, request: Request) -> None:
    if digest != request.digest:
        raise RequestReused("That request_id was already used for a different request.")


def _with_members(db: Connection, move: Move, kind: Kind) -> Move:
    return replace(move, add=_found(db, move.add, kind, "add")) if isinstance(move, Reseat) else move


def _found(db: Connection, wanted: Sequence[Player | str], kind: Kind, field: str) -> tuple[Player, ...]:
    """Finds each player by name or id. Only a real match adds anyone to the household."""

    def find(each: Player | str) -> Player:
        if isinstance(each, str):
            return (
                (members.by_name(db, each) or members.add(db, each))
                if kind == "real"
                else Player(new_id(), each)
            )
        member = members.current(db, each.id)
        if member is None:
            raise Invalid(field, f"the household has no player with the id {each.id}.")
        return member if kind == "real" else Player(new_id(), member.name)

    return tuple(map(find, wanted))
