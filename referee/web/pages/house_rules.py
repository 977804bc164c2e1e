"""The pages that show the rules of a match or a household, and the routes for saved rules."""

from typing import Any

from flask import Blueprint, Response, render_template, request, url_for

from referee.matches.rule_books import PLAY_SETTINGS, PRESET_BOOKS, find_book
from referee.rules.messages.rule_summaries import describe_setting, summarize_rules
from referee.rules.model.house_rules import SETTINGS, HouseRules, is_house_rule
from referee.web.context import currency, household, is_visitor, match_service
from referee.web.pages import rules_form
from referee.web.responses import as_json, form_success

pages = Blueprint("house_rules", __name__)


@pages.get("/matches/<match_id>/rules")
def page(match_id: str) -> str:
    table = match_service().table(match_id)
    change_url = (
        None if table.is_practice else url_for("move_forms.page", match_id=match_id, form="house_rules")
    )
    return _render(table.match.rules, table=table, change_url=change_url, saved=[], removed=[])


def render_family_rules() -> str:
    """Shows the rules of the last match, which the next one starts from."""
    if is_visitor():
        return _render(rules_form.usual_rules(), table=None, change_url=None, saved=[], removed=[])
    books = household().rule_books
    return _render(
        rules_form.usual_rules(),
        table=None,
        change_url=url_for("home.setup", _anchor="rules"),
        saved=[(book.name, rules_form.describe_book(book)) for book in books.saved()],
        removed=[book.name for book in books.forgotten()],
    )


@pages.post("/rules/describe")
def describe() -> Response:
    """Says what the form's fields come to, as the user changes them. It stores nothing."""
    return as_json(rules_form.describe_form())


@pages.post("/rules/remove")
def remove() -> Response:
    household().rule_books.set_forgotten(request.form.get("book_name", ""), True)
    return form_success(url_for("home.rules"), "Removed. You can restore them here.")


@pages.post("/rules/restore")
def restore() -> Response:
    household().rule_books.set_forgotten(request.form.get("book_name", ""), False)
    return form_success(url_for("home.rules"), "Restored.")


def _render(rules: HouseRules, **context: Any) -> str:
    book = find_book(rules, PRESET_BOOKS if is_visitor() else household().rule_books.all())
    return render_template(
        "rules.html",
        name=book.name if book else rules_form.UNNAMED_RULES,
        lines=summarize_rules(rules, currency()),
        redeals=rules.empty_stock == "redeal",
        settings=[
            (SETTINGS[name], describe_setting(rules, name), is_house_rule(rules, name))
            for name in PLAY_SETTINGS
            if SETTINGS[name].applies(rules)
        ],
        **context,
    )
