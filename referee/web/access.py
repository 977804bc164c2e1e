"""Who may do what. A route needs a player's phone or the key, unless it is named here."""

from dataclasses import dataclass
from datetime import timedelta
from typing import cast
from urllib.parse import urlsplit

from flask import Blueprint, g, redirect, request, url_for
from werkzeug import Response

from referee.errors import Forbidden, NoKey
from referee.store import phones
from referee.store.phones import Phone, Role
from referee.web.services import household, referee, services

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
    role = services().keys.role_of(request.args.get("key", ""))
    if role is None:
        raise NoKey(f"That link's key is wrong, or has been changed. {_HOW_TO_JOIN}")
    live_id = household().live_id()
    playing = url_for("table.page", match_id=live_id) if live_id else url_for("home.page")
    response = redirect(playing if role == "player" else url_for("watch.page"))
    phone = _phone()
    if phone and phone.role in ("player", role):
        return renewed(response)
    label = next((name for mark, name in _DEVICES.items() if mark in request.user_agent.string), "Browser")
    with referee().database.writing() as db:
        if phone:
            phones.remove(db, phone.id)
        token = phones.join(db, role, label, referee().clock())
    return renewed(response, token)


def renewed(response: Response, token: str | None = None) -> Response:
    if token := token or request.cookies.get(COOKIE):
        response.set_cookie(COOKIE, token, max_age=COOKIE_LIFE, httponly=True, samesite="Lax")
    return response


def _by_key() -> Caller:
    scheme, _, key = request.headers["Authorization"].partition(" ")
    role = services().keys.role_of(key.strip()) if scheme.lower() == "bearer" else None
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


def _phone() -> Phone | None:
    with referee().database.reading() as db:
        return phones.by_token(db, request.cookies.get(COOKIE, ""))


def _from_our_page() -> bool:
    try:
        return urlsplit(request.origin or "").netloc == request.host
    except ValueError:
        return False
