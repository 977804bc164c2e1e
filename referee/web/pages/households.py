"""On a host: starting a household, changing between those that a phone has joined, and deleting one."""

from flask import Blueprint, g, render_template, request, url_for
from werkzeug import Response

from referee.errors import NotFound
from referee.hosting.host import Host
from referee.hosting.limits import DAYS_TO_RESTORE
from referee.matches.household import id_in
from referee.rules.refusals import Invalid
from referee.store.names import likeness
from referee.web import access, cookie
from referee.web.context import household, site
from referee.web.pages.join import join_link, joined
from referee.web.rate_limits import address
from referee.web.responses import done

pages = Blueprint("households", __name__, url_prefix="/household")


def host() -> Host:
    found = site().host
    assert found is not None  # These routes are registered only on a host.
    return found


def own_link() -> str:
    return join_link(site().address_for_phones(request.host_url), household().keys.household)


@pages.get("/new")
def welcome() -> str:
    return render_template("hosted/welcome.html")


@pages.post("/new")
def start() -> Response:
    access.require_our_page()
    g.household = host().start(request.form.get("name", ""), request.form.get("invite", ""), address())
    return joined(done(url_for("households.page", new="yes")), household().keys.household)


@pages.get("")
def page() -> str:
    return render_template(
        "hosted/household.html",
        name=host().name_of(household().id),
        link=own_link(),
        is_new="new" in request.args,
        days=DAYS_TO_RESTORE,
    )


@pages.post("/use/<household_id>")
def use(household_id: str) -> Response:
    if not (token := cookie.token_for(household_id)):
        raise NotFound("This phone has not joined that household. Open its link.")
    return cookie.with_first(done(url_for("home.page", household=household_id)), token)


@pages.post("/delete")
def delete() -> Response:
    name = host().name_of(household().id) or ""
    if likeness(request.form.get("name", "")) != likeness(name):
        raise Invalid("name", f"to delete it, type its name: {name}.")
    host().delete(household())
    notice = f"{name} is deleted. To bring it back, paste its link within {DAYS_TO_RESTORE} days."
    left = [token for token in cookie.tokens() if id_in(token) != household().id]
    return cookie.with_tokens(done(url_for("home.page", household=None), notice), left)


@pages.post("/bring-back")
def bring_back() -> Response:
    access.require_our_page()
    key = request.form.get("key", "")
    if not host().can_bring_back(key):
        access.refuse_key("That link is not one of a household that can be brought back.")
    host().folders.restore(id_in(key))
    return done(url_for("joining.join", key=key), "The household is back.")
