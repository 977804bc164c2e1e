"""Joins a phone to a household by an opened or pasted link."""

from urllib.parse import parse_qs, quote

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from werkzeug import Response

from referee.matches.household import household_id_of
from referee.rules.refusals import Invalid
from referee.store.access_keys import Role
from referee.web import access, cookie, own_table
from referee.web.context import household, site
from referee.web.pages.phone_names import name_new_phone
from referee.web.responses import form_success

pages = Blueprint("join", __name__)


@pages.get("/join")
def join() -> Response:
    """Changes nothing, because chat apps fetch links for previews. The page's script posts to `confirm`.

    The key is in the query string, which the server never logs.
    """
    key = request.args.get("key", "")
    if _can_restore(key):
        return make_response(render_template("hosted/deleted.html", key=key), 410)
    _authenticate_link(key)
    return make_response(render_template("join.html", key=key, camera=request.args.get("camera", "")))


@pages.post("/phones/join")
def confirm() -> Response:
    """`camera` names a match whose camera this phone is on its way to set up."""
    access.require_same_origin()
    key, match_id = request.form.get("key", ""), request.form.get("camera")
    role = _authenticate_link(key)
    url = url_for("table.page", match_id=match_id, _anchor="camera") if match_id else _landing_url(role)
    return sign_in(redirect(url, 303), key)


@pages.post("/pasted-link")
def pasted() -> Response:
    """Joins from the home-screen app. An iPhone opens links in its browser, never in that app."""
    access.require_same_origin()
    _, is_link, query = request.form.get("link", "").partition("/join?")
    if not is_link:
        raise Invalid("link", "paste the whole link. It has “/join?key=” in it.")
    key = parse_qs(next(iter(query.split()), "")).get("key", [""])[0]
    if _can_restore(key):
        return form_success(url_for("join.join", key=key))
    return sign_in(form_success(_landing_url(_authenticate_link(key))), key)


def join_link(origin: str, key: str) -> str:
    return f"{origin}/join?key={quote(key, safe='')}"


def share_link(key: str) -> str:
    """Returns the join link at an address that other phones can reach."""
    return join_link(site().public_url or site().address_for_phones(request.host_url), key)


def sign_in(response: Response, key: str) -> Response:
    """Adds this phone to the request's household and sets its cookie."""
    token = household().phones.join(key, name_new_phone(), cookie.token_for(household().id))
    return cookie.set_current(response, token)


def _can_restore(key: str) -> bool:
    host = site().host
    return host is not None and host.can_restore(key)


def _authenticate_link(key: str) -> Role:
    if (host := site().host) and host.folders.find_restorable(household_id_of(key)):
        access.refuse_key(
            "This family was deleted, and this link can't restore it. "
            "Open the family's newest link, or ask whoever runs this server."
        )
    return access.authenticate_key(
        key, f"That link is wrong, or it was changed. {access.join_instructions()}"
    )


def _landing_url(role: Role) -> str:
    if role == "watcher":
        return url_for("scoreboard.page")
    table = own_table.overview().default  # With several tables, Home asks which.
    if table and table.is_live:
        return url_for("table.page", match_id=table.current.id)
    return url_for("home.page")
