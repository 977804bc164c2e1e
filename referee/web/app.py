"""The app factory, and the headers that every response gets."""

import pkgutil
from collections.abc import Callable, MutableMapping
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any

from flask import Flask, Response, request
from flask.templating import Environment

from referee.bundled_files import resource_dir
from referee.hosting.host import Host
from referee.matches.household import Household
from referee.web import (
    access,
    compression,
    errors,
    pages,
    rate_limits,
    request_body,
    static_files,
    template_setup,
)
from referee.web.api import openapi
from referee.web.context import AppContext, household, is_visitor, site

EXTENSION_GROUP = "tonk_referee.extensions"
"""Each entry point in this group is called with the app, and may add pages and menu links."""

_HOST_ONLY_PAGES = {"households"}

_SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    # With no-referrer, browsers send "Origin: null", which would fail the CSRF check.
    "Referrer-Policy": "same-origin",
    "Permissions-Policy": "camera=(self), microphone=(), geolocation=()",
    "X-Robots-Tag": "noindex",
    "X-Content-Type-Options": "nosniff",
}


class _FlatGlobalsEnvironment(Environment):
    """Copies the globals when a template loads. Jinja's ChainMap is walked at every render and import."""

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return {**self.globals, **(d or {})}


def create_app(
    household_of: Callable[[str], Household | None],
    address_for_phones: Callable[[str], str],
    secure_address: Callable[[str], str | None] = lambda _: None,
    *,
    public_url: str | None = None,
    host: Host | None = None,
) -> Flask:
    app = Flask(__name__, template_folder=resource_dir("templates"))
    app.jinja_environment = _FlatGlobalsEnvironment
    app.request_class = request_body.InMemoryRequest
    app.config.update(MAX_CONTENT_LENGTH=request_body.MAX_JSON_BYTES)
    app.extensions["referee"] = AppContext(household_of, address_for_phones, secure_address, public_url, host)
    app.add_url_rule("/health", "health", lambda: {"status": "ok"})
    openapi.register(app, is_host=host is not None)
    app.before_request(access.check_access)
    _register_pages(app, is_host=host is not None)
    if host:
        rate_limits.register(app, host)
        app.url_defaults(access.add_household_to_url)
    errors.register(app)
    template_setup.register(app)
    app.after_request(compression.compress_response)  # These run in reverse order.
    app.after_request(_add_headers)
    for extension in entry_points(group=EXTENSION_GROUP):
        extension.load()(app)
    static_files.register(app)
    return app


def create_host_app(host: Host, public_url: str) -> Flask:
    return create_app(host.household_of, lambda _: public_url, public_url=public_url, host=host)


def _register_pages(app: Flask, *, is_host: bool) -> None:
    """Registers the blueprint named `pages` of every module in `referee.web.pages` that has one."""
    for found in pkgutil.iter_modules(pages.__path__):
        module = import_module(f"{pages.__name__}.{found.name}")
        if hasattr(module, "pages") and (is_host or found.name not in _HOST_ONLY_PAGES):
            app.register_blueprint(module.pages)


def _add_headers(response: Response) -> Response:
    response.headers.extend(_SECURITY_HEADERS)
    if request.endpoint == "join.join":  # Its URL holds the key, and proxies log the Referer header.
        response.headers["Referrer-Policy"] = "strict-origin"
    if site().is_https:
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    # Without no-store, Back would show a stale page with a form that was already submitted.
    response.headers.setdefault(
        "Cache-Control", "no-store" if response.mimetype == "text/html" else "private, no-cache"
    )
    if not is_visitor():
        # Phones use this for the turn timer, because their own clocks may be wrong.
        response.headers["X-Server-Time"] = f"{household().clock().timestamp():.3f}"
    return response
