"""Starting, following and playing a match."""

from typing import Any

from flask import Response

from referee.service import Step, Table
from referee.web.answers import as_json, tagged
from referee.web.api import views
from referee.web.api.blueprint import Blueprint
from referee.web.bodies import step_request
from referee.web.schemas.answers import LogSchema, MatchListSchema, StateSchema
from referee.web.schemas.requests import NewMatchSchema, PageSchema, StepSchema, VersionedSchema
from referee.web.services import household, referee

routes = Blueprint("matches", __name__)
Body = dict[str, Any]


@routes.route("/matches", methods=["POST"])
@routes.arguments(NewMatchSchema)
@routes.response(201, StateSchema)
@routes.alt_response(200, schema=StateSchema, description="A repeat: the match that it made", success=True)
def start(body: Body) -> Response:
    """Start a match"""
    table, is_new = referee().start(body["players"], body["rules"], body.get("dealer"), step_request(body))
    return _state(table, 201 if is_new else 200)


@routes.route("/matches")
@routes.arguments(PageSchema, location="query")
@routes.response(200, MatchListSchema)
def newest(query: Body) -> Response:
    """List the household's matches, newest first"""
    found, cursor = household().matches(query.get("after"))
    return as_json({"matches": [views.listed(match) for match in found], "next": cursor})


@routes.route("/matches/<match_id>")
@routes.response(200, StateSchema)
@routes.alt_response(304, description="The ETag in If-None-Match is still current", success=True)
def state(match_id: str) -> Response:
    """Get a match as it stands"""
    return _state(referee().table(match_id))


@routes.route("/matches/<match_id>/moves", methods=["POST"])
@routes.arguments(StepSchema)
@routes.response(200, StateSchema)
def step(body: Body, match_id: str) -> Response:
    """Make moves, as one step"""
    return _state(referee().step(match_id, Step(body["moves"]), step_request(body)))


@routes.route("/matches/<match_id>/undo", methods=["POST"])
@routes.arguments(VersionedSchema, required=False)
@routes.response(200, StateSchema)
def undo(body: Body, match_id: str) -> Response:
    """Undo the last step"""
    return _state(referee().undo(match_id, step_request(body)))


@routes.route("/matches/<match_id>/redo", methods=["POST"])
@routes.arguments(VersionedSchema, required=False)
@routes.response(200, StateSchema)
def redo(body: Body, match_id: str) -> Response:
    """Redo the last step undone"""
    return _state(referee().redo(match_id, step_request(body)))


@routes.route("/matches/<match_id>/log")
@routes.response(200, LogSchema)
def log(match_id: str) -> Response:
    """List every step, undo and redo"""
    return as_json({"entries": [views.logged(entry) for entry in referee().entries(match_id)]})


def _state(table: Table, status: int = 200) -> Response:
    return tagged(as_json(views.state(table), status))
