"""Parts of pages that phones ask for again and again. Most answers are "unchanged", so that one is cheap."""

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
from referee.web.context import Site, household

Revision = Callable[[Household], str]
"""Differs whenever the part would, and whenever a phone has been put out."""

MAX_REMEMBERED = 20_000
_WHO_ASKS_WHAT = (
    *("REQUEST_METHOD", "PATH_INFO", "QUERY_STRING"),
    *("HTTP_COOKIE", "HTTP_X_HOUSEHOLD", "HTTP_IF_NONE_MATCH"),
)


class _Unchanged(NamedTuple):
    household_id: str
    revision_of: Revision
    revision: str
    etag: str


class _Polls:
    """Sits before Flask. A request that was told "unchanged" is told so again until the revision moves."""

    def __init__(self, flask: WSGIApplication, site: Site) -> None:
        self._flask, self._site = flask, site
        self._unchanged: dict[int, _Unchanged] = {}
        self.last_drawn = WeakKeyDictionary[Household, tuple[str, str]]()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        told = self._unchanged.get(_asking(environ))
        if told and (found := self._if_still(told)):
            start_response("304 NOT MODIFIED", [("ETag", f'"{told.etag}"'), server_time(found)])
            return ()
        return self._flask(environ, start_response)

    def remember(self, told: _Unchanged) -> None:
        if len(self._unchanged) >= MAX_REMEMBERED:
            self._unchanged.clear()
        if "Authorization" not in request.headers:  # A change of key does not move the revision.
            self._unchanged[_asking(request.environ)] = told

    def _if_still(self, told: _Unchanged) -> Household | None:
        host = self._site.host
        room = host.meter.taking(REQUESTS_AT_ONCE, told.household_id) if host else nullcontext()
        with suppress(Refusal), room:  # Flask meets it too, and words it.
            found = self._site.household_of(f"{told.household_id}.")
            return found if found and told.revision_of(found) == told.revision else None
        return None


def register(app: Flask) -> None:
    app.wsgi_app = app.extensions["polls"] = _Polls(app.wsgi_app, app.extensions["referee"])  # type: ignore[method-assign]


def polled(part: str, render: Callable[[], str], revision_of: Revision = Household.revision) -> Response:
    """Drawn once for all of a household's phones, and not at all for one that has it already.

    The revision is read first, so that a change during the drawing is seen by the next poll.
    """
    polls, revision = cast(_Polls, current_app.extensions["polls"]), revision_of(household())
    variant = f"{request.cookies.get('tonk_zone')} {cookie.has_several()}"  # These change times and links.
    etag = hashlib.sha1(f"{part} {revision} {variant}".encode()).hexdigest()
    if request.method == "GET" and request.if_none_match.contains_weak(etag):
        polls.remember(_Unchanged(household().id, revision_of, revision, etag))
        return Response(None, 304, {"ETag": f'"{etag}"'})
    drawn = polls.last_drawn.get(household())
    if drawn is None or drawn[0] != etag:
        drawn = polls.last_drawn[household()] = etag, render()
    return Response(drawn[1], 200, {"ETag": f'"{etag}"'})


def server_time(of: Household) -> tuple[str, str]:
    """A phone's clock may be wrong, so it counts the turn timer down by this header."""
    return "X-Server-Time", f"{of.clock().timestamp():.3f}"


def _asking(environ: WSGIEnvironment) -> int:
    return hash((*map(environ.get, _WHO_ASKS_WHAT), "HTTP_AUTHORIZATION" in environ))
