"""A match as the API shows it. Stored facts never pass through here."""

from functools import lru_cache

from msgspec import Raw

from referee.rules.checks import ruling
from referee.rules.decide import allows
from referee.rules.knowledge import accepts
from referee.rules.moves import Drop
from referee.rules.results import Result
from referee.rules.state import Hand, Match, Seat
from referee.service import Table
from referee.store import codec
from referee.store.listings import Listed
from referee.store.records import Entry

_NO_HAND = Hand({}, turn=None, stock=None, moves=())
_NO_SEAT = Seat(0)


def state(table: Table) -> dict[str, object]:
    match, header, names = table.match, table.header, table.match.names
    hand, timer = match.hand or _NO_HAND, header.timer
    return {
        "id": table.id,
        "version": table.version,
        "kind": header.kind,
        "created_at": header.created_at,
        "note": header.note,
        "rules": match.rules,
        "order": match.order,
        "phase": match.phase,
        "hand": match.hand_number,
        "dealer": match.dealer,
        "turn": hand.turn,
        "drawn": hand.drawn,
        "dropper": hand.dropper,
        "stock": hand.stock,
        "timer": {"deadline": timer.deadline, "paused_seconds": timer.paused_seconds} if timer else None,
        "players": [_player(match, hand, player) for player in range(len(names))],
        "spreads": spreads(match),
        "moves": hand.moves,
        "results": [_result(done.result, number, names) for number, done in enumerate(match.finished, 1)],
        "winner": match.winner,
    }


def spreads(match: Match) -> list[dict[str, object]]:
    return [
        {
            "owner": laid.owner,
            "kind": laid.spread.kind,
            "cards": laid.spread.cards,
            "accepts": accepts(match, laid),
        }
        for laid in (match.hand or _NO_HAND).spreads
    ]


def listed(match: Listed) -> dict[str, object]:
    summary = match.summary
    return {
        "id": match.id,
        "version": match.version,
        "created_at": match.created_at,
        "note": match.note,
        "hand": summary.hands + 1,
        "over": summary.over,
        "winner": summary.winner,
        "players": [
            {"id": player.id, "name": player.name, "points": points}
            for player, points in zip(summary.players, summary.points, strict=True)
        ],
    }


def logged(entry: Entry) -> dict[str, object]:
    return {"version": entry.version, "kind": entry.kind, "at": entry.at, "moves": entry.moves}


def _player(match: Match, hand: Hand, player: int) -> dict[str, object]:
    seat = hand.seats.get(player, _NO_SEAT)
    return {
        "id": match.players[player].id,
        "name": match.name(player),
        "points": match.points[player],
        "card_count": seat.count,
        "known": seat.known,
        "wait": seat.wait,
        "can_drop": player == hand.turn and allows(match, Drop(player)),
    }


@lru_cache(maxsize=4096)
def _result(result: Result, number: int, names: tuple[str, ...]) -> Raw:
    """Cached, so that a tap late in a long match does not word every old ruling again."""
    return Raw(codec.encode(ruling(result, number, names)))
