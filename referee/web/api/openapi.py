"""Registers the API's routes and serves their OpenAPI document."""

from functools import cache

from flask import Flask, Response
from flask_smorest import Api

from referee.store import codec
from referee.web.api import checks, households, matches, response_types
from referee.web.api.blueprint import PREFIX
from referee.web.schemas.moves import API_MOVES, schema_for, schema_name
from referee.web.schemas.responses import response_schema


class _Api(Api):  # type: ignore[misc]
    ERROR_SCHEMA = response_schema(response_types.ErrorResponse)


def register(app: Flask, *, is_host: bool) -> None:
    app.config.update(API_TITLE="Tonk Referee", API_VERSION="1", OPENAPI_VERSION="3.1.0")
    api = _Api(app, spec_kwargs={"security": [{"key": []}]})
    api.spec.components.security_scheme("key", {"type": "http", "scheme": "bearer"})
    for move in API_MOVES:
        api.spec.components.schema(schema_name(move), schema=schema_for(move))
    for module in (matches, checks, households) if is_host else (matches, checks):
        api.register_blueprint(module.routes, url_prefix=PREFIX)
    document = cache(lambda: codec.encode(api.spec.to_dict()))
    app.add_url_rule(
        f"{PREFIX}/openapi.json", "openapi", lambda: Response(document(), mimetype="application/json")
    )
