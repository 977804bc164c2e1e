"""Starting a household. Only a host offers it."""

from typing import Any

from flask import Response, g

from referee.web.api import response_types
from referee.web.api.blueprint import Blueprint
from referee.web.context import household
from referee.web.pages.households import host, own_link
from referee.web.rate_limits import address
from referee.web.responses import as_json
from referee.web.schemas.requests import NewHouseholdSchema
from referee.web.schemas.responses import describing

routes = Blueprint("new_households", __name__)


@routes.route("/households", methods=["POST"])
@routes.doc(security=[])
@routes.arguments(NewHouseholdSchema)
@routes.response(201, describing(response_types.NewHouseholdResponse))
def start(body: dict[str, Any]) -> Response:
    """Start a household"""
    g.household = host().start(body["name"], body["invite"], address())
    return as_json(response_types.NewHouseholdResponse(household().keys.household, own_link()), 201)
