"""The app factory."""

from collections.abc import Callable
from importlib.metadata import entry_points

from flask import Flask, Response, request

from referee.hosting.host import Host
from referee.matches.household import Household
from referee.resources import bundled
from referee.web import access, errors, links, mime_types, polling, rate_limits, request_body, template_setup
from referee.web.api import openapi
from referee.web.context import Site, household, is_visitor, site
from referee.web.pages import (
    camera,
    dispute,
    home,
    households,
    import_export,
    join,
    match_history,
    move_forms,
    offline_sync,
    phones,
    players,
    rules_form,
    scoreboard,
    service_worker,
    table,
)

EXTENSIONS = "tonk_referee.extensions"
"""An entry point in this group is called with the app, and may add pages and menu links."""

_PAGES = (
    *(join, service_worker, home, table, camera, offline_sync, move_forms, rules_form, dispute),
    *(match_history, players, phones, import_export, scoreboard),
)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    # Under no-referrer a browser sends "Origin: null", which would fail the check on forged requests.
    "Referrer-Policy": "same-origin",
    "Permissions-Policy": "camera=(self), microphone=(), geolocation=()",
    "X-Robots-Tag": "noindex",
    "X-Content-Type-Options": "nosniff",
}


def create_app(
    household_of: Callable[[str], Household | None],
    address_for_phones: Callable[[str], str],
    secure_address: Callable[[str], str | None] = lambda _: None,
    *,
    public_url: str | None = None,
    host: Host | None = None,
) -> Flask:
    mime_types.register()
    app = Flask(__name__, template_folder=bundled("templates"))
    app.config.update(MAX_CONTENT_LENGTH=request_body.MAX_JSON_BYTES)
    app.extensions["referee"] = Site(household_of, address_for_phones, secure_address, public_url, host)
    app.add_url_rule("/health", "health", lambda: {"status": "ok"})
    openapi.register(app, is_host=host is not None)
    for module in (access, *_PAGES):
        app.register_blueprint(module.pages)
    if host:
        app.register_blueprint(households.pages)
        rate_limits.register(app, host)
        app.url_defaults(links.add_household)
    errors.register(app)
    request_body.register(app)
    template_setup.register(app)
    polling.register(app)
    app.after_request(_with_headers)
    for extension in entry_points(group=EXTENSIONS):
        extension.load()(app)
    return app


def _with_headers(response: Response) -> Response:
    response.headers.extend(_HEADERS)
    if request.endpoint == "joining.join":  # Its URL holds the key, and proxies log the Referer header.
        response.headers["Referrer-Policy"] = "strict-origin"
    if (site().public_url or "").startswith("https:"):
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    # Going Back would otherwise show a page's old copy, with a form that has already been sent.
    response.headers.setdefault(
        "Cache-Control", "no-store" if response.mimetype == "text/html" else "private, no-cache"
    )
    if not is_visitor():
        response.headers.set(*polling.server_time(household()))
    return response
