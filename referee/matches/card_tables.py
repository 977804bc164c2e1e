"""Groups a household's recent matches by the card table that they were played at.

A table is a chain of matches. A match continues the one that it is a rematch of, or else one whose players
it took over. Nothing about a table is stored, so a screen names its table by any match in the chain.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from cachetools import LRUCache

from referee.errors import DamagedMatchError
from referee.matches.match_service import MatchService
from referee.store import match_queries
from referee.store.database import Database

LIVE_WINDOW = timedelta(hours=1)
"""How long a match is live after its last play, and how long a table stays open between matches."""
BREAK_WINDOW = timedelta(hours=4)
"""How long a table stays open in the middle of a match, such as over dinner."""
NIGHT_WINDOW = timedelta(hours=12)
"""Matches this close together were played on the same night."""
MAX_RECENT_MATCHES = 30
"""Bounds the work for each page, however many matches are stored."""


@dataclass(frozen=True)
class RecentMatch:
    id: str
    created_at: datetime
    played_at: datetime
    rematch_of: str | None
    is_over: bool
    has_play: bool
    starters: frozenset[str]
    """The ids of the players who began it."""
    seated: frozenset[str]
    """The ids of those who have a seat now."""

    @property
    def is_under_way(self) -> bool:
        return self.has_play and not self.is_over

    @property
    def closes_at(self) -> datetime:
        return self.played_at + (BREAK_WINDOW if self.is_under_way else LIVE_WINDOW)


@dataclass(frozen=True)
class CardTable:
    matches: tuple[RecentMatch, ...]
    """Oldest first."""
    is_open: bool
    """Whether its players are probably still around."""
    is_live: bool
    """Whether its current match is unfinished and was played within the hour."""

    @property
    def current(self) -> RecentMatch:
        return self.matches[-1]

    @property
    def match_ids(self) -> list[str]:
        return [match.id for match in self.matches]

    @property
    def anchor_id(self) -> str:
        """The best match to name this table by. One with no play yet may have been started by mistake."""
        return next((match for match in reversed(self.matches) if match.has_play), self.matches[0]).id

    @property
    def opened_at(self) -> datetime:
        reopenings = (new.created_at for old, new in pairwise(self.matches) if new.created_at > old.closes_at)
        return max(reopenings, default=self.matches[0].created_at)


@dataclass(frozen=True)
class Overview:
    """A household's tables, as one screen sees them."""

    open: list[CardTable]
    """In the order that they opened."""
    own: CardTable | None
    """The screen's own table, unless the household has moved on since that one closed."""
    last_played: CardTable | None

    @property
    def live(self) -> list[CardTable]:
        return [table for table in self.open if table.is_live]

    @property
    def default(self) -> CardTable | None:
        """The table to use without asking. There is none if the screen has to choose among several."""
        if self.own or len(self.open) > 1:
            return self.own
        return self.open[0] if self.open else self.last_played

    def is_current(self, match_id: str) -> bool:
        """Returns whether this is the match that an open table is on."""
        return any(table.current.id == match_id for table in self.open)


class CardTables:
    def __init__(
        self, database: Database, match_service: MatchService, clock: Callable[[], datetime]
    ) -> None:
        self._database, self._match_service, self._clock = database, match_service, clock
        self._cache = LRUCache[tuple[str, int], RecentMatch](2 * MAX_RECENT_MATCHES)
        """By id and version. The database's lock guards it."""

    def overview(self, own_match_id: str | None = None) -> Overview:
        """`own_match_id` is any match of the screen's table. It is ignored unless it is a real match."""
        now = self._clock()
        with self._database.locked() as db:
            # A match from a laptop whose clock ran far ahead must not outrank tonight's.
            versions = match_queries.recent_versions(
                db, now + LIVE_WINDOW, NIGHT_WINDOW, MAX_RECENT_MATCHES, including=own_match_id
            )
            matches = self._load(key for key in versions if key[0] not in self._database.damaged_ids)
        tables = [_card_table(chain, now) for chain in _link(matches)]
        own = next((table for table in tables if own_match_id in table.match_ids), None)
        if own and any(_has_replaced(table, own, now) for table in tables):
            own = None
        return Overview(
            open=sorted((table for table in tables if table.is_open), key=lambda table: table.opened_at),
            own=own,
            last_played=max(reversed(tables), key=lambda table: table.current.played_at, default=None),
        )

    def _load(self, versions: Iterable[tuple[str, int]]) -> list[RecentMatch]:
        """Leaves out damaged matches."""
        matches = []
        for key in versions:
            with suppress(DamagedMatchError):
                if key not in self._cache:
                    self._cache[key] = self._read(key[0])
                matches.append(self._cache[key])
        return matches

    def _read(self, match_id: str) -> RecentMatch:
        loaded = self._match_service.table(match_id)
        header, match = loaded.header, loaded.match
        if match.over:  # A host would otherwise keep every family's whole evening in memory.
            self._match_service.evict([match_id])
        return RecentMatch(
            id=match_id,
            created_at=header.created_at,
            played_at=loaded.timeline.played_at,
            rematch_of=header.rematch_of,
            is_over=match.over,
            has_play=bool(match.finished or match.hand),
            starters=frozenset(player.id for player in match.players[: len(header.setup.players)]),
            seated=frozenset(match.players[player].id for player in match.order),
        )


def _link(matches: Sequence[RecentMatch]) -> list[list[RecentMatch]]:
    """Sorts matches, given oldest first, into chains."""
    rematched = {match.rematch_of for match in matches}
    chains: list[list[RecentMatch]] = []
    for new in matches:
        candidates = [chain for chain in chains if _is_rematch(chain[-1], new)] or [
            chain for chain in chains if chain[-1].id not in rematched and _takes_over(chain[-1], new)
        ]
        if candidates:
            max(reversed(candidates), key=lambda chain: len(chain[-1].seated & new.starters)).append(new)
        else:
            chains.append([new])
    return chains


def _is_rematch(old: RecentMatch, new: RecentMatch) -> bool:
    """A match that was reopened after its rematch began is in progress beside it."""
    return new.rematch_of == old.id and (old.is_over or old.played_at <= new.created_at)


def _takes_over(old: RecentMatch, new: RecentMatch) -> bool:
    """Returns whether `new` has half of `old`'s players. It takes most of them if `old` is under way."""
    moved, stayed = len(old.seated & new.starters), len(old.seated - new.starters)
    return old.played_at <= new.created_at and (moved > stayed if old.is_under_way else moved >= stayed)


def _card_table(chain: Sequence[RecentMatch], now: datetime) -> CardTable:
    current = chain[-1]
    is_open = current.played_at - LIVE_WINDOW <= now <= current.closes_at
    is_live = is_open and not current.is_over and now - current.played_at <= LIVE_WINDOW
    return CardTable(tuple(chain), is_open, is_live)


def _has_replaced(other: CardTable, own: CardTable, now: datetime) -> bool:
    """A table that was open alongside `own` never replaces it on the same night."""
    if own.is_open:
        return False
    if own.current.played_at > now:
        return other.is_open
    is_later_night = other.current.played_at - own.current.played_at > NIGHT_WINDOW
    return is_later_night or other.opened_at > own.current.closes_at
