"""The app factory."""

from collections.abc import Callable
from importlib.metadata import entry_points

from flask import Flask, Response, g

from referee.matches.household import Household
from referee.resources import bundled
from referee.web import access, errors, templating
from referee.web.api import openapi
from referee.web.bodies import MOST_JSON_BYTES
from referee.web.context import Site, household
from referee.web.pages import (
    camera,
    data,
    dispute,
    home,
    move_forms,
    phones,
    players,
    record,
    rules_form,
    table,
    watch,
)

EXTENSIONS = "tonk_referee.extensions"
"""An entry point in this group is called with the app, and may add pages and menu links."""

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    # Under no-referrer a browser sends "Origin: null", which would fail the check on forged requests.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(
    household_of: Callable[[str], Household | None],
    address_for_phones: Callable[[str], str],
    secure_address: Callable[[str], str | None] = lambda _: None,
) -> Flask:
    app = Flask(__name__, template_folder=bundled("templates"))
    app.config.update(MAX_CONTENT_LENGTH=MOST_JSON_BYTES)
    app.extensions["referee"] = Site(household_of, address_for_phones, secure_address)
    app.add_url_rule("/health", "health", lambda: {"status": "ok"})
    openapi.register(app)
    for module in (
        access,
        home,
        table,
        camera,
        move_forms,
        dispute,
        record,
        players,
        phones,
        data,
        watch,
        rules_form,
    ):
        app.register_blueprint(module.pages)
    errors.register(app)
    templating.register(app)
    app.after_request(_with_headers)
    for extension in entry_points(group=EXTENSIONS):
        extension.load()(app)
    return app


def _with_headers(response: Response) -> Response:
    response.headers.extend(_HEADERS)
    # Going Back would otherwise show a page's old copy, with a form that has already been sent.
    response.headers.setdefault(
        "Cache-Control", "no-store" if response.mimetype == "text/html" else "private, no-cache"
    )
    # A phone's clock may be wrong, so it counts the turn timer down by this one.
    if "caller" in g:
        response.headers["X-Server-Time"] = f"{household().clock().timestamp():.3f}"
    return response
