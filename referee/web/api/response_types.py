"""The API's response bodies. Each class name is also its schema name in the OpenAPI document."""

from datetime import datetime
from functools import lru_cache

from msgspec import Struct

from referee.matches.loaded_match import LoadedMatch
from referee.rules.checks import Ruling, make_ruling
from referee.rules.model import state as model
from referee.rules.model.base_types import Phase
from referee.rules.model.cards import Cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Drop, HandMove, Move
from referee.rules.model.results import Payment
from referee.rules.model.spreads import SpreadKind
from referee.rules.play.card_locations import possible_hits
from referee.rules.play.decide import is_legal
from referee.rules.scoring.settlement import settle_up
from referee.store import records
from referee.store.match_queries import MatchListing

_NO_HAND = model.Hand({}, turn=None, stock=None, moves=())
_NO_SEAT = model.Seat(0)

_cached_ruling = lru_cache(maxsize=4096)(make_ruling)
"""Cached so that each request in a long match does not rebuild the text of every earlier ruling."""


class PlayerScore(Struct):
    id: str
    name: str
    points: int


class PlayerState(PlayerScore):
    chips: int
    unpaid: int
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


class _MatchFields(Struct):
    id: str
    version: int
    created_at: datetime
    note: str
    hand: int
    winner: int | None


class MatchState(_MatchFields):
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
    paid: list[Payment]
    settle_up: tuple[Payment, ...]


class MatchListItem(_MatchFields):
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


def match_state(table: LoadedMatch) -> MatchState:
    match, header, names = table.match, table.header, table.match.names
    hand, timer = match.hand or _NO_HAND, header.timer
    return MatchState(
        id=table.id,
        version=table.version,
        created_at=header.created_at,
        note=header.note,
        hand=match.hand_number,
        winner=match.winner,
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
        players=[_player_state(match, hand, player, unpaid) for player, unpaid in enumerate(match.unpaid)],
        spreads=spread_states(match),
        moves=hand.moves,
        paid=[record.payment for record in match.paid],
        settle_up=settle_up(match),
        results=[
            _cached_ruling(finished.result, number, names)
            for number, finished in enumerate(match.finished, 1)
        ],
    )


def spread_states(match: model.Match) -> list[SpreadState]:
    return [
        SpreadState(laid.owner, laid.spread.kind, laid.spread.cards, possible_hits(match, laid))
        for laid in (match.hand or _NO_HAND).spreads
    ]


def match_list_item(match: MatchListing) -> MatchListItem:
    summary = match.summary
    scores = zip(summary.players, summary.points, strict=True)
    return MatchListItem(
        id=match.id,
        version=match.version,
        created_at=match.created_at,
        note=match.note,
        hand=summary.hands + 1,
        winner=summary.winner,
        over=summary.over,
        players=[PlayerScore(player.id, player.name, points) for player, points in scores],
    )


def _player_state(match: model.Match, hand: model.Hand, player: int, unpaid: int) -> PlayerState:
    seat, identity = hand.seats.get(player, _NO_SEAT), match.players[player]
    points, chips = match.points[player], match.chips[player]
    can_drop = player == hand.turn and is_legal(match, Drop(player))
    return PlayerState(
        identity.id, identity.name, points, chips, unpaid, seat.count, seat.known, seat.wait, can_drop
    )
