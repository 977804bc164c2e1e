"""The leaderboard, and each player's page."""

from functools import partial
from typing import Any

from flask import Blueprint, render_template, request, url_for

from referee.history.leaderboard import Leaderboard, build_leaderboard, find_records, summarize_leaderboard
from referee.history.periods import ALL_TIME, Period, find_period, years_with_matches
from referee.history.standings import compute_standings
from referee.web.context import badges, client_time_zone, currency, household

MIN_COLUMN_CHARACTERS = 5
PHONE_FIGURE_CHARACTERS = 19
"""How much of a row's figures fits beside a name on a phone."""

pages = Blueprint("leaderboard", __name__)


@pages.get("/standings")
def page() -> str:
    period, board = _load()
    return render_template(
        "leaderboard/board.html",
        records=find_records(board.rows, board.columns, with_nights=period.key != "tonight"),
        shared=summarize_leaderboard(board, period.label),
        is_crowded=_figure_characters(board) > PHONE_FIGURE_CHARACTERS,
        **_shared_values(period, board),
    )


@pages.get("/standings/<player_id>")
def player(player_id: str) -> str:
    found = household().players.require(player_id)
    period, board = _load()
    row = next((row for row in board.rows if row.player.id == found.id), None)
    return render_template(
        "leaderboard/player.html",
        player=found,
        row=row,
        records=find_records([row], board.columns, with_nights=period.key != "tonight") if row else [],
        **_shared_values(period, board),
    )


def _period(key: str) -> Period:
    return find_period(key, household().clock(), client_time_zone())


def _load() -> tuple[Period, Leaderboard]:
    period = _period(request.args.get("span", ""))
    return period, build_leaderboard(
        compute_standings(household(), period), request.args.get("by"), currency()
    )


def _shared_values(period: Period, board: Leaderboard) -> dict[str, Any]:
    tonight, years = _period("tonight"), years_with_matches(household(), client_time_zone())
    shown = years[:2]
    if period.key not in (each.key for each in (tonight, *shown, ALL_TIME)):
        shown = sorted([*years[:1], period], key=lambda each: each.first_night, reverse=True)
    players = [row.player for row in board.rows]
    return {
        "board": board,
        "period": period,
        "main_periods": [tonight, *shown, ALL_TIME],
        "all_periods": [tonight, _period("month"), *years, ALL_TIME],
        "link": partial(url_for, span=period.key, by=request.args.get("by")),
        "badge_of": dict(zip(players, badges(players), strict=True)),
        "damaged_notice": household().matches.damaged_notice(),
    }


def _figure_characters(board: Leaderboard) -> int:
    return sum(
        max([MIN_COLUMN_CHARACTERS, *(len(column.format(column.value(row))) for row in board.rows)])
        for column in board.columns
    )
