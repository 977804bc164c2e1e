"""ETag polling for page fragments. `referee.server.long_polls` holds an unchanged poll until a change."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

from flask import Response, request

from referee.matches.household import Household
from referee.store.change_signal import ChangeSignal
from referee.web import cookie, fragment_cache
from referee.web.context import household

RevisionFunction = Callable[[Household], str]
"""Returns a value that changes whenever the fragment does."""

HOLD_KEY = "referee.poll_hold"
"""Where the app leaves a `PollHold` in the WSGI environment."""


class PollHold(NamedTuple):
    """Tells the server that a 304 stays true until `changes` passes `since`, or for `max_seconds`."""

    changes: ChangeSignal
    since: int
    max_seconds: float


def poll_response(
    fragment: str, render: Callable[[], str], revision_of: RevisionFunction = Household.revision
) -> Response:
    """Returns a fragment, or a 304 if the client has it. One rendering serves all of a household's phones.

    The hold is taken before the revision and the revision before the rendering, so no change is missed.
    """
    current = household()
    hold = PollHold(current.changes, current.changes.count, current.cameras.seconds_until_quiet())
    # The cookies affect how times and links are rendered.
    variant = f"{fragment} {request.cookies.get('tonk_zone')} {cookie.has_several_households()}"
    etag = hashlib.sha1(f"{variant} {revision_of(current)}".encode()).hexdigest()
    if request.method == "GET" and request.if_none_match.contains_weak(etag):
        request.environ[HOLD_KEY] = hold
        response = Response(status=304)
    else:
        response = fragment_cache.get_or_render(current, variant, etag, render).to_response()
    response.set_etag(etag, weak=True)
    return response
