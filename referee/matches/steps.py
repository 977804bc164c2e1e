"""What the referee is asked to enter, and by whom."""

from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct

from referee.matches.table import Table
from referee.rules.model.facts import Fact
from referee.rules.model.moves import Move


class Submission(Struct, frozen=True):
    """Who is asking, the version that they saw, and how to know the same request again."""

    device: str
    version: int | None = None
    request_id: str | None = None
    digest: str | None = None
    by_own_dealer: bool = False
    """See `Table.has_own_dealer`."""
    played_at: datetime | None = None
    """For a request that was queued offline, when it was made."""


class Step(Struct, frozen=True):
    moves: Sequence[Move]
    secrets: tuple[Fact, ...] = ()
    """Facts with no move behind them, such as a shuffle, recorded after the rest."""
    replaces_last: bool = False
    """Undoes the last step first, in the same transaction."""


Plan = Callable[[Table], Step]
"""Chooses a step once the match is locked, so that it cannot be based on an old state."""
