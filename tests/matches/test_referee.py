import pytest

from referee.errors import StorageFailed
from referee.history.importer import import_archive
from referee.history.json_export import export
from referee.matches.steps import Step, Submission
from referee.rules import HouseRules
from referee.rules.model.house_rules import Setting
from referee.rules.model.moves import Deal
from support.client import fault


def test_a_full_match_can_always_be_ended_and_then_exported(api, household, new_household, monkeypatch):
    monkeypatch.setattr("referee.matches.referee.MAX_STEPS", 2)
    match = api.new_match("Ana Ben", "deal", "Ana discards")
    assert fault(api.send(match, "Ben discards")) == (413, "too_large")
    assert fault(api.send(match, "Ben discards", {"type": "end"})) == (413, "too_large")
    assert api.step(match, {"type": "end"})["phase"] == "over"
    api.post(f"/matches/{match}/undo")
    assert api.step(match, {"type": "end"})["phase"] == "over"
    assert import_archive(new_household("copy"), export(household)).added == 1


def test_a_step_that_could_not_be_read_back_is_never_committed(household, new_household, monkeypatch):
    monkeypatch.setattr(Setting, "allows", lambda *_: True)
    table, _ = household.referee.start(
        ["Ana", "Ben"], HouseRules.of(opening_wait=1000), None, Submission("phone")
    )
    with pytest.raises(StorageFailed, match="That was not saved"):
        household.referee.step(table.id, Step([Deal()]), Submission("phone"))
    assert new_household().referee.table(table.id).version == 0
    assert import_archive(new_household("copy"), export(household)).added == 1


def test_a_start_that_could_not_be_read_back_is_never_committed(household):
    with pytest.raises(StorageFailed, match="That was not saved"):
        household.referee.start(
            ["Ana", "Ben"], HouseRules.of(), None, Submission("phone", request_id="x" * 999)
        )
    assert (household.matches.page()[0], household.players.everyone()) == ([], [])
