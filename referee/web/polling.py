"""ETag polling for page fragments. Most polls get a 304, so WSGI middleware answers those before Flask."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from typing import NamedTuple, cast
from weakref import WeakKeyDictionary
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, current_app, request

from referee.hosting.limits import REQUESTS_AT_ONCE
from referee.matches.household import Household
from referee.rules.refusals import Refusal
from referee.web import cookie
from referee.web.context import AppContext, household

RevisionFunction = Callable[[Household], str]
"""Returns a value that changes whenever the fragment does, or a phone is signed out."""

MAX_CACHED_POLLS = 20_000
_KEY_FIELDS = ("REQUEST_METHOD", "PATH_INFO", "QUERY_STRING", "HTTP_COOKIE", "HTTP_X_HOUSEHOLD")


class _CachedPoll(NamedTuple):
    household_id: str
    revision_of: RevisionFunction
    revision: str
    etag: str


class _PollMiddleware:
    """Repeats a request's earlier 304, without calling Flask, until the revision changes."""

    def __init__(self, flask: WSGIApplication, site: AppContext) -> None:
        self._flask, self._site = flask, site
        self._cache: dict[int, _CachedPoll] = {}
        self.last_rendered = WeakKeyDictionary[Household, tuple[str, str]]()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        cached = self._cache.get(_cache_key(environ))
        if cached and (found := self._household_if_unchanged(cached)):
            start_response("304 NOT MODIFIED", [("ETag", f'"{cached.etag}"'), server_time_header(found)])
            return ()
        return self._flask(environ, start_response)

    def remember(self, cached: _CachedPoll) -> None:
        if len(self._cache) >= MAX_CACHED_POLLS:
            self._cache.clear()
        if "Authorization" not in request.headers:  # Changing the key does not change the revision.
            self._cache[_cache_key(request.environ)] = cached

    def _household_if_unchanged(self, cached: _CachedPoll) -> Household | None:
        host = self._site.host
        slot = host.rate_limiter.hold_slot(REQUESTS_AT_ONCE, cached.household_id) if host else nullcontext()
        with suppress(Refusal), slot:  # Flask will hit the same refusal and report it.
            found = self._site.household_of(f"{cached.household_id}.")
            return found if found and cached.revision_of(found) == cached.revision else None
        return None


def register(app: Flask) -> None:
    app.wsgi_app = app.extensions["polls"] = _PollMiddleware(app.wsgi_app, app.extensions["referee"])  # type: ignore[method-assign]


def poll_response(
    fragment: str, render: Callable[[], str], revision_of: RevisionFunction = Household.revision
) -> Response:
    """Returns a fragment, or a 304 if the client has it. One rendering serves all of a household's phones.

    The revision is read first, so the next poll picks up any change made during rendering.
    """
    middleware, revision = cast(_PollMiddleware, current_app.extensions["polls"]), revision_of(household())
    # The cookies affect how times and links are rendered.
    variant = f"{request.cookies.get('tonk_zone')} {cookie.has_several_households()}"
    etag = hashlib.sha1(f"{fragment} {revision} {variant}".encode()).hexdigest()
    if request.method == "GET" and request.if_none_match.contains_weak(etag):
        middleware.remember(_CachedPoll(household().id, revision_of, revision, etag))
        return Response(None, 304, {"ETag": f'"{etag}"'})
    rendered = middleware.last_rendered.get(household())
    if rendered is None or rendered[0] != etag:
        rendered = middleware.last_rendered[household()] = etag, render()
    return Response(rendered[1], 200, {"ETag": f'"{etag}"'})


def server_time_header(source: Household) -> tuple[str, str]:
    """Returns the header that phones use for the turn timer, because their own clocks may be wrong."""
    return "X-Server-Time", f"{source.clock().timestamp():.3f}"


def _cache_key(environ: WSGIEnvironment) -> int:
    fields = tuple(environ.get(name) for name in _KEY_FIELDS)
    return hash((fields, environ.get("HTTP_IF_NONE_MATCH"), "HTTP_AUTHORIZATION" in environ))
