"""The phones page: join codes, removing a phone and changing the link."""

from flask import Blueprint, Response, render_template, request, url_for

from referee.web.access import caller
from referee.web.context import household
from referee.web.pages.join import share_link
from referee.web.pages.phone_names import phones_by_name
from referee.web.responses import form_success

pages = Blueprint("phones", __name__, url_prefix="/phones")


@pages.get("")
def page() -> str:
    keys = household().keys
    return render_template(
        "settings/phones.html",
        phones=phones_by_name(),
        play_link=share_link(keys.household),
        watch_link=share_link(keys.watch),
        has_removed="removed" in request.args,
    )


@pages.post("/<phone_id>/remove")
def remove(phone_id: str) -> Response:
    household().phones.remove(phone_id)
    return form_success(url_for("phones.page", removed="yes"))


@pages.post("/key")
def change_key() -> Response:
    household().phones.change_link(keep_phone_id=caller().device)
    return form_success(
        url_for("phones.page"), "The link is changed. Other phones need to scan the new code."
    )
