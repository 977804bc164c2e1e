"""A host's pages for creating, switching, deleting and restoring households."""

from flask import Blueprint, g, render_template, request, url_for
from werkzeug import Response

from referee.errors import NotFound
from referee.hosting.host import Host
from referee.hosting.limits import DAYS_TO_RESTORE
from referee.matches.household import household_id_of
from referee.rules.refusals import Invalid
from referee.store.name_validation import lookalike_key
from referee.web import access, cookie
from referee.web.context import household, site
from referee.web.pages.join import share_link, sign_in
from referee.web.rate_limits import client_address
from referee.web.responses import form_success

pages = Blueprint("households", __name__, url_prefix="/household")


def require_host() -> Host:
    found = site().host
    assert found is not None  # These routes are registered only on a host.
    return found


@pages.get("/new")
def welcome() -> str:
    return render_template("hosted/welcome.html")


@pages.post("/new")
def start() -> Response:
    access.require_same_origin()
    g.household = require_host().start(
        request.form.get("name", ""), request.form.get("invite", ""), client_address()
    )
    return sign_in(form_success(url_for("households.page", new="yes")), household().keys.household)


@pages.get("")
def page() -> str:
    return render_template(
        "hosted/household.html",
        name=require_host().name_of(household().id),
        link=share_link(household().keys.household),
        is_new="new" in request.args,
        days=DAYS_TO_RESTORE,
    )


@pages.post("/use/<household_id>")
def use(household_id: str) -> Response:
    if not (token := cookie.token_for(household_id)):
        raise NotFound("This phone hasn't joined that family. Open its link.")
    return cookie.set_current(form_success(url_for("home.page", household=household_id)), token)


@pages.post("/delete")
def delete() -> Response:
    name = require_host().name_of(household().id) or ""
    if lookalike_key(request.form.get("name", "")) != lookalike_key(name):
        raise Invalid("name", f"to delete it, type its name: {name}.")
    require_host().delete(household())
    notice = f"{name} is deleted. To restore it, paste its link within {DAYS_TO_RESTORE} days."
    remaining = [token for token in cookie.tokens() if household_id_of(token) != household().id]
    return cookie.set_tokens(form_success(url_for("home.page", household=None), notice), remaining)


@pages.post("/restore")
def restore() -> Response:
    access.require_same_origin()
    key = request.form.get("key", "")
    if not require_host().can_restore(key):
        access.refuse_key("That link isn't for a family that can be restored.")
    require_host().folders.restore(household_id_of(key))
    return form_success(url_for("join.join", key=key), "Your family is restored.")
