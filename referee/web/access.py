"""Authentication and authorization. A route needs a player's cookie or key unless it is listed here."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NoReturn, cast
from urllib.parse import urlsplit

from flask import g, redirect, request, url_for
from werkzeug import Response

from referee.errors import Busy, Forbidden, StorageFailed, Unauthenticated
from referee.hosting.limits import WRONG_KEY_RATE
from referee.matches.household import Household, household_id_of
from referee.store.access_keys import Role
from referee.store.phones import Phone
from referee.web import cookie
from referee.web.context import household, is_visitor, site
from referee.web.rate_limits import client_address

PUBLIC_ENDPOINTS = frozenset(
    {"health", "static", "service_worker.worker", "service_worker.shell"}
    | {"join.join", "join.confirm", "join.pasted"}
    | {"households.start", "households.restore", "api_households.start"}
)
WATCHER_ENDPOINTS = frozenset({"scoreboard.page", "scoreboard.board"})
VISITOR_ENDPOINTS = frozenset(
    {"home.page", "home.rules", "dispute.page", "dispute.verdict", "households.welcome"}
)
"""On a host, the routes that need no household unless the request names a match."""

DELETED_MESSAGE = "This family was deleted. If one of you deleted it, open the family link to restore it."


@dataclass(frozen=True)
class Caller:
    device: str
    role: Role | Literal["visitor"]


def caller() -> Caller:
    return cast(Caller, g.caller)


def check_access() -> Response | None:
    if request.endpoint in PUBLIC_ENDPOINTS:
        return None
    g.caller = _caller_from_key() if "Authorization" in request.headers else _caller_from_cookie()
    if caller().role != "watcher" or request.endpoint in WATCHER_ENDPOINTS:
        return None
    if request.endpoint == "home.page":
        return redirect(url_for("scoreboard.page"))
    raise Forbidden("This screen can only watch. To play, scan the players' code.")


def authenticate_key(key: str, error_message: str) -> Role:
    """Selects the key's household for this request, and returns the key's role."""
    found = site().household_of(key)
    role = found.keys.role_of(key) if found else None
    if role is None:
        refuse_key(error_message)
    g.household = found
    return role


def refuse_key(message: str) -> NoReturn:
    """Raises `Unauthenticated`. On a host, the attempt counts toward the client's limit on wrong keys."""
    if host := site().host:
        host.rate_limiter.charge(WRONG_KEY_RATE, client_address())
    raise Unauthenticated(message)


def join_instructions() -> str:
    if site().public_url:
        return "Open your family link, or scan the code under Settings, Phones on a phone that has joined."
    return "Scan the code on the laptop, or under Settings, Phones on a phone that has joined."


def requested_match_id() -> str | None:
    return (request.view_args or {}).get("match_id") or request.args.get("match")


def other_households() -> dict[str, Role]:
    """Returns this phone's role in each of its other households, by id. Skips damaged ones."""
    roles = {}
    for token in cookie.tokens() if site().host else ():
        if is_visitor() or household_id_of(token) != household().id:
            with suppress(Busy, StorageFailed):
                if found := _membership_of(token):
                    roles[household_id_of(token)] = found[1].role
    return roles


def require_same_origin() -> None:
    """Blocks cross-site request forgery (CSRF) by checking the Origin header."""
    try:
        sender = urlsplit(request.origin or "").netloc
    except ValueError:
        sender = ""
    if not sender or sender not in (request.host, urlsplit(site().public_url or "").netloc):
        raise Forbidden("That request didn't come from the app's own pages.")


def _caller_from_key() -> Caller:
    scheme, _, key = request.headers["Authorization"].partition(" ")
    error_message = "That isn't the household key. Send it as “Authorization: Bearer KEY”."
    role = authenticate_key(key.strip() if scheme.lower() == "bearer" else "", error_message)
    return Caller("script", role)


def _caller_from_cookie() -> Caller:
    match_id = requested_match_id()
    household_id = request.headers.get("X-Household") or request.args.get("household")
    tokens = [
        token for token in cookie.tokens() if not household_id or household_id_of(token) == household_id
    ]
    if match_id:  # An import can put a match in two households. Prefer the referring page's.
        tokens.sort(key=lambda token: f"household={household_id_of(token)}" not in (request.referrer or ""))
    found = _best_membership(tokens, match_id)
    host = site().host
    may_visit = host and request.endpoint in VISITOR_ENDPOINTS and not (household_id or match_id)
    if found is None and not may_visit:
        message = f"This phone is new here, or it was signed out. {join_instructions()}"
        if host and any(host.folders.find_restorable(household_id_of(token)) for token in tokens):
            message = DELETED_MESSAGE
        if tokens:
            refuse_key(message)
        raise Unauthenticated(message)
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        require_same_origin()
    if found is None:
        return Caller("", "visitor")
    g.household, phone = found
    return Caller(phone.id, phone.role)


def _best_membership(tokens: list[str], match_id: str | None) -> tuple[Household, Phone] | None:
    """Returns the first household that has the match and allows this route, or else the closest fit.

    A damaged household is skipped. Its error is raised only if it may be the intended one.
    """
    if len(tokens) == 1:
        return _membership_of(tokens[0])
    with_match = without_match = failure = None
    for token in tokens:
        try:
            found = _membership_of(token)
            if found is None:
                continue
            candidate, phone = found
            candidate.revision()  # Raises if the database was damaged after it was opened.
            if match_id and not candidate.matches.exists(match_id):
                without_match = without_match or found
            elif phone.role == "player" or request.endpoint in WATCHER_ENDPOINTS:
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


def add_household_to_url(endpoint: str, values: dict[str, Any]) -> None:
    """Adds `?household=` to a host's links, because one phone can belong to several households.

    Pass `household=None` to `url_for` to leave it out.
    """
    if is_visitor() or endpoint in PUBLIC_ENDPOINTS or endpoint.endswith(".static"):
        return
    # A match id identifies its household, unless an import copied the match to another of this phone's.
    if "match_id" in values and (not cookie.has_several_households() or _is_own_table_url(endpoint, values)):
        return
    values.setdefault("household", household().id)


def _is_own_table_url(endpoint: str, values: dict[str, Any]) -> bool:
    """Scripts append paths to their own table's URL, so it cannot have a query string.

    Its household comes from the X-Household or Referer header instead.
    """
    is_table = endpoint in ("table.page", *site().menus.tables.values())
    return is_table and values["match_id"] == requested_match_id()
