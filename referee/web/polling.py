"""ETag polling for page fragments. `referee.server.long_polls` holds an unchanged poll until a change."""

import hashlib
import time
from collections.abc import Callable
from typing import NamedTuple

from flask import Response, request

from referee.matches.household import Household
from referee.store.change_signal import ChangeSignal
from referee.web import cookie, fragment_cache
from referee.web.access import caller
from referee.web.context import household

RevisionFunction = Callable[[Household], str]
"""Returns a value that changes whenever the fragment does."""

HOLD_KEY = "referee.poll_hold"
"""Where the app leaves a `PollHold` in the WSGI environment."""


class PollHold(NamedTuple):
    """Tells the server that `etag` stays current until `changes` passes `since`, or until `expires_at`."""

    etag: str
    changes: ChangeSignal
    since: int
    expires_at: float
    """On the clock of `time.monotonic`."""
    variant: str
    """Equal for the requests of one household that get the same fragment."""
    device: str
    joined_devices: frozenset[str]
    """The phones that were signed in as of `since`. No other may be sent a copy."""


def poll_response(
    fragment: str, render: Callable[[], str], revision_of: RevisionFunction = Household.revision
) -> Response:
    """Returns a fragment, or a 304 if the client has it. One rendering serves all of a household's phones.

    Changes are counted before the revision is read, and that before rendering, so none is missed.
    """
    current, is_poll = household(), request.method == "GET"
    since, expires_at = current.changes.count, time.monotonic() + current.cameras.seconds_until_quiet()
    joined = frozenset(phone.id for phone in current.phones.joined()) if is_poll else frozenset()
    # The cookies affect how times and links are rendered.
    variant = f"{fragment} {request.cookies.get('tonk_zone')} {cookie.has_several_households()}"
    digest = hashlib.sha1(f"{variant} {revision_of(current)}".encode()).hexdigest()
    if is_poll and request.if_none_match.contains_weak(digest):
        response = Response(status=304)
    else:
        response = fragment_cache.get_or_render(current, variant, digest, render).to_response()
    etag = response.headers["ETag"] = f'W/"{digest}"'
    if is_poll:
        hold = PollHold(etag, current.changes, since, expires_at, variant, caller().device, joined)
        request.environ[HOLD_KEY] = hold
    return response
