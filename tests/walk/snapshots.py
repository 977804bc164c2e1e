"""Reads what the server has stored, through the API."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class ServerSnapshot:
    taken_at: float
    match_id: str | None
    state: dict
    match_ids: frozenset
    """The first page of matches, which holds the newest."""

    @property
    def version(self):
        return self.state.get("version")

    @property
    def hands_scored(self):
        return len(self.state.get("results", ()))


def fetch_state(server, match_id):
    """Returns the match's state, or {} if there is no such match or it was deleted."""
    if not match_id:
        return {}
    status, state = server.api(f"/matches/{match_id}")
    return state if status == 200 else {}


def fetch_entries(server, match_id, after_version):
    entries = server.api(f"/matches/{match_id}/log")[1]["entries"]
    return [entry for entry in entries if entry["version"] > after_version]


def take_snapshot(server, match_id):
    taken_at = time.monotonic()
    match_ids = frozenset(match["id"] for match in server.api("/matches")[1]["matches"])
    return ServerSnapshot(taken_at, match_id, fetch_state(server, match_id), match_ids)


def added_since(server, before):
    """Returns the kind of each new log entry, and "match" for each new match."""
    after = take_snapshot(server, before.match_id)
    added = ["match" for _ in after.match_ids - before.match_ids]
    if before.state and after.state and after.version != before.version:
        added += [entry["kind"] for entry in fetch_entries(server, before.match_id, before.version)]
    return added
