"""What a release stored opens, whole, in every later one.

Each `format-N` folder was written by the release of that format, holds every move and fact that it had,
and is never made again once released. `make_format.py` makes the present one.
"""

import json
import shutil
from pathlib import Path

import pytest

from promises.make_format import lacking
from promises.stored_schema import stored_schema
from referee.history.importer import import_archive
from referee.store import migrations
from support.client import Client

FORMATS = sorted(Path(__file__).parent.glob("format-*"))
PRESENT = Path(__file__).with_name(f"format-{migrations.FORMAT_VERSION}")
each_format = pytest.mark.parametrize("kept", FORMATS, ids=lambda folder: folder.name)


def cut_to(value, shape):
    """`value` without the fields that later releases have added."""
    if isinstance(shape, dict):
        return {key: cut_to(value[key], shape[key]) for key in shape}
    return [cut_to(*pair) for pair in zip(value, shape, strict=True)] if isinstance(shape, list) else value


def assert_whole(api, household, expected):
    assert [match.id for match in household.matches.deleted()] == [expected["deleted"]]
    assert [member.name for member in household.players.everyone() if member.merged_into] == ["Anna"]
    household.matches.set_deleted(expected["deleted"], False)
    for match, was in expected["matches"].items():
        assert cut_to({"state": api.state(match), "log": api.get(f"/matches/{match}/log").json}, was) == was
        assert api.page(f"/matches/{match}")
        assert api.page(f"/matches/{match}/record")
        if match != expected["practice"]:
            assert api.post(f"/matches/{match}/undo").json["version"] == was["state"]["version"] + 1


def test_the_present_format_is_kept_here():
    assert len(FORMATS) == migrations.FORMAT_VERSION


def test_the_present_formats_files_hold_every_move_and_fact():
    assert lacking((PRESENT / "export.json").read_bytes()) == []


def test_the_stored_schema_does_not_change_unless_the_format_does():
    pinned = (PRESENT / "schema.txt").read_text(encoding="utf-8").splitlines()
    assert stored_schema() == pinned, "Run make_format.py. If this format is released, add a migration first."


@each_format
def test_a_database_opens_whole_with_its_phones_and_its_practice_hand(
    kept, tmp_path, new_household, new_client
):
    shutil.copytree(kept, tmp_path / "old", ignore=shutil.ignore_patterns("exp*", "schema.txt"))
    expected, household = json.loads((kept / "expected.json").read_bytes()), new_household("old")
    phone = Client(new_client(household).app)
    phone.http.set_cookie("tonk_referee", expected["phone"])
    assert_whole(phone, household, expected)
    assert "Your cards" in phone.page(f"/practice/{expected['practice']}")


@each_format
def test_an_export_imports_whole(kept, api, household):
    import_archive(household, (kept / "export.json").read_bytes())
    assert_whole(api, household, json.loads((kept / "expected.json").read_bytes()))
