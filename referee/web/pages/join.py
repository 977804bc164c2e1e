"""Joining a household by its link, opened or pasted."""

from urllib.parse import parse_qs, quote

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from werkzeug import Response

from referee.matches.household import id_in
from referee.rules.refusals import Invalid
from referee.store.keys import Role
from referee.web import access, cookie
from referee.web.context import household, site
from referee.web.responses import done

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

pages = Blueprint("joining", __name__)


@pages.get("/join")
def join() -> Response:
    """Changes nothing, because chat apps fetch links to preview them. The page's script posts to `confirm`.

    The key travels in the query, which neither Flask nor uvicorn writes to a log.
    """
    key = request.args.get("key", "")
    if _can_bring_back(key):
        return make_response(render_template("hosted/deleted.html", key=key), 410)
    _admit(key)
    return make_response(render_template("join.html", key=key))


@pages.post("/phones/join")
def confirm() -> Response:
    access.require_our_page()
    key = request.form.get("key", "")
    return joined(redirect(_first_page(_admit(key)), 303), key)


@pages.post("/pasted-link")
def pasted() -> Response:
    """An iPhone opens a link in its browser, and never in the app on its home screen."""
    access.require_our_page()
    _, is_link, query = request.form.get("link", "").partition("/join?")
    if not is_link:
        raise Invalid("link", "paste the whole link. It has “/join?key=” in it.")
    key = parse_qs(next(iter(query.split()), "")).get("key", [""])[0]
    if _can_bring_back(key):
        return done(url_for("joining.join", key=key))
    return joined(done(_first_page(_admit(key))), key)


def join_link(origin: str, key: str) -> str:
    return f"{origin}/join?key={quote(key, safe='')}"


def joined(response: Response, key: str) -> Response:
    """Makes this phone one of the caller's household."""
    label = next((name for mark, name in _DEVICES.items() if mark in request.user_agent.string), "Browser")
    return cookie.with_first(response, household().phones.join(key, label, cookie.token_for(household().id)))


def _can_bring_back(key: str) -> bool:
    host = site().host
    return host is not None and host.can_bring_back(key)


def _admit(key: str) -> Role:
    if (host := site().host) and host.folders.restorable(id_in(key)):
        access.refuse_key(access.DELETED)
    return access.admit(key, f"That link's key is wrong, or has been changed. {access.how_to_join()}")


def _first_page(role: Role) -> str:
    if role == "watcher":
        return url_for("watch.page")
    live_id = household().matches.live_id()
    return url_for("table.page", match_id=live_id) if live_id else url_for("home.page")
