import pytest

from referee.errors import StorageFailed
from referee.history.importer import import_json
from referee.history.json_export import export_json
from referee.matches.steps import RequestedStep, Submission
from referee.matches.timeline import MAX_CACHED_STATES
from referee.rules import HouseRules
from referee.rules.model.house_rules import Setting
from referee.rules.model.moves import CancelMatch, Deal
from support.client import status_and_code

PHONE = Submission("phone")


def start(match_service):
    return match_service.start(["Ana", "Ben"], HouseRules.of(), None, PHONE)[0]


def test_only_the_most_recently_used_matches_stay_cached(new_household, monkeypatch):
    monkeypatch.setattr("referee.matches.match_service.MAX_CACHED_MATCHES", 2)
    match_service = new_household().match_service
    first, second = start(match_service), start(match_service)
    match_service.table(first.id)
    start(match_service)
    assert match_service.table(first.id).timeline is first.timeline
    assert match_service.table(second.id).timeline is not second.timeline


def test_a_step_stored_by_another_process_is_seen_despite_the_cache(household, new_household):
    table = start(household.match_service)
    new_household().match_service.step(table.id, RequestedStep([Deal()]), PHONE)
    assert household.match_service.table(table.id).version == 1


def test_a_rolled_back_step_is_not_served_from_the_cache(household, new_household):
    match_service, table = household.match_service, start(household.match_service)
    with pytest.raises(RuntimeError), household.database.transaction():
        match_service.step(table.id, RequestedStep([Deal()]), PHONE)
        raise RuntimeError
    new_household().match_service.step(table.id, RequestedStep([CancelMatch()]), PHONE)
    assert match_service.table(table.id).match.over


def test_the_state_before_the_last_step_is_known_after_any_number_of_undos(api, household):
    hands = MAX_CACHED_STATES + 2
    match = api.new_match("Ana Ben", *["Ana wins drop"] * hands, target=None)
    for points in reversed(range(hands - 1)):
        assert household.match_service.undo(match, PHONE).timeline.previous.points == (points, 0)


def test_new_rules_are_not_entered_if_they_cannot_be_saved_under_their_name(api):
    match = api.new_match()
    refused = api.tap(match, {"type": "set_rules", "rules": {"ace_high": True}}, save_as="Playmore")
    assert (status_and_code(refused), api.state(match)["version"]) == ((422, "invalid"), 0)


def test_a_full_match_can_always_be_ended_and_then_exported(api, household, new_household, monkeypatch):
    monkeypatch.setattr("referee.matches.match_service.MAX_STEPS", 2)
    match = api.new_match("Ana Ben", "deal", "Ana discards")
    assert status_and_code(api.send(match, "Ben discards")) == (413, "too_large")
    assert status_and_code(api.send(match, "Ben discards", {"type": "end"})) == (413, "too_large")
    assert api.step(match, {"type": "end"})["phase"] == "over"
    api.post(f"/matches/{match}/undo")
    assert api.step(match, {"type": "end"})["phase"] == "over"
    assert import_json(new_household("copy"), export_json(household)).added == 1


def test_a_step_that_could_not_be_read_back_is_never_committed(household, new_household, monkeypatch):
    monkeypatch.setattr(Setting, "allows", lambda *_: True)
    table, _ = household.match_service.start(["Ana", "Ben"], HouseRules.of(opening_wait=1000), None, PHONE)
    with pytest.raises(StorageFailed, match="That wasn't saved"):
        household.match_service.step(table.id, RequestedStep([Deal()]), PHONE)
    assert new_household().match_service.table(table.id).version == 0
    assert import_json(new_household("copy"), export_json(household)).added == 1


def test_a_start_that_could_not_be_read_back_is_never_committed(household):
    with pytest.raises(StorageFailed, match="That wasn't saved"):
        household.match_service.start(
            ["Ana", "Ben"], HouseRules.of(), None, Submission("phone", request_id="x" * 999)
        )
    assert (household.matches.page()[0], household.players.all()) == ([], [])


def test_a_match_that_was_read_inside_a_failed_transaction_is_read_again(api, household):
    match, service = api.new_match("Ana Ben"), household.match_service
    with pytest.raises(ZeroDivisionError), household.database.transaction():
        household.players.rename(service.table(match).match.players[0].id, "Zed")
        assert service.table(match).match.name(0) == "Zed"
        raise ZeroDivisionError
    assert service.table(match).match.name(0) == "Ana"
