"""The phones page: join codes, removing a phone and changing the link."""

from flask import Blueprint, Response, render_template, url_for

from referee.web.access import caller
from referee.web.context import household
from referee.web.pages.join import share_link
from referee.web.responses import form_success

pages = Blueprint("phones", __name__, url_prefix="/phones")


@pages.get("")
def page() -> str:
    joined, keys = household().phones.joined(), household().keys
    return render_template(
        "phones.html", phones=joined, play=share_link(keys.household), watch=share_link(keys.watch)
    )


@pages.post("/<phone_id>/remove")
def remove(phone_id: str) -> Response:
    household().phones.remove(phone_id)
    return form_success(
        url_for("phones.page", removed="yes"), "That phone is removed, but its old link still works."
    )


@pages.post("/key")
def change_key() -> Response:
    household().phones.change_link(keep_phone_id=caller().device)
    notice = (
        "The link is changed, and every other phone is signed out. To join again, they scan the new code."
    )
    return form_success(url_for("phones.page"), notice)
