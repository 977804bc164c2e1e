"""A match as the API shows it. Each class's name is that of its schema in the OpenAPI document."""

from datetime import datetime
from functools import lru_cache

from msgspec import Struct

from referee.matches.table import Table
from referee.rules.checks import Ruling, ruling
from referee.rules.model import state as model
from referee.rules.model.base_types import Phase
from referee.rules.model.cards import Cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Drop, HandMove, Move
from referee.rules.model.results import Payment
from referee.rules.model.spreads import Kind as SpreadKind
from referee.rules.play.card_locations import accepts
from referee.rules.play.decide import allows
from referee.rules.scoring.payments import settle_up
from referee.store import records
from referee.store.match_queries import MatchListing

_NO_HAND = model.Hand({}, turn=None, stock=None, moves=())
_NO_SEAT = model.Seat(0)

_ruling = lru_cache(maxsize=4096)(ruling)
"""Cached, so that a tap late in a long match does not word every old ruling again."""


class PlayerScore(Struct):
    id: str
    name: str
    points: int


class PlayerState(PlayerScore):
    chips: int
    card_count: int
    known: Cards
    wait: int
    can_drop: bool


class SpreadState(Struct):
    owner: int
    kind: SpreadKind
    cards: Cards
    accepts: Cards


class TimerState(Struct):
    deadline: datetime | None
    paused_seconds: float | None


class _Match(Struct):
    id: str
    version: int
    created_at: datetime
    note: str
    hand: int
    winner: int | None


class MatchState(_Match):
    kind: records.MatchKind
    rules: HouseRules
    order: tuple[int, ...]
    phase: Phase
    dealer: int
    turn: int | None
    drawn: bool
    dropper: int | None
    stock: int | None
    timer: TimerState | None
    players: list[PlayerState]
    spreads: list[SpreadState]
    moves: tuple[HandMove, ...]
    results: list[Ruling]
    settle_up: tuple[Payment, ...]


class MatchListItem(_Match):
    over: bool
    players: list[PlayerScore]


class MatchListPage(Struct):
    matches: list[MatchListItem]
    next: str | None


class LogItem(Struct):
    version: int
    kind: records.EntryKind
    at: datetime
    moves: tuple[Move, ...]


class MatchLog(Struct):
    entries: list[LogItem]


class NewHouseholdResponse(Struct):
    key: str
    link: str


class ErrorDetail(Struct):
    code: str
    message: str
    details: dict[str, object]


class ErrorResponse(Struct):
    error: ErrorDetail


def state(table: Table) -> MatchState:
    match, header, names = table.match, table.header, table.match.names
    hand, timer = match.hand or _NO_HAND, header.timer
    return MatchState(
        *(table.id, table.version, header.created_at, header.note, match.hand_number, match.winner),
        kind=header.kind,
        rules=match.rules,
        order=match.order,
        phase=match.phase,
        dealer=match.dealer,
        turn=hand.turn,
        drawn=hand.drawn,
        dropper=hand.dropper,
        stock=hand.stock,
        timer=TimerState(timer.deadline, timer.paused_seconds) if timer else None,
        players=[_seat(match, hand, player) for player in range(len(names))],
        spreads=spreads(match),
        moves=hand.moves,
        settle_up=settle_up(match.chips),
        results=[_ruling(done.result, number, names) for number, done in enumerate(match.finished, 1)],
    )


def spreads(match: model.Match) -> list[SpreadState]:
    return [
        SpreadState(laid.owner, laid.spread.kind, laid.spread.cards, accepts(match, laid))
        for laid in (match.hand or _NO_HAND).spreads
    ]


def listed(match: MatchListing) -> MatchListItem:
    summary = match.summary
    scores = zip(summary.players, summary.points, strict=True)
    return MatchListItem(
        *(match.id, match.version, match.created_at, match.note, summary.hands + 1, summary.winner),
        over=summary.over,
        players=[PlayerScore(player.id, player.name, points) for player, points in scores],
    )


def log(entries: list[records.LogEntry]) -> MatchLog:
    return MatchLog([LogItem(entry.version, entry.kind, entry.at, entry.moves) for entry in entries])


def _seat(match: model.Match, hand: model.Hand, player: int) -> PlayerState:
    seat, who = hand.seats.get(player, _NO_SEAT), match.players[player]
    can_drop = player == hand.turn and allows(match, Drop(player))
    return PlayerState(
        who.id,
        who.name,
        match.points[player],
        match.chips[player],
        seat.count,
        seat.known,
        seat.wait,
        can_drop,
    )
