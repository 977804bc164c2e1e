"""Accessors for the site's configuration and the current request's household."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, partial
from typing import cast
from urllib.parse import unquote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from flask import current_app, g, request

from referee.hosting.host import Host
from referee.matches.badges import Badge, assign_badges
from referee.matches.household import Household
from referee.matches.match_service import MatchService
from referee.rules.model.base_types import Player
from referee.rules.model.currencies import DOLLARS, Currency


@dataclass(frozen=True)
class MenuLink:
    label: str
    endpoint: str
    icon: str


def _default_tabs() -> list[MenuLink]:
    return [
        MenuLink("Play", "home.page", "house"),
        MenuLink("Leaderboard", "leaderboard.page", "trophy"),
        MenuLink("Past games", "match_history.matches", "history"),
    ]


@dataclass(frozen=True)
class Menus:
    """Links that extensions add. A `hand` link gets `match_id` and `number`."""

    tabs: list[MenuLink] = field(default_factory=_default_tabs)
    hand: list[MenuLink] = field(default_factory=list)
    tables: dict[str, str] = field(default_factory=dict)
    """Maps a kind of match with its own table page, such as practice, to that page's endpoint."""


@dataclass(frozen=True)
class AppContext:
    household_of: Callable[[str], Household | None]
    """Returns the household that a key or phone token names. It does not verify the secret."""
    address_for_phones: Callable[[str], str]
    """Maps the requested base URL to one that other phones can reach."""
    secure_address: Callable[[str], str | None]
    """Maps the requested base URL to its https version, or to None if there is none."""
    public_url: str | None = None
    """The base URL when a proxy or tunnel is in front. It overrides both mappings."""
    host: Host | None = None
    """None on a laptop, which has one household and no rate limits."""
    menus: Menus = field(default_factory=Menus)

    @property
    def is_https(self) -> bool:
        return (self.public_url or "").startswith("https:")


def site() -> AppContext:
    return cast(AppContext, current_app.extensions["referee"])


def household() -> Household:
    """Returns the caller's household, which `access` sets."""
    return cast(Household, g.household)


def match_service() -> MatchService:
    return household().match_service


def badges(players: Sequence[Player]) -> list[Badge]:
    """Returns the colors and initials of players who appear together."""
    if "assign_badges" not in g:  # A list of matches asks for each row, mostly about the same players.
        join_order = {} if is_visitor() else household().players.join_order()
        g.assign_badges = cache(partial(assign_badges, join_order=join_order))
    return list(g.assign_badges(tuple(players)))


def currency() -> Currency:
    """Returns the family's currency, which is read once for each request."""
    if "currency" not in g:
        g.currency = DOLLARS if is_visitor() else household().currency
    return cast(Currency, g.currency)


def household_name() -> str | None:
    """Returns None on a laptop, where households have no names."""
    host = site().host
    return host.name_of(household().id) if host else None


def is_visitor() -> bool:
    return g.get("household") is None


def client_time_zone() -> ZoneInfo | None:
    """Returns the time zone that the page's script saved in a cookie. None means the server's zone."""
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(unquote(request.cookies.get("tonk_zone", "")))
    return None


def local_now() -> datetime:
    return household().clock().astimezone(client_time_zone())


def secure_origin() -> str | None:
    """Returns where this phone can reach the app over https, which its camera needs."""
    return site().public_url or site().secure_address(request.host_url)
