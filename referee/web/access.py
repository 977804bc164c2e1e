"""Who may do what. A route needs a player's phone or the key, unless it is named here."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NoReturn, cast
from urllib.parse import urlsplit

from flask import Blueprint, g, redirect, request, url_for
from werkzeug import Response

from referee.errors import Busy, Forbidden, NoKey, StorageFailed
from referee.hosting.limits import WRONG_KEYS
from referee.matches.household import Household, id_in
from referee.store.keys import Role
from referee.store.phones import Phone
from referee.web import cookie
from referee.web.context import household, is_visitor, site
from referee.web.rate_limits import address

PUBLIC = frozenset(
    {"health", "static", "installed.worker", "installed.shell"}
    | {"joining.join", "joining.confirm", "joining.pasted"}
    | {"households.start", "households.bring_back", "new_households.start"}
)
FOR_WATCHERS = frozenset({"watch.page", "watch.board"})
FOR_VISITORS = frozenset({"home.page", "home.rules", "dispute.page", "dispute.verdict", "households.welcome"})
"""On a host, those that someone with no household may use, so long as they name no match."""

DELETED = "This household has been deleted. If the family did that, its link brings it back."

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
    found = site().household_of(key)
    role = found.keys.role_of(key) if found else None
    if role is None:
        refuse_key(if_wrong)
    g.household = found
    return role


def refuse_key(message: str) -> NoReturn:
    if host := site().host:
        host.meter.charge(WRONG_KEYS, address())
    raise NoKey(message)


def how_to_join() -> str:
    if site().public_url:
        return "Open the household's link, or scan the code on a phone that has joined (Menu, Phones)."
    return "Scan the code on the laptop, or on a phone that has joined (Menu, Phones)."


def requested_match_id() -> str | None:
    return (request.view_args or {}).get("match_id") or request.args.get("match")


def other_households() -> dict[str, Role]:
    """This phone's role in each of its households but the page's, by id. A damaged one is left out."""
    roles = {}
    for token in cookie.tokens() if site().host else ():
        if is_visitor() or id_in(token) != household().id:
            with suppress(Busy, StorageFailed):
                if found := _membership_of(token):
                    roles[id_in(token)] = found[1].role
    return roles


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
    match_id = requested_match_id()
    wanted = request.headers.get("X-Household") or request.args.get("household")
    tokens = [token for token in cookie.tokens() if not wanted or id_in(token) == wanted]
    if match_id:  # After an import two households may hold it, so the linking page's comes first.
        tokens.sort(key=lambda token: f"household={id_in(token)}" not in (request.referrer or ""))
    found = _membership(tokens, match_id)
    if found is None and (wanted or match_id or not (site().host and request.endpoint in FOR_VISITORS)):
        message = f"This phone has not joined the household, or was signed out. {how_to_join()}"
        if (host := site().host) and any(host.folders.restorable(id_in(token)) for token in tokens):
            message = DELETED
        if tokens:
            refuse_key(message)
        raise NoKey(message)
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        require_our_page()
    if found is None:
        return Caller("", "visitor")
    g.household, phone = found
    return Caller(phone.id, phone.role)


def _membership(tokens: list[str], match_id: str | None) -> tuple[Household, Phone] | None:
    """The first household that holds the match and lets this phone use the route, or else the nearest.

    A damaged household is passed over, and reported only if it may be the one that was meant.
    """
    with_match = without_match = failure = None
    for token in tokens:
        try:
            found = _membership_of(token)
            if found is None:
                continue
            if len(tokens) > 1:
                found[0].revision()  # Fails if the file was damaged while it was open.
            if match_id and not found[0].matches.has(match_id):
                without_match = without_match or found
            elif found[1].role == "player" or request.endpoint in FOR_WATCHERS:
                return found
            else:
                with_match = with_match or found
        except StorageFailed as error:
            failure = failure or error
    if failure and not with_match:
        raise failure
    return with_match or without_match


def _membership_of(token: str) -> tuple[Household, Phone] | None:
    found = site().household_of(token)
    phone = found.phones.by_token(token) if found else None
    return (found, phone) if found and phone else None
