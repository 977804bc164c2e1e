"""What a route works with: the site, and its caller's household."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast
from urllib.parse import unquote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from flask import current_app, g, request

from referee.hosting.host import Host
from referee.matches.household import Household
from referee.matches.referee import Referee


@dataclass(frozen=True)
class MenuLink:
    label: str
    endpoint: str


@dataclass(frozen=True)
class Menus:
    """Where an extension adds its pages. `match` links get `match_id`, and `hand` links `number` too."""

    household: list[MenuLink] = field(default_factory=list)
    match: list[MenuLink] = field(default_factory=list)
    hand: list[MenuLink] = field(default_factory=list)
    tables: dict[str, str] = field(default_factory=dict)
    """For a kind of match that is not played at the referee's table, the endpoint where it is."""


@dataclass(frozen=True)
class Site:
    household_of: Callable[[str], Household | None]
    """The household to which a key or a phone's token claims to belong."""
    address_for_phones: Callable[[str], str]
    """From the address that was visited, the one to give to another phone."""
    secure_address: Callable[[str], str | None]
    """From the address that was visited, the one for https, if that is served."""
    public_url: str | None = None
    """Where a proxy or a tunnel serves it."""
    host: Host | None = None
    """None at home, where there is one household and no limit."""
    menus: Menus = field(default_factory=Menus)


def site() -> Site:
    return cast(Site, current_app.extensions["referee"])


def household() -> Household:
    """That of the caller, once `access` has let them in."""
    return cast(Household, g.household)


def referee() -> Referee:
    return household().referee


def household_name() -> str | None:
    """Only a host's households have names."""
    host = site().host
    return host.name_of(household().id) if host else None


def is_visitor() -> bool:
    return g.get("household") is None


def client_time_zone() -> ZoneInfo | None:
    """As its script noted in a cookie. Without one, times are in the server's zone."""
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(unquote(request.cookies.get("tonk_zone", "")))
    return None
