"""The inputs to `MatchService.step`: the moves, and the request that carries them."""

from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct

from referee.matches.loaded_match import LoadedMatch
from referee.rules.model.facts import Fact
from referee.rules.model.moves import Move


class Submission(Struct, frozen=True):
    """A request's sender, the version that it saw, and its idempotency key and body digest."""

    device: str
    version: int | None = None
    request_id: str | None = None
    digest: str | None = None
    by_practice_dealer: bool = False
    """See `LoadedMatch.is_practice`."""
    played_at: datetime | None = None
    """When the request was made, if it was queued offline."""


class RequestedStep(Struct, frozen=True):
    moves: Sequence[Move]
    secrets: tuple[Fact, ...] = ()
    """Facts that come from no move, such as a shuffle. They are stored after the others."""
    replaces_last: bool = False
    """Undoes the last step first, in the same transaction."""


Plan = Callable[[LoadedMatch], RequestedStep]
"""Builds a step while the match is locked, so that it cannot be based on stale state."""
