"""What the routes work with, held by the app."""

from dataclasses import dataclass, field
from typing import cast

from flask import current_app

from referee.household import Household
from referee.service import Referee
from referee.store.keys import Keys


@dataclass(frozen=True)
class Link:
    label: str
    endpoint: str


@dataclass(frozen=True)
class Menus:
    """Where an extension adds its pages. `match` links get `match_id`, and `hand` links `number` too."""

    household: list[Link] = field(default_factory=list)
    match: list[Link] = field(default_factory=list)
    hand: list[Link] = field(default_factory=list)
    tables: dict[str, str] = field(default_factory=dict)
    """For a kind of match that is not played at the referee's table, the endpoint where it is."""


@dataclass(frozen=True)
class Services:
    referee: Referee
    household: Household
    keys: Keys
    menus: Menus = field(default_factory=Menus)


def services() -> Services:
    return cast(Services, current_app.extensions["referee"])


def referee() -> Referee:
    return services().referee


def household() -> Household:
    return services().household
