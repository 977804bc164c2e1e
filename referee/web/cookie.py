"""A phone's cookie: its token for each household that it has joined, the one that it is using first."""

from collections.abc import Sequence
from datetime import timedelta

from flask import request
from werkzeug import Response

from referee.matches.household import id_in
from referee.web.context import site

NAME = "tonk_referee"
LIFE = timedelta(days=400)  # The longest that browsers allow; opening the home page renews it.
MAX_HOUSEHOLDS = 20


def tokens() -> list[str]:
    return [token for token in request.cookies.get(NAME, "").split("~") if token][:MAX_HOUSEHOLDS]


def has_several() -> bool:
    return len(tokens()) > 1


def token_for(household_id: str) -> str:
    return next((token for token in tokens() if id_in(token) == household_id), "")


def with_first(response: Response, token: str) -> Response:
    return with_tokens(response, [token, *(other for other in tokens() if id_in(other) != id_in(token))])


def with_tokens(response: Response, held: Sequence[str]) -> Response:
    is_https = (site().public_url or "").startswith("https:")
    if held or NAME in request.cookies:
        value = "~".join(held[:MAX_HOUSEHOLDS])
        response.set_cookie(
            NAME, value, max_age=LIFE if held else 0, secure=is_https, httponly=True, samesite="Lax"
        )
    return response
