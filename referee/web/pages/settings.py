"""The settings page."""

from flask import Blueprint, Response, render_template, request, url_for

from referee.rules.messages.amounts import format_in_unit
from referee.rules.model.currencies import CURRENCIES
from referee.rules.refusals import Invalid
from referee.web.access import caller
from referee.web.context import household
from referee.web.pages import form_fields
from referee.web.pages.phone_names import phones_by_name
from referee.web.responses import form_success

pages = Blueprint("settings", __name__)


@pages.get("/settings")
def page() -> str:
    """With `?match=`, Back returns to that match. The pages under it pass that on."""
    names = (name for name, phone in phones_by_name().items() if phone.id == caller().device)
    return render_template(
        "settings/index.html",
        phone_name=next(names, None),
        match_id=request.args.get("match"),
    )


@pages.get("/settings/currency")
def currency() -> str:
    options = [(each, format_in_unit(175, "cents", each)) for each in CURRENCIES.values()]
    return render_template("settings/currency.html", options=options, currency=household().currency)


@pages.post("/settings/currency")
def set_currency() -> Response:
    code = form_fields.read_choice("currency", CURRENCIES)
    if code is None:
        raise Invalid("currency", "Choose a currency from the list.")
    household().set_currency(CURRENCIES[code])
    return form_success(url_for("settings.page"), f"Money now shows in {CURRENCIES[code].name}.")
