"""The home page, match setup, the rules page and the sample match."""

from flask import Blueprint, make_response, render_template, url_for
from werkzeug import Response

from referee.matches import start_match
from referee.rules.model.house_rules import DEFAULT_RULES
from referee.web import access, cookie
from referee.web.context import household, is_visitor
from referee.web.pages import form_fields
from referee.web.pages.rules_form import read_rules, usual_rules
from referee.web.polling import poll_response
from referee.web.responses import form_success

MAX_RECENT_MATCHES = 3

pages = Blueprint("home", __name__)


@pages.get("/")
def page() -> Response:
    if is_visitor():
        return make_response(render_template("hosted/welcome.html"))
    return cookie.set_tokens(make_response(_render("home.html")), cookie.tokens())


@pages.get("/now")
def now() -> Response:
    return poll_response("home", lambda: _render("partials/home.html"))


@pages.get("/new")
def setup() -> str:
    last = start_match.last_match(household())
    return render_template(
        "setup.html",
        names=last.seated_names if last else [],
        rules=last.rules if last else DEFAULT_RULES,
        books=household().rule_books.all(),
        members=household().players.all(),
    )


@pages.post("/new")
def start() -> Response:
    names, dealer = form_fields.read_seats()
    rules, save_as = read_rules()
    match_id = start_match.start(household(), names, rules, dealer, form_fields.submission())
    if save_as:
        household().rule_books.save(save_as, rules)
    return form_success(url_for("table.rules", match_id=match_id))


@pages.get("/rules")
def rules() -> str:
    return render_template(
        "rules.html",
        table=None,
        rules=usual_rules(),
        saved=[] if is_visitor() else household().rule_books.saved(),
        forgotten=[] if is_visitor() else household().rule_books.forgotten(),
    )


@pages.post("/sample")
def sample() -> Response:
    table = start_match.open_sample(household(), access.caller().device)
    return form_success(url_for("table.page", match_id=table.id))


def _render(template: str) -> str:
    matches = household().matches
    live, finished = matches.live(), matches.just_finished()
    shown = live or finished
    newest, _ = matches.page(limit=MAX_RECENT_MATCHES)
    recent = [match for match in newest if not shown or match.id != shown.id]
    return render_template(template, live=live, finished=finished, recent=recent)
