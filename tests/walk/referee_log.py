"""What the server has recorded, read through the API."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Recorded:
    at: float
    match_id: str | None
    state: dict
    newest_matches: frozenset

    @property
    def version(self):
        return self.state.get("version")

    @property
    def hands_scored(self):
        return len(self.state.get("results", ()))


def state_of(server, match_id):
    """Empty for a page about no match, and for a match that has been deleted."""
    if not match_id:
        return {}
    status, state = server.api(f"/matches/{match_id}")
    return state if status == 200 else {}


def recorded(server, match_id):
    at = time.monotonic()
    newest = frozenset(match["id"] for match in server.api("/matches")[1]["matches"])
    return Recorded(at, match_id, state_of(server, match_id), newest)


def added_since(server, before):
    """The kinds of the log's new entries, and "match" for each match begun."""
    now = recorded(server, before.match_id)
    added = ["match"] * len(now.newest_matches - before.newest_matches)
    if before.state and now.state and now.version != before.version:
        entries = server.api(f"/matches/{before.match_id}/log")[1]["entries"]
        added += [entry["kind"] for entry in entries if entry["version"] > before.version]
    return added
