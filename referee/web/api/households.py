"""Starting a household. Only a host offers it."""

from typing import Any

from flask import Response, g

from referee.web.api import answers
from referee.web.api.blueprint import Blueprint
from referee.web.context import household
from referee.web.limiting import address
from referee.web.pages.households import host, own_link
from referee.web.responses import as_json
from referee.web.schemas.answers import describing
from referee.web.schemas.requests import NewHouseholdSchema

routes = Blueprint("new_households", __name__)


@routes.route("/households", methods=["POST"])
@routes.doc(security=[])
@routes.arguments(NewHouseholdSchema)
@routes.response(201, describing(answers.StartedHousehold))
def start(body: dict[str, Any]) -> Response:
    """Start a household"""
    g.household = host().start(body["name"], body["invite"], address())
    return as_json(answers.StartedHousehold(household().keys.household, own_link()), 201)
