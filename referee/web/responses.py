"""The few kinds of answer that routes give."""

from flask import Response, request

from referee.store import codec


def as_json(value: object, status: int = 200) -> Response:
    return Response(codec.encode(value), status, mimetype="application/json")


def tagged(response: Response) -> Response:
    """The ETag is a hash of the body, so whatever changes what a phone sees changes it too."""
    response.add_etag()
    if "If-None-Match" in request.headers:
        response.make_conditional(request)
    return response


def done(next_url: str, notice: str = "") -> Response:
    """Ends a form: the page's script goes on to `next_url`, and shows the notice there."""
    return as_json({"next": next_url, "notice": notice})


def download(content: bytes, name: str, mimetype: str) -> Response:
    return Response(
        content, mimetype=mimetype, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )
