"""Applies a host's rate and concurrency limits to each request. A laptop has none."""

from contextlib import ExitStack
from dataclasses import replace
from ipaddress import IPv6Address, ip_address, ip_network

from flask import Flask, g, request

from referee.hosting import limits
from referee.hosting.host import Host
from referee.web.context import household, is_visitor

_PHOTO_LIMITS = (limits.PHOTO_RATE, limits.PHOTOS_AT_ONCE)
_TRANSFER_LIMITS = (limits.TRANSFER_RATE, limits.TRANSFERS_AT_ONCE)
_EXPENSIVE_ROUTES: dict[str | None, tuple[limits.RateLimit, limits.ConcurrencyLimit | None]] = {
    **dict.fromkeys(("checks.photo", "table.photo", "camera.photo"), _PHOTO_LIMITS),
    **dict.fromkeys(
        ("import_export.import_file", "import_export.export", "import_export.results"), _TRANSFER_LIMITS
    ),
    **dict.fromkeys(("camera.start", "camera.frame"), (limits.FRAME_RATE, None)),
}


def register(app: Flask, host: Host) -> None:
    """Must be called after the access check is registered, so that the caller is known."""

    @app.before_request
    def enforce_limits() -> None:
        if "caller" not in g:
            return
        if is_visitor():
            host.rate_limiter.charge(limits.VISITOR_RATE, client_address())
            return
        g.slots, household_id = ExitStack(), household().id

        def hold(limit: limits.ConcurrencyLimit) -> None:
            g.slots.enter_context(host.rate_limiter.hold_slot(limit, household_id))

        # Uploads have their own threads and their own count, so a stalled upload never blocks a tap.
        is_upload = "referee.is_upload" in request.environ
        hold(limits.UPLOADS_AT_ONCE if is_upload else limits.REQUESTS_AT_ONCE)
        if request.endpoint in _EXPENSIVE_ROUTES:
            rate, concurrency = _EXPENSIVE_ROUTES[request.endpoint]
            if concurrency and is_upload and request.endpoint == "import_export.import_file":
                # One slow upload must not hold the slot that all households share.
                hold(replace(concurrency, max_total=None))
                g.after_upload = lambda: hold(concurrency)
            elif concurrency:
                hold(concurrency)
            host.rate_limiter.charge(rate, household_id)

    @app.teardown_request
    def release_slots(_error: BaseException | None) -> None:
        g.pop("slots", ExitStack()).close()


def client_address() -> str:
    """Returns the client's IP address as the trusted proxy reported it. An IPv6 home counts as its /64."""
    try:
        client = ip_address(request.remote_addr or "")
    except ValueError:
        return "unknown"
    if isinstance(client, IPv6Address):
        return str(client.ipv4_mapped or ip_network((int(client), 64), strict=False))
    return str(client)
