"""Who may do what. A route needs a player's phone or the key, unless it is named here."""

from dataclasses import dataclass
from datetime import timedelta
from typing import cast
from urllib.parse import quote, urlsplit

from flask import Blueprint, g, redirect, request, url_for
from werkzeug import Response

from referee.errors import Forbidden, NoKey
from referee.store.phones import Phone, Role
from referee.web.context import household, site

PUBLIC = frozenset({"health", "static", "access.join"})
FOR_WATCHERS = frozenset({"watch.page", "watch.board"})
COOKIE = "tonk_referee"
COOKIE_LIFE = timedelta(days=400)  # The longest that browsers allow; opening the home page renews it.

_HOW_TO_JOIN = "Scan the code on the laptop, or on a phone that has joined (Menu, Phones)."
_DEVICES = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "TV": "TV",
    "Android": "Android phone",
    "Windows": "Windows computer",
    "Macintosh": "Mac or iPad",
    "CrOS": "Chromebook",
    "Linux": "Linux computer",
}

pages = Blueprint("access", __name__)


@dataclass(frozen=True)
class Caller:
    device: str
    role: Role


def caller() -> Caller:
    return cast(Caller, g.caller)


@pages.before_app_request
def check_access() -> Response | None:
    if request.endpoint in PUBLIC:
        return None
    g.caller = _by_key() if "Authorization" in request.headers else _by_cookie()
    if caller().role == "player" or request.endpoint in FOR_WATCHERS:
        return None
    if request.endpoint == "home.page":
        return redirect(url_for("watch.page"))
    raise Forbidden("This screen can only watch. To play, scan the players' code.")


@pages.get("/join")
def join() -> Response:
    """The key travels in the query, which neither Flask nor waitress writes to a log."""
    role = _role_of(request.args.get("key", ""))
    if role is None:
        raise NoKey(f"That link's key is wrong, or has been changed. {_HOW_TO_JOIN}")
    live_id = household().matches.live_id()
    playing = url_for("table.page", match_id=live_id) if live_id else url_for("home.page")
    label = next((name for mark, name in _DEVICES.items() if mark in request.user_agent.string), "Browser")
    token = household().phones.join(role, label, request.cookies.get(COOKIE, ""))
    return renewed(redirect(playing if role == "player" else url_for("watch.page")), token)


def join_link(origin: str, key: str) -> str:
    return f"{origin}/join?key={quote(key, safe='')}"


def renewed(response: Response, token: str | None = None) -> Response:
    if token := token or request.cookies.get(COOKIE):
        response.set_cookie(COOKIE, token, max_age=COOKIE_LIFE, httponly=True, samesite="Lax")
    return response


def _by_key() -> Caller:
    scheme, _, key = request.headers["Authorization"].partition(" ")
    role = _role_of(key.strip()) if scheme.lower() == "bearer" else None
    if role is None:
        raise NoKey("That is not the household key. Send it as “Authorization: Bearer KEY”.")
    return Caller("script", role)


def _by_cookie() -> Caller:
    phone = _phone()
    if phone is None:
        raise NoKey(f"This phone has not joined the household. {_HOW_TO_JOIN}")
    if request.method not in ("GET", "HEAD", "OPTIONS") and not _from_our_page():
        raise Forbidden("That request did not come from the referee's own pages.")
    return Caller(phone.id, phone.role)


def _role_of(key: str) -> Role | None:
    g.household = site().household_of(key)
    return household().keys.role_of(key) if g.household else None


def _phone() -> Phone | None:
    token = request.cookies.get(COOKIE, "")
    g.household = site().household_of(token)
    return household().phones.by_token(token) if g.household else None


def _from_our_page() -> bool:
    try:
        return urlsplit(request.origin or "").netloc == request.host
    except ValueError:
        return False
