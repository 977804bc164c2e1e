"""Reads what the server has stored: the log from its database, and each match's state from the API."""

import json
import sqlite3
import threading
from collections import defaultdict
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """A new row: an entry in a match's log, or a match, whose kind is "match"."""

    match: str
    kind: str
    request_id: str | None
    moves: list
    is_carried_debt: bool = False
    """A debt that is carried over, or taken back, is stored in both of its matches."""


def _is_carried_debt(moves, is_elsewhere):
    return bool(moves) and all(
        move.get("carried_to") or move.get("carried_from") or (is_elsewhere and move["type"] == "unpay")
        for move in moves
    )


class Store:
    def __init__(self, server):
        self.server = server
        self.lock = threading.RLock()
        """Held around each write, so that every change can be traced to one request."""
        self.ids_by_name = defaultdict(set)
        """Every player who has had each name. A screen may show a name that has since been changed."""
        self._db = sqlite3.connect(server.data / "tonk.sqlite3", check_same_thread=False, timeout=60)
        self._versions, self._states = {}, {}

    def close(self):
        with self.lock:
            self._db.close()

    def state(self, match_id):
        """Returns the match's state, or {} if there is no such match or it was deleted."""
        with self.lock:
            if match_id and match_id not in self._states:
                status, state = self.server.api(f"/matches/{match_id}")
                self._states[match_id] = state if status == 200 else {}
                for player in self._states[match_id].get("players", ()):
                    self.ids_by_name[player["name"]].add(player["id"])
            return self._states.get(match_id, {})

    def last_played(self):
        """Returns the id of the real match that was played last, or None."""
        query = "SELECT id FROM matches WHERE kind = 'real' AND deleted_at IS NULL ORDER BY played_at DESC"
        with self.lock:
            return next((match_id for (match_id,) in self._db.execute(query).fetchall()), None)

    def other_matches(self):
        """Returns the ids of the real matches and samples besides the one played last, oldest first."""
        query = "SELECT id FROM matches WHERE kind != 'practice' AND deleted_at IS NULL ORDER BY created_at"
        with self.lock:
            last = self.last_played()
            return [match_id for (match_id,) in self._db.execute(query).fetchall() if match_id != last]

    def is_old(self, match_id):
        """Returns whether no table can be on this match: it is the sample, or its rematch has followed it."""
        query = """
            SELECT 1 FROM matches AS old WHERE id = ? AND (kind = 'sample' OR is_over AND EXISTS (
                SELECT 1 FROM matches WHERE rematch_of = old.id AND deleted_at IS NULL))
        """
        with self.lock:
            return bool(self._db.execute(query, (match_id,)).fetchall())

    def play_again(self, match_id):
        with self.lock:
            assert self.server.send("POST", f"/matches/{match_id}/rematch", "{}")[0] == 200
            self.read_new_rows()

    def post(self, path, body):
        """Writes through the API, to set up a game. Returns the match's state."""
        with self.lock:
            status, state = self.server.api(path, body)
            assert status in (200, 201), state
            self.read_new_rows()
            return self.state(state["id"])

    def read_new_rows(self, written_to=None):
        """Returns what has been added since the last call. Call it after every write."""
        entries = "SELECT kind, request_id, moves FROM entries WHERE match_id = ? AND version > ?"
        rows = []
        with self.lock:
            self._states.clear()
            for match, request_id, version in self._db.execute(
                "SELECT id, request_id, version FROM matches"
            ).fetchall():
                if match not in self._versions:
                    rows.append(Row(match, "match", request_id, []))
                if version > (known := self._versions.get(match, 0)):
                    added = self._db.execute(entries, (match, known)).fetchall()
                    for kind, request, text in added:
                        moves = json.loads(text)
                        is_carried = _is_carried_debt(moves, is_elsewhere=match != written_to)
                        rows.append(Row(match, kind, request, moves, is_carried))
                self._versions[match] = version
        return rows
