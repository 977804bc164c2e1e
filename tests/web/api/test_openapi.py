"""Fuzzes every API route from the OpenAPI document."""

import jsonschema_rs
import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from support.samples import sample_size
from support.server import KEY

# Schemathesis accepts gzip by default, but its WSGI transport cannot decode it.
HEADERS = {"Authorization": f"Bearer {KEY}", "Accept-Encoding": "identity"}
CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]
POSITIONS = [
    ["Ana wins drop"],
    [{"type": "settle", "dropper": 0, "hands": ["AC", 5]}, "deal", "Ben spreads 4S 5S 6S"],
    ["deal", "Ana drops"],
]


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode), ids=lambda mode: mode.value)
def test_no_request_causes_a_server_error_and_every_response_fits_the_document(api, mode):
    document = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", api.app, headers=HEADERS)
    document.validate()
    matches = [api.new_match("Ana Ben", *moves, opening_wait=0, turn_seconds=15) for moves in POSITIONS]
    operations = [found.ok() for found in document.get_all_operations()]
    served = {rule.endpoint for rule in api.app.url_map.iter_rules() if rule.rule.startswith("/api/v1/")}
    assert len(operations) == len(served - {"openapi"})
    for operation in operations:
        fuzz(operation, mode, matches)


def fuzz(operation, mode, matches):
    @settings(
        max_examples=sample_size(60 if operation.path.endswith("moves") else 12), phases=[Phase.generate]
    )
    @given(operation.as_strategy(generation_mode=mode), st.sampled_from([*matches, None]))
    def check_response(case, match):
        if match and case.path_parameters:
            case.path_parameters["match_id"] = match
        case.call_and_validate(headers=HEADERS, checks=CHECKS)

    check_response()


def test_the_document_allows_fields_and_values_that_a_later_release_may_add(api):
    document = api.get("/openapi.json").json
    state = api.state(
        api.new_match("Ana Ben", "Ana wins drop", "deal", "Ben spreads 4S 5S 6S", turn_seconds=15)
    )
    later = {"added": True}
    for part in (
        state,
        state["rules"],
        state["timer"],
        *(state[key][0] for key in ("players", "spreads", "results", "moves")),
    ):
        part |= later
    state["moves"].append({"type": "a_later_move"})
    state["rules"]["preset"] = state["results"][0]["ending"] = "a_later_value"
    validator = jsonschema_rs.validator_for(
        {"$ref": "#/components/schemas/MatchState", "components": document["components"]}
    )
    assert (validator.is_valid(state), validator.is_valid(state | {"hand": "one"})) == (True, False)
