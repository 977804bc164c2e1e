"""The leaderboard."""

from flask import Blueprint, render_template, request

from referee.history.leaderboard import UNIT_LABELS, build_leaderboard, summarize_leaderboard
from referee.history.standings import PERIODS, compute_standings, period_start
from referee.web.context import badges, household, local_now

pages = Blueprint("leaderboard", __name__)


@pages.get("/standings")
def page() -> str:
    period = span if (span := request.args.get("span", "")) in PERIODS else "all"
    board = build_leaderboard(compute_standings(household(), period_start(period, local_now())))
    return render_template(
        "history/leaderboard.html",
        board=board,
        player_badges=badges([row.player for row in board.rows]),
        shared=summarize_leaderboard(board, PERIODS[period]),
        period=period,
        periods=PERIODS,
        unit_labels=UNIT_LABELS,
        damaged_notice=household().matches.damaged_notice(),
    )
