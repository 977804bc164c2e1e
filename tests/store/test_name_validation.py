import json

import pytest

from referee.history.importer import import_json
from referee.history.json_export import export_json
from referee.rules import Refusal
from referee.store import player_records
from referee.store.name_validation import clean_name
from support.client import status_and_code

SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
WALES = "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
LOOK_ALIKES = [
    ("O'Neil", "O\u2019Neil"),
    ("\u2764\ufe0fMo", "\u2764Mo"),
    ("Mary-Ann", "Mary\u2011Ann"),
    ("Jo", "Jo \u3164"),
]


@pytest.mark.parametrize("name", ["Nana \U0001fa77", "\U0001fae8", "\U0001faff", SCOTLAND, "\uf8ff Jo"])
def test_a_name_is_accepted_and_exported_whatever_unicode_version_python_knows(
    api, household, new_household, name
):
    match, copy = api.new_match([name, WALES]), new_household("copy")
    import_json(copy, export_json(household))
    assert copy.match_service.table(match).match.names == (name, WALES)


@pytest.mark.parametrize(
    "pasted", ["\u200eBen", "B\u200ben", "Ben\t", "\u202aBen\u202c\r\n", "\ufeff Ben\xa0"]
)
def test_invisible_marks_are_stripped_from_a_pasted_name(pasted):
    assert clean_name(pasted) == "Ben"


@pytest.mark.parametrize("name", ["\u3164", "\u2800 \ufe0f", "\u200b", "\U000e0067", "", "x" * 41, "A\x07"])
def test_a_name_that_cannot_be_shown_is_refused_in_a_sentence(name):
    with pytest.raises(Refusal) as refusal:
        clean_name(name)
    assert refusal.value.problem[0].isupper() and refusal.value.problem.endswith(".")


@pytest.mark.parametrize(("first", "second"), LOOK_ALIKES)
def test_names_that_look_the_same_are_one_player(api, household, first, second):
    api.new_match([first, "Ben"])
    assert api.names(api.new_match([second, "Ben"])) == [first, "Ben"]
    assert status_and_code(api.post("/matches", {"players": [first, second]})) == (422, "invalid")
    with pytest.raises(Refusal, match="already a player called"):
        household.players.rename(household.players.find_by_name("Ben").id, second)


@pytest.mark.parametrize(("first", "second"), LOOK_ALIKES)
def test_look_alikes_and_blank_names_already_stored_are_never_merged_or_refused(
    api, household, new_household, new_client, first, second
):
    with household.database.transaction() as db:
        stored = [player_records.add(db, name) for name in (first, second, "\u3164")]
    match = api.new_match([first, second, {"id": stored[2].id}])
    household.players.rename(stored[1].id, second)
    copy = new_household("copy")
    import_json(copy, export_json(household))
    assert new_client(copy).names(match) == api.names(match) == [first, second, "\u3164"]
    assert not any("merged_into" in player for player in json.loads(export_json(copy))["players"])
