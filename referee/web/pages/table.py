"""The table page and the routes for its taps."""

from flask import Blueprint, make_response, redirect, render_template, url_for
from werkzeug import Response

from referee.assist import reading_checks
from referee.matches.loaded_match import LoadedMatch
from referee.matches.submit_tap import enter_tap
from referee.rules.scoring.match_winner import leader
from referee.web import cookie, own_table
from referee.web.context import badges, household, match_service, secure_origin, site
from referee.web.pages import hand_view, offline_view, score_view, table_place, table_view
from referee.web.pages.tap_request import read_tap
from referee.web.polling import poll_response
from referee.web.request_body import json_body, json_submission, read_uploaded_photo
from referee.web.responses import as_json
from referee.web.schemas.requests import VersionedSchema

pages = Blueprint("table", __name__, url_prefix="/matches/<match_id>")


@pages.get("")
def page(match_id: str) -> Response:
    table = match_service().table(match_id)
    if table.is_practice:
        endpoint = site().menus.tables.get(table.header.kind, "match_history.page")
        return redirect(url_for(endpoint, match_id=match_id))
    response = own_table.remember(make_response(_render(table)), match_id)
    if cookie.has_several_households():  # Make this one current, so that the app reopens in it.
        cookie.set_current(response, cookie.token_for(household().id))
    return response


@pages.get("/now")
def now(match_id: str) -> Response:
    return table_fragment(match_id)


@pages.post("/moves")
def tap(match_id: str) -> Response:
    enter_tap(household(), match_id, *read_tap(match_id))
    return own_table.remember(table_fragment(match_id), match_id)


@pages.post("/undo")
def undo(match_id: str) -> Response:
    match_service().undo(match_id, json_submission(VersionedSchema().load(json_body())))
    return table_fragment(match_id)


@pages.post("/redo")
def redo(match_id: str) -> Response:
    match_service().redo(match_id, json_submission(VersionedSchema().load(json_body())))
    return table_fragment(match_id)


@pages.post("/timer/<any(pause, resume):action>")
def timer(match_id: str, action: str) -> Response:
    match_service().pause(match_id, action == "pause")
    return table_fragment(match_id)


@pages.post("/photo/<any(cards, table):subject>")
def photo(match_id: str, subject: str) -> Response:
    """Reads a photo, and checks the reading against the cards that the match already knows."""
    match = match_service().table(match_id).match
    hand_sizes = reading_checks.hand_sizes(match) if subject == "table" else ()
    reading, fields = read_uploaded_photo(hand_sizes, jokers=match.rules.jokers)
    if subject == "cards":
        impossible = reading_checks.impossible_cards(match, fields.get("player"))
        return as_json(reading_checks.flag_impossible_cards(reading, impossible).as_dict())
    weighed = reading_checks.flag_impossible_cards(reading, reading_checks.impossible_cards_on_table(match))
    return as_json(weighed.as_dict() | {"owners": reading_checks.assign_owners(reading, match.hand)})


def table_fragment(match_id: str) -> Response:
    return poll_response(
        f"table {match_id}",
        lambda: _render(match_service().table(match_id), fragment=True),
        lambda current: f"{current.revision()} {hash(current.cameras.status(match_id))}",
    )


def _render(table: LoadedMatch, **values: object) -> str:
    """Renders the current phase, and computes nothing that only another phase shows."""
    match, place = table.match, table_place.locate(table)
    player_badges, camera = badges(match.players), household().cameras.status(table.id)
    state = table_view.script_state(table, player_badges)
    state |= offline_view.script_state(table) | place.script_state()
    if match.hand:
        template = "table/hand.html"
        values |= hand_view.template_values(table, camera.unknown_waits)
        state |= hand_view.script_state(table)
    elif match.over:
        template = "table/over.html"
        values |= score_view.game_over_values(table)
    else:
        template = "table/score.html"
        values |= score_view.score_values(table)
    return render_template(
        template,
        table=table,
        match=match,
        players=player_badges,
        state=state,
        camera=camera,
        secure_address=secure_origin(),
        leader=leader(match),
        place=place,
        **values,
    )
