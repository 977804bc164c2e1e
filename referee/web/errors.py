"""Turns errors into responses: JSON for the API, JSON for a page's script, or an HTML page."""

import msgspec
from flask import Flask, Response, current_app, make_response, render_template, request, url_for
from marshmallow import ValidationError
from msgspec import Struct
from werkzeug.exceptions import HTTPException, MethodNotAllowed, ServiceUnavailable

from card_vision import PhotoError
from referee.assist.prompts import TapPrompt, refusal_prompt
from referee.errors import Busy, DamagedMatchError, RateLimited
from referee.matches.submit_tap import TapRejected
from referee.rules.refusals import CannotHit, CardElsewhere, Invalid, Refusal
from referee.web.access import requested_match_id
from referee.web.api.response_types import ErrorDetail, ErrorResponse
from referee.web.context import is_visitor, site
from referee.web.responses import as_json

_CODES_BY_STATUS = {
    400: ("bad_json",),
    401: ("no_key",),
    403: ("forbidden",),
    404: ("not_found",),
    409: ("stale", "request_reused", "nothing_to_undo", "nothing_to_redo", "question", "cannot_do"),
    413: ("too_large",),
    415: ("bad_media_type",),
    429: ("too_many",),
    503: ("busy", "vision_unavailable", "storage_failed"),
}
"""Any other refusal is a 422."""

_STATUS_BY_CODE = {code: status for status, codes in _CODES_BY_STATUS.items() for code in codes}
_HTTP_ERRORS = {
    404: ("not_found", "There's nothing at this address."),
    405: ("method_not_allowed", "This address doesn't take that method."),
    413: ("too_large", "That request is over the limit of 1 MB."),
    500: ("internal", "Something went wrong in the app. Your scores are safe, and its log has the details."),
}
_TOO_MANY_UPLOADS = "The app is busy with other uploads. Try again in a moment."


class PageError(Struct):
    """The error body for a page's script, which shows the prompt beside `field` if the page has it."""

    code: str
    prompt: TapPrompt
    field: str | None = None
    version: int | None = None
    """The match version that the prompt's options apply to."""
    moves_page: str | None = None
    misfit_card: str | None = None
    """The card that could not hit, which the card pad then drops."""


def register(app: Flask) -> None:
    app.register_error_handler(Refusal, _handle_refusal)
    app.register_error_handler(TapRejected, _handle_rejected_tap)
    app.register_error_handler(PhotoError, lambda error: _error_response(error.code, str(error)))
    app.register_error_handler(ValidationError, _handle_validation_error)
    # The server raises this while a body is being read, where Werkzeug would swallow a `Refusal`.
    app.register_error_handler(ServiceUnavailable, lambda _: _handle_refusal(Busy(_TOO_MANY_UPLOADS)))
    app.register_error_handler(HTTPException, _handle_http_error)


def _handle_refusal(refusal: Refusal) -> Response:
    if refusal.code == "storage_failed":
        current_app.logger.error("%s", refusal)
        # The original message contains server paths, which a host must not reveal.
        if site().host and not isinstance(refusal, DamagedMatchError):
            message = (
                "The server couldn't read or save your family's games. Nothing changed. Tell whoever runs it."
            )
            return _error_response(refusal.code, message)
    if _is_api():
        response = _error_response(refusal.code, str(refusal), **refusal.details)
    else:
        response = _page_response(
            PageError(refusal.code, refusal_prompt(refusal), refusal.details.get("field"))
        )
    if isinstance(refusal, RateLimited):
        response.headers["Retry-After"] = str(refusal.details["retry_after"])
    return response


def _handle_rejected_tap(rejection: TapRejected) -> Response:
    refusal, prompt, table = rejection.refusal, rejection.prompt, rejection.table
    page_error = PageError(refusal.code if refusal else "question", prompt, version=table.version)
    if isinstance(refusal, CardElsewhere) and not prompt.options and table.match.hand:
        page_error.moves_page = url_for("move_forms.moves", match_id=table.id)
    if isinstance(refusal, CannotHit):
        page_error.misfit_card = refusal.details.get("card")
    return _page_response(page_error)


def _handle_validation_error(error: ValidationError) -> Response:
    """Hides schema messages on pages, where routes validate typed input before any schema sees it."""
    if _is_api():
        return _handle_refusal(first_validation_error(error.messages))
    return _error_response(Invalid.code, "The app didn't understand that. Reload the page and try again.")


def _handle_http_error(error: HTTPException) -> Response:
    status = error.code or 500
    code, message = _HTTP_ERRORS.get(status, ("bad_request", "The request could not be understood."))
    response = _error_response(code, message, status)
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def first_validation_error(messages: object) -> Invalid:
    """Converts the first of marshmallow's nested messages to an `Invalid` with a dotted field path."""
    path: list[str | int] = []
    while isinstance(messages, dict):
        key, messages = next(iter(messages.items()))
        if key != "_schema":
            path.append(key)
    problem = str(messages[0] if isinstance(messages, list) else messages)
    invalid = Invalid(".".join(str(key)[:40] for key in path) or "body", problem[:1].lower() + problem[1:])
    if len(path) > 1 and path[0] == "moves":
        invalid.details["move"] = int(path[1])
    return invalid


def _is_api() -> bool:
    return request.path.startswith("/api/")


def _error_response(code: str, message: str, status: int | None = None, **details: object) -> Response:
    if _is_api():
        return _with_status(as_json(ErrorResponse(ErrorDetail(code, message, details))), code, status)
    return _page_response(PageError(code, TapPrompt(message)), status)


def _page_response(page_error: PageError, status: int | None = None) -> Response:
    message = page_error.prompt.message
    if request.accept_mimetypes.best_match(["text/html", "application/json"]) == "application/json":
        # /join is a public route, so this body must also fit the API's error format.
        error = {"message": message, "details": {}} | msgspec.structs.asdict(page_error)
        return _with_status(as_json({"error": error}), page_error.code, status)
    may_come_back = page_error.code == "not_found" and not is_visitor() and bool(requested_match_id())
    page = render_template("error.html", code=page_error.code, message=message, may_come_back=may_come_back)
    return _with_status(make_response(page), page_error.code, status)


def _with_status(response: Response, code: str, status: int | None) -> Response:
    response.status_code = status or _STATUS_BY_CODE.get(code, 422)
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
