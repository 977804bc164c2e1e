"""Who may do what. A route needs a player's phone or the key, unless it is named here."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NoReturn, cast
from urllib.parse import urlsplit

from flask import Blueprint, g, redirect, request, url_for
from werkzeug import Response

from referee.errors import Forbidden, NoKey
from referee.hosting.limits import WRONG_KEYS
from referee.matches.household import Household, id_in
from referee.store.phones import Phone, Role
from referee.web import cookie
from referee.web.context import site
from referee.web.limiting import address

PUBLIC = frozenset(
    {"health", "static", "installed.worker", "installed.shell"}
    | {"joining.join", "joining.confirm", "joining.pasted"}
    | {"households.start", "households.bring_back", "new_households.start"}
)
FOR_WATCHERS = frozenset({"watch.page", "watch.board"})
FOR_VISITORS = frozenset({"home.page", "home.rules", "dispute.page", "dispute.verdict", "households.welcome"})
"""On a host, those that someone with no household may use, so long as they name no match."""

pages = Blueprint("access", __name__)


@dataclass(frozen=True)
class Caller:
    device: str
    role: Role | Literal["visitor"]


def caller() -> Caller:
    return cast(Caller, g.caller)


@pages.before_app_request
def check_access() -> Response | None:
    if request.endpoint in PUBLIC:
        return None
    g.caller = _by_key() if "Authorization" in request.headers else _by_cookie()
    if caller().role != "watcher" or request.endpoint in FOR_WATCHERS:
        return None
    if request.endpoint == "home.page":
        return redirect(url_for("watch.page"))
    raise Forbidden("This screen can only watch. To play, scan the players' code.")


def admit(key: str, if_wrong: str) -> Role:
    """Makes the key's household the caller's."""
    household = site().household_of(key)
    role = household.keys.role_of(key) if household else None
    if role is None:
        refuse_key(if_wrong)
    g.household = household
    return role


def refuse_key(message: str) -> NoReturn:
    if host := site().host:
        host.meter.charge(WRONG_KEYS, address())
    raise NoKey(message)


def how_to_join() -> str:
    if site().public_url:
        return "Open the household's link, or scan the code on a phone that has joined (Menu, Phones)."
    return "Scan the code on the laptop, or on a phone that has joined (Menu, Phones)."


def require_our_page() -> None:
    try:
        sender = urlsplit(request.origin or "").netloc
    except ValueError:
        sender = ""
    if not sender or sender not in (request.host, urlsplit(site().public_url or "").netloc):
        raise Forbidden("That request did not come from the referee's own pages.")


def _by_key() -> Caller:
    scheme, _, key = request.headers["Authorization"].partition(" ")
    if_wrong = "That is not the household key. Send it as “Authorization: Bearer KEY”."
    return Caller("script", admit(key.strip() if scheme.lower() == "bearer" else "", if_wrong))


def _by_cookie() -> Caller:
    match_id = (request.view_args or {}).get("match_id") or request.args.get("match")
    found = _membership(match_id)
    if found is None and not (site().host and request.endpoint in FOR_VISITORS and match_id is None):
        message = f"This phone has not joined the household. {how_to_join()}"
        if (host := site().host) and any(host.folders.deleted(id_in(token)) for token in cookie.tokens()):
            message = "This household has been deleted. If the family did that, its link brings it back."
        if cookie.tokens():
            refuse_key(message)
        raise NoKey(message)
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        require_our_page()
    if found is None:
        return Caller("", "visitor")
    g.household, phone = found
    return Caller(phone.id, phone.role)


def _membership(match_id: str | None) -> tuple[Household, Phone] | None:
    """That for which the page was drawn, or else the one with this match, or else the phone's first."""
    if wanted := request.headers.get("X-Household"):
        return next(_memberships([cookie.token_for(wanted)]), None)
    first = None
    for household, phone in _memberships(cookie.tokens()):
        if match_id is None or household.matches.has(match_id):
            return household, phone
        first = first or (household, phone)
    return first


def _memberships(tokens: list[str]) -> Iterator[tuple[Household, Phone]]:
    for token in tokens:
        household = site().household_of(token)
        if household and (phone := household.phones.by_token(token)):
            yield household, phone
