"""Data stored by any release opens intact in every later one.

Each `format-N` folder was written by the release of that format, contains every move and fact that it had,
and never changes once released. `make_format.py` generates the current one.
"""

import json
import shutil
from pathlib import Path

import pytest

from promises.make_format import missing_tags
from promises.stored_schema import stored_schema
from referee.history.importer import import_json
from referee.store import migrations
from support.client import Client

FORMATS = sorted(Path(__file__).parent.glob("format-*"))
CURRENT = Path(__file__).with_name(f"format-{migrations.FORMAT_VERSION}")
each_format = pytest.mark.parametrize("fixtures", FORMATS, ids=lambda folder: folder.name)


def trim_to(value, shape):
    """Returns `value` without the fields that later releases have added."""
    if isinstance(shape, dict):
        return {key: trim_to(value[key], shape[key]) for key in shape}
    return [trim_to(*pair) for pair in zip(value, shape, strict=True)] if isinstance(shape, list) else value


def without_wording(value):
    """Reduces each `reason` to whether there is one. Its code is stored, and its sentence may be reworded."""
    if isinstance(value, dict):
        return {key: bool(each) if key == "reason" else without_wording(each) for key, each in value.items()}
    return [without_wording(each) for each in value] if isinstance(value, list) else value


def assert_intact(api, household, expected):
    assert [match.id for match in household.matches.deleted()] == [expected["deleted"]]
    assert [record.name for record in household.players.all() if record.merged_into] == ["Anna"]
    household.matches.set_deleted(expected["deleted"], False)
    for match, before in expected["matches"].items():
        now = {"state": api.state(match), "log": api.get(f"/matches/{match}/log").json}
        assert without_wording(trim_to(now, before)) == without_wording(before)
        assert api.page(f"/matches/{match}")
        assert api.page(f"/matches/{match}/record")
    for match in [each for each in expected["matches"] if each != expected["practice"]]:
        version = api.state(match)["version"]  # Undoing a carry also adds a step to the other match.
        assert api.post(f"/matches/{match}/undo").json["version"] == version + 1


def test_every_format_has_a_fixture_folder():
    assert len(FORMATS) == migrations.FORMAT_VERSION


def test_the_current_formats_files_hold_every_move_and_fact():
    assert missing_tags((CURRENT / "export.json").read_bytes()) == []


def test_the_stored_schema_does_not_change_unless_the_format_does():
    pinned = (CURRENT / "schema.txt").read_text(encoding="utf-8").splitlines()
    assert stored_schema() == pinned, "Run make_format.py. If this format is released, add a migration first."


@each_format
def test_a_database_opens_intact_with_its_phones_and_its_practice_hand(
    fixtures, tmp_path, new_household, new_client
):
    shutil.copytree(fixtures, tmp_path / "old", ignore=shutil.ignore_patterns("exp*", "schema.txt"))
    expected, household = json.loads((fixtures / "expected.json").read_bytes()), new_household("old")
    phone = Client(new_client(household).app)
    phone.http.set_cookie("tonk_referee", expected["phone"])
    assert_intact(phone, household, expected)
    assert "Your cards" in phone.page(f"/practice/{expected['practice']}")


@each_format
def test_an_export_imports_intact(fixtures, api, household):
    import_json(household, (fixtures / "export.json").read_bytes())
    assert_intact(api, household, json.loads((fixtures / "expected.json").read_bytes()))
