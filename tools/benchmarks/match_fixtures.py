"""Matches for the benchmarks: one played tap by tap, and large numbers of stored ones."""

import json
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from referee.history.json_export import export_json
from referee.matches.household import Household
from referee.matches.steps import RequestedStep, Submission
from referee.rules import HouseRules
from referee.rules.model.moves import Move
from referee.store import codec, event_log, player_records
from referee.store.records import new_id
from referee.store.summary import summarize
from tools.benchmarks.harness import HttpClient

PLAYER_NAMES = ["Ana", "Ben", "Cy", "Dee"]
STEPS_PER_HAND = 20


def scripted_moves() -> Iterator[dict[str, object]]:
    """Yields four-player hands forever: a deal, three rounds, a spread, a hit, a drop and a showdown."""
    for hand in count():
        first, second, third, fourth = seats = [(hand + place) % 4 for place in range(4)]
        yield {"type": "deal"}
        yield {"type": "spread", "player": first, "cards": ["4S", "5S", "6S"]}
        yield {"type": "discard", "player": first}
        yield {"type": "hit", "player": second, "spread": 0, "card": "7S"}
        yield from (
            {"type": "discard", "player": player} for player in [second, third, fourth, *seats, *seats]
        )
        yield {"type": "drop", "player": first}
        yield {"type": "reveal", "player": first, "cards": ["AC", "4D"]}
        yield from ({"type": "reveal", "player": player, "total": 20} for player in (second, third, fourth))


class MatchDriver:
    """Plays a match through the page's route or the API's. Each call taps once and returns milliseconds."""

    def __init__(self, client: HttpClient, *, by_api: bool = False) -> None:
        self.page = client.start_match(PLAYER_NAMES, target=99)
        self._route = f"{'/api/v1' if by_api else ''}{self.page}/moves"
        self._phone, self._moves = client, enumerate(scripted_moves())

    def __call__(self) -> float:
        version, move = next(self._moves)
        return self._phone.send(self._route, {"moves": [move], "version": version, "request_id": new_id()})

    def skip(self, taps: int) -> "MatchDriver":
        for _ in range(taps):
            self()
        return self


def store_matches(folder: Path, matches: int) -> None:
    """Stores copies of two finished 17-hand matches: one in five move by move, the rest as results."""
    results = ({"type": "result", "ending": "drop", "winners": [hand % 4]} for hand in count())
    with closing(Household(folder)) as household:
        match_service, originals = household.match_service, []
        for script in (scripted_moves(), results):
            table, _ = match_service.start(PLAYER_NAMES, HouseRules.of(), None, Submission("benchmark"))
            while not table.match.over:
                step = codec.decode(json.dumps([next(script)]), tuple[Move, ...])
                table = match_service.step(table.id, RequestedStep(step), Submission("benchmark"))
            originals.append((table, match_service.entries(table.id)))
        with household.database.transaction() as db:
            for age in range(matches - len(originals)):
                table, entries = originals[age % 5 != 0]
                header = replace(
                    table.header, id=new_id(), created_at=table.header.created_at - timedelta(hours=age)
                )
                event_log.create(db, header, summarize(table.match))
                event_log.append(db, header.id, entries, header.created_at)
                player_records.add_appearances(db, header.id, table.match.players)


def create_export(size_bytes: int, folder: Path) -> bytes:
    """Returns an export of about `size_bytes`, made of matches from `store_matches`."""

    def export_matches(matches: int) -> bytes:
        store_matches(folder / str(matches), matches)
        with closing(Household(folder / str(matches))) as household:
            return export_json(household)

    sample_size = 52  # The two originals, and fifty copies.
    return export_matches(round(sample_size * size_bytes / len(export_matches(sample_size))))
