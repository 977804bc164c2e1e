"""A flask-smorest blueprint that uses this app's JSON parsing and error format."""

from typing import Any, NoReturn

import flask_smorest
from marshmallow import ValidationError
from webargs.flaskparser import FlaskParser

from referee.web.request_body import json_body

PREFIX = "/api/v1"


class _Parser(FlaskParser):
    def load_json(self, req: Any, schema: Any) -> Any:
        return json_body()

    def handle_error(self, error: ValidationError, *_args: Any, **_options: Any) -> NoReturn:
        assert isinstance(error.messages, dict)
        (messages,) = error.messages.values()  # webargs nests them under the location, such as "json".
        raise ValidationError(messages)


class ApiBlueprint(flask_smorest.Blueprint):  # type: ignore[misc]
    ARGUMENTS_PARSER = _Parser()
