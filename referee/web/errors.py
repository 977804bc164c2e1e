"""The one place where an error becomes an answer: for a program, for a page's script, or as a page."""

from typing import cast

import msgspec
from flask import Flask, Response, current_app, make_response, render_template, request, url_for
from marshmallow import ValidationError
from msgspec import Struct
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from card_vision import PhotoError
from referee.assist.prompts import TapPrompt
from referee.errors import TooMany
from referee.matches.submit_tap import TapRejected
from referee.rules.refusals import CardElsewhere, Invalid, Refusal
from referee.rules.text_format import sentence
from referee.store.damaged_matches import DamagedMatchError
from referee.web.api import response_types
from referee.web.context import site
from referee.web.responses import as_json

STATUSES = {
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

_STATUS_OF = {code: status for status, codes in STATUSES.items() for code in codes}
_FROM_FLASK = {
    404: ("not_found", "There is nothing at this address."),
    405: ("method_not_allowed", "This address does not take that method."),
    413: ("too_large", "That request is over the limit of 1 MB."),
    500: ("internal", "The referee failed. Nothing already answered is lost. Its log has the details."),
}


class PageError(Struct):
    """What a page's script is told. It shows the objection beside `field`, if the page has one."""

    code: str
    objection: TapPrompt
    field: str | None = None
    version: int | None = None
    """Of the match for which the ways on hold."""
    moves_page: str | None = None


def register(app: Flask) -> None:
    app.register_error_handler(Refusal, _refusal)
    app.register_error_handler(TapRejected, _not_entered)
    app.register_error_handler(PhotoError, lambda error: _answer(error.code, str(error)))
    app.register_error_handler(ValidationError, _malformed)
    app.register_error_handler(HTTPException, _from_flask)


def _refusal(refusal: Refusal) -> Response:
    if refusal.code == "storage_failed":
        current_app.logger.error("%s", refusal)
        # The message names the server's folders, and what to do in them.
        if site().host and not isinstance(refusal, DamagedMatchError):
            message = (
                "The server could not read or save this household. Nothing changed. Tell whoever runs it."
            )
            return _answer(refusal.code, message)
    response = _worded(refusal)
    if isinstance(refusal, TooMany):
        response.headers["Retry-After"] = str(refusal.seconds)
    return response


def _worded(refusal: Refusal) -> Response:
    if _is_api():
        return _for_program(refusal.code, str(refusal), refusal.details)
    if isinstance(refusal, Invalid):
        return _for_person(PageError(refusal.code, TapPrompt(sentence(refusal.problem)), refusal.field))
    return _for_person(
        PageError(refusal.code, TapPrompt(str(refusal)), cast(str | None, refusal.details.get("field")))
    )


def _not_entered(tap: TapRejected) -> Response:
    code = tap.refusal.code if tap.refusal else "question"
    fault = PageError(code, tap.objection, version=tap.table.version)
    if isinstance(tap.refusal, CardElsewhere) and not tap.objection.ways and tap.table.match.hand:
        fault.moves_page = url_for("move_forms.moves", match_id=tap.table.id)
    return _for_person(fault)


def _malformed(error: ValidationError) -> Response:
    """A schema speaks to programmers. What a person can type is read before it gets that far."""
    if _is_api():
        return _refusal(first_fault(error.messages))
    return _answer(Invalid.code, "The referee did not understand that. Reload the page, and try again.")


def _from_flask(error: HTTPException) -> Response:
    status = error.code or 500
    code, message = _FROM_FLASK.get(status, ("bad_request", "The request could not be understood."))
    response = _answer(code, message, status)
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def first_fault(messages: object) -> Invalid:
    path: list[object] = []
    while isinstance(messages, dict):
        key, messages = next(iter(messages.items()))
        path += [] if key == "_schema" else [key]
    problem = str(messages[0] if isinstance(messages, list) else messages)
    fault = Invalid(".".join(str(key)[:40] for key in path) or "body", problem[:1].lower() + problem[1:])
    if len(path) > 1 and path[0] == "moves":
        fault.details["move"] = path[1]
    return fault


def _is_api() -> bool:
    return request.path.startswith("/api/")


def _answer(code: str, message: str, status: int | None = None) -> Response:
    if _is_api():
        return _for_program(code, message, {}, status)
    return _for_person(PageError(code, TapPrompt(message)), status)


def _for_program(code: str, message: str, details: dict[str, object], status: int | None = None) -> Response:
    return _with_status(
        as_json(response_types.ErrorResponse(response_types.ErrorDetail(code, message, details))),
        code,
        status,
    )


def _for_person(fault: PageError, status: int | None = None) -> Response:
    message = fault.objection.message
    if request.accept_mimetypes.best_match(["text/html", "application/json"]) == "application/json":
        # /join is public, so a program may be reading this too.
        error = {"message": message, "details": {}} | msgspec.structs.asdict(fault)
        return _with_status(as_json({"error": error}), fault.code, status)
    page = render_template("error.html", code=fault.code, message=message)
    return _with_status(make_response(page), fault.code, status)


def _with_status(response: Response, code: str, status: int | None) -> Response:
    response.status_code = status or _STATUS_OF.get(code, 422)
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
