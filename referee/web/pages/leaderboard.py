"""The leaderboard."""

from flask import Blueprint, render_template, request

from referee.history.standings import PERIODS, compute_standings, period_start
from referee.web.context import household, local_now

pages = Blueprint("leaderboard", __name__)


@pages.get("/standings")
def page() -> str:
    span = request.args.get("span", "all")
    return render_template(
        "standings.html",
        standings=compute_standings(household(), period_start(span, local_now())),
        span=span,
        spans=PERIODS,
        left_out=household().matches.damaged_notice(),
    )
