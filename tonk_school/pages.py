"""Routes for the lesson, practice and hand review, and the plugin's entry point."""

from flask import Blueprint, Flask, Response, render_template, request, url_for

from referee.errors import NotFound
from referee.history.hand_history import get_finished_hand
from referee.matches.loaded_match import LoadedMatch
from referee.matches.start_match import last_used_rules
from referee.rules.model.moves import Draw, HandMove
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid
from referee.store.name_validation import clean_name
from referee.web.context import MenuLink, household, match_service
from referee.web.pages import form_fields
from referee.web.pages.tap_request import read_tap
from referee.web.polling import poll_response
from referee.web.responses import form_success
from tonk_school import coach, practice, review
from tonk_school.autoplay import opening_claims
from tonk_school.dealer import Dealer
from tonk_school.lesson import build_lesson
from tonk_school.practice import BOT_NAMES, HUMAN

pages = Blueprint(
    "school", __name__, template_folder="templates", static_folder="static", static_url_path="/school"
)


def install(app: Flask) -> None:
    app.register_blueprint(pages)
    menus = app.extensions["referee"].menus
    menus.tabs.append(MenuLink("Learn", "school.learn", "graduation-cap"))
    menus.hand.append(MenuLink("Review this hand", "school.review_hand", "lightbulb"))
    menus.tables["practice"] = "school.page"


@pages.get("/learn")
def learn() -> str:
    steps = build_lesson(last_used_rules(household()))
    number = min(max(request.args.get("step", 1, type=int), 1), len(steps))
    return render_template("school/lesson.html", step=steps[number - 1], number=number, count=len(steps))


@pages.get("/practice")
def setup() -> str:
    return render_template(
        "school/setup.html", latest=household().matches.newest("practice"), max_bots=len(BOT_NAMES)
    )


@pages.post("/practice")
def start() -> Response:
    bots = request.form.get("bots", 0, type=int)
    if not 1 <= bots <= len(BOT_NAMES):
        raise Invalid("bots", f"choose from 1 to {len(BOT_NAMES)} bots.")
    name = clean_name(request.form.get("name", "").strip() or "Guest")
    table = practice.start(household(), name, bots, form_fields.submission())
    return form_success(url_for("school.page", match_id=table.id))


@pages.get("/practice/<match_id>")
def page(match_id: str) -> str:
    return _render(match_id)


@pages.get("/practice/<match_id>/now")
def now(match_id: str) -> Response:
    return poll_response(f"practice {match_id}", lambda: _render(match_id, fragment=True))


@pages.post("/practice/<match_id>/moves")
def play(match_id: str) -> Response:
    tap, submission = read_tap(match_id)
    practice.play(household(), match_id, tap.moves, submission)
    return now(match_id)


@pages.get("/matches/<match_id>/hands/<int:number>/review")
def review_hand(match_id: str, number: int) -> str:
    table = match_service().table(match_id)
    hand, names = get_finished_hand(table.match, number), table.match.names
    played, left = review.hand_facts(table, number), review.cards_left(table.match, hand)
    return render_template(
        "school/review.html",
        table=table,
        number=number,
        hand=hand,
        left=left,
        hits=list(review.describe_hits(played, names)),
        missed=list(review.describe_missed_plays(hand, left, names)),
        odds=review.describe_drop_odds(played, hand, names),
    )


def _practice_table(match_id: str) -> LoadedMatch:
    table = match_service().table(match_id)
    if table.header.kind != "practice":
        raise NotFound("That isn't a practice game.")
    return table


def _render(match_id: str, **values: bool) -> str:
    """Renders a practice page. The template gets the human's own view, never the dealer."""
    table = _practice_table(match_id)
    match = table.match
    lost = practice.is_missing_shuffle(match)
    dealer = Dealer(match) if match.hand and not lost and not practice.waits_for_bots(match) else None
    player_view = dealer.view_for(HUMAN) if dealer else None
    has_tonk = bool(dealer and opening_claims(dealer))
    return render_template(
        "school/practice.html",
        table=table,
        match=match,
        player_view=player_view,
        has_tonk=has_tonk,
        advice=coach.advise(player_view) if player_view and not has_tonk else None,
        recent_moves=_recent_bot_moves(match),
        lost=lost,
        top_discard=dealer.discard_pile[-1] if dealer and dealer.discard_pile else None,
        **values,
    )


def _recent_bot_moves(match: Match) -> list[HandMove]:
    """Returns the bots' moves since the human's last one, except draws from the stock."""
    hand = match.hand or (match.finished[-1].play if match.finished else None)
    moves = hand.moves if hand else ()
    human_moves = [index for index, move in enumerate(moves) if getattr(move, "player", None) == HUMAN]
    since = moves[max(human_moves, default=0) + 1 :]
    return [move for move in since if not (isinstance(move, Draw) and move.source == "stock")]
