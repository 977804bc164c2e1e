"""Remembers which table a phone is at. A cookie for each household names one of that table's matches."""

from datetime import timedelta

from flask import request
from werkzeug import Response

from referee.matches.card_tables import Overview
from referee.web.context import household, site

MAX_AGE = timedelta(days=7)


def match_id() -> str | None:
    return request.cookies.get(_cookie_name())


def overview() -> Overview:
    return household().matches.tables.overview(match_id())


def remember(response: Response, new_match_id: str) -> Response:
    """Moves the phone to this match's table, unless the match is only being looked back at."""
    if new_match_id != match_id() and household().matches.tables.overview().is_current(new_match_id):
        response.set_cookie(
            _cookie_name(), new_match_id, MAX_AGE, secure=site().is_https, httponly=True, samesite="Lax"
        )
    return response


def _cookie_name() -> str:
    return f"tonk_table{household().id}"
