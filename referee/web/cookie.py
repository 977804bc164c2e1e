"""The login cookie. It holds one token per household that the phone has joined, the current one first."""

from collections.abc import Sequence
from datetime import timedelta

from flask import request
from werkzeug import Response

from referee.matches.household import household_id_of
from referee.web.context import site

NAME = "tonk_referee"
MAX_AGE = timedelta(days=400)
"""The longest that browsers allow. Opening the home page renews it."""
MAX_HOUSEHOLDS = 20


def tokens() -> list[str]:
    return [token for token in request.cookies.get(NAME, "").split("~") if token][:MAX_HOUSEHOLDS]


def has_several_households() -> bool:
    return len(tokens()) > 1


def token_for(household_id: str) -> str:
    return next((token for token in tokens() if household_id_of(token) == household_id), "")


def set_current(response: Response, token: str) -> Response:
    others = [other for other in tokens() if household_id_of(other) != household_id_of(token)]
    return set_tokens(response, [token, *others])


def set_tokens(response: Response, new_tokens: Sequence[str]) -> Response:
    if new_tokens or NAME in request.cookies:
        value = "~".join(new_tokens[:MAX_HOUSEHOLDS])
        response.set_cookie(
            NAME,
            value,
            max_age=MAX_AGE if new_tokens else 0,
            secure=site().is_https,
            httponly=True,
            samesite="Lax",
        )
    return response
