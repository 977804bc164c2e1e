"""The one place where an error becomes an answer: JSON for programs, a page for people."""

from flask import Flask, Response, current_app, make_response, render_template, request, url_for
from marshmallow import ValidationError
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from card_vision import PhotoError
from referee.matches.entering import NotEntered
from referee.rules.refusals import Invalid, Refusal
from referee.web.api import answers
from referee.web.responses import as_json

STATUSES = {
    400: ("bad_json",),
    401: ("no_key",),
    403: ("forbidden",),
    404: ("not_found",),
    409: ("stale", "request_reused", "nothing_to_undo", "nothing_to_redo", "just_scored", "cannot_do"),
    413: ("too_large",),
    415: ("bad_media_type",),
    503: ("busy", "vision_unavailable", "storage_failed"),
}
"""Any other refusal is a 422."""

_STATUS_OF = {code: status for status, codes in STATUSES.items() for code in codes}
_FROM_FLASK = {
    404: ("not_found", "There is nothing at this address."),
    405: ("method_not_allowed", "This address does not take that method."),
    413: ("too_large", "That request is over the limit of 1 MB."),
    500: ("internal", "The referee failed. Nothing already answered is lost. The laptop shows the details."),
}


def register(app: Flask) -> None:
    app.register_error_handler(Refusal, _refusal)
    app.register_error_handler(NotEntered, _not_entered)
    app.register_error_handler(PhotoError, lambda error: _answer(error.code, str(error), {}))
    app.register_error_handler(ValidationError, lambda error: _refusal(_first_fault(error.messages)))
    app.register_error_handler(HTTPException, _from_flask)


def _refusal(refusal: Refusal) -> Response:
    if refusal.code == "storage_failed":
        current_app.logger.error("%s", refusal)
    return _answer(refusal.code, str(refusal), refusal.details)


def _not_entered(tap: NotEntered) -> Response:
    details = tap.refusal.details | {"ways": tap.ways, "version": tap.table.version}
    if "move" in details and tap.table.match.hand:
        details["mend"] = url_for("move_forms.moves", match_id=tap.table.id)
    return _answer(tap.refusal.code, str(tap.refusal), details)


def _from_flask(error: HTTPException) -> Response:
    status = error.code or 500
    code, message = _FROM_FLASK.get(status, ("bad_request", "The request could not be understood."))
    response = _answer(code, message, {}, status)
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def _first_fault(messages: object) -> Invalid:
    path: list[object] = []
    while isinstance(messages, dict):
        key, messages = next(iter(messages.items()))
        path += [] if key == "_schema" else [key]
    problem = str(messages[0] if isinstance(messages, list) else messages)
    fault = Invalid(".".join(str(key)[:40] for key in path) or "body", problem[:1].lower() + problem[1:])
    if len(path) > 1 and path[0] == "moves":
        fault.details["move"] = path[1]
    return fault


def _answer(code: str, message: str, details: dict[str, object], status: int | None = None) -> Response:
    status = status or _STATUS_OF.get(code, 422)
    wanted = request.accept_mimetypes.best_match(["text/html", "application/json"])
    if request.path.startswith("/api/") or wanted == "application/json":
        response = as_json(answers.Refusal(answers.Fault(code, message, details)), status)
    else:
        response = make_response(render_template("error.html", code=code, message=message), status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
