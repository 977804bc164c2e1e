"""Letting other phones in, and putting them out."""

from urllib.parse import urlsplit

import segno
from flask import Blueprint, Response, render_template, request, url_for
from markupsafe import Markup

from referee import network
from referee.store import phones
from referee.web.answers import done
from referee.web.services import referee, services

pages = Blueprint("phones", __name__, url_prefix="/phones")


@pages.get("")
def page() -> str:
    with referee().database.reading() as db:
        joined = phones.joined(db)
    keys = services().keys
    return render_template(
        "phones.html", phones=joined, play=_link(keys.household), watch=_link(keys.watch), qr=_qr
    )


@pages.post("/<phone_id>/remove")
def remove(phone_id: str) -> Response:
    with referee().database.writing() as db:
        phones.remove(db, phone_id)
    return done(url_for("phones.page"), "Removed. If it has kept the link, change the key too.")


@pages.post("/key")
def change_key() -> Response:
    services().keys.change()
    return done(url_for("phones.page"), "The key is changed. Old links and codes no longer work.")


def _link(key: str) -> str:
    """On the laptop itself the address may be localhost, which would be no use to a phone."""
    here = urlsplit(request.host_url)
    host = here.hostname or "localhost"
    return network.join_link(
        network.home_address() if network.is_loopback(host) else host, here.port or 80, key
    )


def _qr(link: str) -> Markup:
    return Markup(segno.make_qr(link).svg_inline(omitsize=True, light="#fff", title="QR code of the link"))
