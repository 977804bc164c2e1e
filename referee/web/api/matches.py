"""Starting, following and playing a match."""

from typing import Any

from flask import Response

from referee.matches.steps import Step
from referee.matches.table import Table
from referee.web.api import response_types
from referee.web.api.blueprint import Blueprint
from referee.web.context import household, referee
from referee.web.request_body import submission_of
from referee.web.responses import as_json, tagged
from referee.web.schemas.requests import NewMatchSchema, PageSchema, StepSchema, VersionedSchema
from referee.web.schemas.responses import describing

routes = Blueprint("matches", __name__)
Body = dict[str, Any]
_STATE = describing(response_types.MatchState)


@routes.route("/matches", methods=["POST"])
@routes.arguments(NewMatchSchema)
@routes.response(201, _STATE)
@routes.alt_response(200, schema=_STATE, description="A repeat: the match that it made", success=True)
def start(body: Body) -> Response:
    """Start a match"""
    table, is_new = referee().start(body["players"], body["rules"], body.get("dealer"), submission_of(body))
    return _state(table, 201 if is_new else 200)


@routes.route("/matches")
@routes.arguments(PageSchema, location="query")
@routes.response(200, describing(response_types.MatchListPage))
def newest(query: Body) -> Response:
    """List the household's matches, newest first"""
    found, cursor = household().matches.page(query.get("after"))
    return as_json(response_types.MatchListPage([response_types.listed(match) for match in found], cursor))


@routes.route("/matches/<match_id>")
@routes.response(200, _STATE)
@routes.alt_response(304, description="The ETag in If-None-Match is still current", success=True)
def state(match_id: str) -> Response:
    """Get a match as it stands"""
    return _state(referee().table(match_id))


@routes.route("/matches/<match_id>/moves", methods=["POST"])
@routes.arguments(StepSchema)
@routes.response(200, _STATE)
def step(body: Body, match_id: str) -> Response:
    """Make moves, as one step"""
    return _state(referee().step(match_id, Step(body["moves"]), submission_of(body)))


@routes.route("/matches/<match_id>/undo", methods=["POST"])
@routes.arguments(VersionedSchema, required=False)
@routes.response(200, _STATE)
def undo(body: Body, match_id: str) -> Response:
    """Undo the last step"""
    return _state(referee().undo(match_id, submission_of(body)))


@routes.route("/matches/<match_id>/redo", methods=["POST"])
@routes.arguments(VersionedSchema, required=False)
@routes.response(200, _STATE)
def redo(body: Body, match_id: str) -> Response:
    """Redo the last step undone"""
    return _state(referee().redo(match_id, submission_of(body)))


@routes.route("/matches/<match_id>/log")
@routes.response(200, describing(response_types.MatchLog))
def log(match_id: str) -> Response:
    """List every step, undo and redo"""
    return as_json(response_types.log(referee().entries(match_id)))


def _state(table: Table, status: int = 200) -> Response:
    return tagged(as_json(response_types.state(table), status))
