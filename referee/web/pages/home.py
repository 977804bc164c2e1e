"""The home screen, New game, the family's rules and the sample match."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, make_response, render_template, url_for
from werkzeug import Response

from referee.history.periods import find_period
from referee.history.top_winners import top_winners
from referee.matches import start_match
from referee.matches.card_tables import CardTable
from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages.share_text import announce_outcome
from referee.rules.model.cards import parse_cards
from referee.rules.model.house_rules import DEFAULT_RULES
from referee.web import access, cookie, own_table
from referee.web.context import badges, client_time_zone, household, is_visitor, match_service
from referee.web.pages import form_fields, rules_form, seats_form
from referee.web.pages.house_rules import render_family_rules
from referee.web.polling import poll_response
from referee.web.responses import form_success

TOP_WINNER_COUNT = 3
WELCOME_CARDS = parse_cards("10S JD QC KH KS")
"""A hand of 50, which is a tonk on the deal."""

pages = Blueprint("home", __name__)


@dataclass(frozen=True)
class GameCard:
    table: LoadedMatch
    status: str
    is_live: bool
    is_own: bool
    """Whether the phone is at this table, or there is no other."""


@pages.get("/")
def page() -> Response:
    if is_visitor():
        return make_response(render_template("hosted/welcome.html"))
    return cookie.set_tokens(make_response(_render_home()), cookie.tokens())


@pages.get("/now")
def now() -> Response:
    return poll_response(f"home {own_table.match_id()}", lambda: _render_home(fragment=True))


@pages.get("/new")
def setup() -> str:
    overview = own_table.overview()
    table = overview.default or overview.last_played
    last = match_service().table(table.current.id) if table else None
    return render_template(
        "setup.html",
        # A phone that is at none of several tables is starting one more, with other players.
        seats=seats_form.editor_for_new_match(last.match if last and overview.default else None),
        rules=rules_form.editor_for(last.next_match_rules if last else DEFAULT_RULES),
    )


@pages.post("/new")
def start() -> Response:
    names, dealer = seats_form.read_seats()
    rules = rules_form.read_rules(DEFAULT_RULES)
    save_as = rules_form.read_save_name(rules)
    match_id = start_match.start(household(), names, rules, dealer, form_fields.submission())
    notice = rules_form.save_rules(save_as, rules) if save_as else ""
    return form_success(url_for("table.page", match_id=match_id), notice)


@pages.get("/rules")
def rules() -> str:
    return render_family_rules()


@pages.post("/sample")
def sample() -> Response:
    table = start_match.open_sample(household(), access.caller().device)
    return form_success(
        url_for("table.page", match_id=table.id), "This game is a sample, so tap anything. It won't count."
    )


def _render_home(**context: Any) -> str:
    year = find_period("year", household().clock(), client_time_zone())
    winners = top_winners(household(), year, TOP_WINNER_COUNT)
    winner_badges = badges([player for player, _ in winners])
    return render_template(
        "home.html",
        games=_game_cards(),
        winners=[(badge, wins) for badge, (_, wins) in zip(winner_badges, winners, strict=True)],
        welcome_cards=WELCOME_CARDS,
        **context,
    )


def _game_cards() -> list[GameCard]:
    """Returns this phone's game, then the others in progress. A phone with no table gets every open one."""
    overview = own_table.overview()
    own = overview.default
    others = [table for table in overview.open if table != own and not (own and table.current.is_over)]
    others.sort(key=lambda table: not table.is_live)
    return [_game_card(table, table == own) for table in (own, *others) if table]


def _game_card(card_table: CardTable, is_own: bool) -> GameCard:
    table, is_live = match_service().table(card_table.current.id), card_table.is_live
    if table.match.over:
        status = announce_outcome(table.match)
    else:
        status = f"{'Game in progress' if is_live else 'Unfinished game'} · Hand {table.match.hand_number}"
    return GameCard(table, status, is_live, is_own)
