"""Where a match stands among the household's tables, for the page that shows it."""

from dataclasses import dataclass
from typing import Any

from flask import url_for

from referee.matches.loaded_match import LoadedMatch
from referee.web.context import household


@dataclass(frozen=True)
class Place:
    is_current: bool = False
    """Whether an open table is on this match."""
    earlier_ids: tuple[str, ...] = ()
    """If it is, the matches before it at that table."""
    next_url: str | None = None
    """The match that its table has gone on to."""
    should_follow: bool = False
    """Whether an open page should go there by itself."""
    elsewhere_url: str | None = None
    """For a match that no open table is on, where others are playing."""

    def script_state(self) -> dict[str, Any]:
        """See `Place` in js/pages/table.js."""
        return {
            "isCurrent": self.is_current,
            "earlierGames": self.earlier_ids,
            "followTo": self.next_url if self.should_follow else None,
        }


def locate(shown: LoadedMatch) -> Place:
    if not shown.is_real:
        return Place()
    overview = household().matches.tables.overview(shown.id)
    if (table := overview.own) and table.is_open:
        current, this = table.current, table.matches[table.match_ids.index(shown.id)]
        if current == this:
            return Place(is_current=True, earlier_ids=tuple(table.match_ids[:-1]))
        # New game may have been a slip, so it takes nobody out of a game in progress until it is played.
        should_follow = current.has_play or not this.is_under_way
        return Place(next_url=url_for("table.page", match_id=current.id), should_follow=should_follow)
    if len(live := overview.live) == 1:
        return Place(elsewhere_url=url_for("table.page", match_id=live[0].current.id))
    return Place(elsewhere_url=url_for("home.page") if live else None)
