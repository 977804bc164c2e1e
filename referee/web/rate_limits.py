"""Holds each request to a host's limits. At home there are none."""

from contextlib import ExitStack
from dataclasses import replace
from ipaddress import IPv6Address, ip_address, ip_network

from flask import Flask, g, request

from referee.hosting import limits
from referee.hosting.host import Host
from referee.web.context import household, is_visitor

_UPLOADS_AT_ONCE = replace(limits.REQUESTS_AT_ONCE, what="uploads")
_PHOTO = (limits.PHOTOS, limits.PHOTOS_AT_ONCE)
_TRANSFER = (limits.TRANSFERS, limits.TRANSFERS_AT_ONCE)
_COSTLY: dict[str | None, tuple[limits.RateLimit, limits.ConcurrencyLimit | None]] = {
    **dict.fromkeys(("checks.photo", "table.photo", "camera.photo"), _PHOTO),
    **dict.fromkeys(("data.bring_in", "data.export", "data.results"), _TRANSFER),
    **dict.fromkeys(("camera.start", "camera.frame"), (limits.FRAMES, None)),
}


def register(app: Flask, host: Host) -> None:
    """After `access`, so that the caller is known."""

    @app.before_request
    def charge() -> None:
        if "caller" not in g:
            return
        if is_visitor():
            host.meter.charge(limits.VISITS, address())
            return
        g.rooms, who = ExitStack(), household().id
        # Uploads are counted apart, as they have their own threads, so that stalled ones block no tap.
        is_upload = "referee.is_upload" in request.environ
        at_once = _UPLOADS_AT_ONCE if is_upload else limits.REQUESTS_AT_ONCE
        g.rooms.enter_context(host.meter.taking(at_once, who))
        if request.endpoint in _COSTLY:
            rate, room = _COSTLY[request.endpoint]
            if room and is_upload and request.endpoint == "data.bring_in":
                # One slow upload must not hold the slot that all households share.
                g.rooms.enter_context(host.meter.taking(replace(room, in_all=None), who))
                g.after_upload = lambda: g.rooms.enter_context(host.meter.taking(room, who))
            elif room:
                g.rooms.enter_context(host.meter.taking(room, who))
            host.meter.charge(rate, who)

    @app.teardown_request
    def leave(_error: BaseException | None) -> None:
        g.pop("rooms", ExitStack()).close()


def address() -> str:
    """The caller's, as the trusted proxy gave it. A home with IPv6 has a whole /64 to choose from."""
    try:
        caller = ip_address(request.remote_addr or "")
    except ValueError:
        return "unknown"
    if isinstance(caller, IPv6Address):
        return str(caller.ipv4_mapped or ip_network((int(caller), 64), strict=False))
    return str(caller)
