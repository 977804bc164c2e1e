"""Creates a household. Registered only on a host."""

from typing import Any

from flask import Response, g

from referee.web.api import response_types
from referee.web.api.blueprint import ApiBlueprint
from referee.web.context import household
from referee.web.pages.households import require_host
from referee.web.pages.join import share_link
from referee.web.rate_limits import client_address
from referee.web.responses import as_json
from referee.web.schemas.requests import NewHouseholdSchema
from referee.web.schemas.responses import response_schema

routes = ApiBlueprint("api_households", __name__)


@routes.route("/households", methods=["POST"])
@routes.doc(security=[])
@routes.arguments(NewHouseholdSchema)
@routes.response(201, response_schema(response_types.NewHouseholdResponse))
def start(body: dict[str, Any]) -> Response:
    """Start a household"""
    g.household = require_host().start(body["name"], body["invite"], client_address())
    key = household().keys.household
    return as_json(response_types.NewHouseholdResponse(key, share_link(key)), 201)
