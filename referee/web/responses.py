"""Helpers that build responses."""

from flask import Response, request

from referee.store import codec


def as_json(value: object, status: int = 200) -> Response:
    return Response(codec.encode(value), status, mimetype="application/json")


def with_etag(response: Response) -> Response:
    """Adds an ETag that hashes the body, and turns the response into a 304 if the client has it."""
    response.add_etag()
    if "If-None-Match" in request.headers:
        response.make_conditional(request)
    return response


def form_success(next_url: str, notice: str = "") -> Response:
    """Answers a successful form: the page's script goes to `next_url` and shows the notice there."""
    return as_json({"next": next_url, "notice": notice})
