"""Routes that start, read and play a match. Their docstrings are the OpenAPI summaries."""

from typing import Any

from flask import Response

from referee.matches.loaded_match import LoadedMatch
from referee.matches.steps import RequestedStep
from referee.web.api.blueprint import ApiBlueprint
from referee.web.api.response_types import (
    LogItem,
    MatchListPage,
    MatchLog,
    MatchState,
    match_list_item,
    match_state,
)
from referee.web.context import household, match_service
from referee.web.request_body import json_submission
from referee.web.responses import as_json, with_etag
from referee.web.schemas.requests import MatchListQuerySchema, NewMatchSchema, StepSchema, VersionedSchema
from referee.web.schemas.responses import response_schema

routes = ApiBlueprint("matches", __name__)
Body = dict[str, Any]
_STATE_SCHEMA = response_schema(MatchState)


@routes.route("/matches", methods=["POST"])
@routes.arguments(NewMatchSchema)
@routes.response(201, _STATE_SCHEMA)
@routes.alt_response(200, schema=_STATE_SCHEMA, description="A repeat: the match that it made", success=True)
def start(body: Body) -> Response:
    """Start a match"""
    table, is_new = match_service().start(
        body["players"], body["rules"], body.get("dealer"), json_submission(body)
    )
    return _state_response(table, 201 if is_new else 200)


@routes.route("/matches")
@routes.arguments(MatchListQuerySchema, location="query")
@routes.response(200, response_schema(MatchListPage))
def newest(query: Body) -> Response:
    """List the household's matches, newest first"""
    matches, cursor = household().matches.page(query.get("after"))
    return as_json(MatchListPage([match_list_item(match) for match in matches], cursor))


@routes.route("/matches/<match_id>")
@routes.response(200, _STATE_SCHEMA)
@routes.alt_response(304, description="The ETag in If-None-Match is still current", success=True)
def state(match_id: str) -> Response:
    """Get a match as it stands"""
    return _state_response(match_service().table(match_id))


@routes.route("/matches/<match_id>/moves", methods=["POST"])
@routes.arguments(StepSchema)
@routes.response(200, _STATE_SCHEMA)
def step(body: Body, match_id: str) -> Response:
    """Make moves, as one step"""
    return _state_response(
        match_service().step(match_id, RequestedStep(body["moves"]), json_submission(body))
    )


@routes.route("/matches/<match_id>/undo", methods=["POST"])
@routes.arguments(VersionedSchema, required=False)
@routes.response(200, _STATE_SCHEMA)
def undo(body: Body, match_id: str) -> Response:
    """Undo the last step"""
    return _state_response(match_service().undo(match_id, json_submission(body)))


@routes.route("/matches/<match_id>/redo", methods=["POST"])
@routes.arguments(VersionedSchema, required=False)
@routes.response(200, _STATE_SCHEMA)
def redo(body: Body, match_id: str) -> Response:
    """Redo the last step undone"""
    return _state_response(match_service().redo(match_id, json_submission(body)))


@routes.route("/matches/<match_id>/log")
@routes.response(200, response_schema(MatchLog))
def log(match_id: str) -> Response:
    """List every step, undo and redo"""
    items = [
        LogItem(each.version, each.kind, each.at, each.moves) for each in match_service().entries(match_id)
    ]
    return as_json(MatchLog(items))


def _state_response(table: LoadedMatch, status: int = 200) -> Response:
    return with_etag(as_json(match_state(table), status))
