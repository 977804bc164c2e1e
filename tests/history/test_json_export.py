import json
import re
from copy import deepcopy
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.errors import BadArchive
from referee.history.csv_export import export_csv
from referee.history.importer import BATCH_BYTES, import_json
from referee.history.json_export import export_json
from referee.history.standings import compute_standings
from referee.matches.steps import RequestedStep, Submission
from referee.rules import HouseRules
from referee.store.access_keys import AccessKeys
from support.random_matches import RandomPlayers
from support.samples import sample_size


def states_and_logs(api, match_ids):
    return [(api.state(each), api.get(f"/matches/{each}/log").json) for each in match_ids]


@pytest.fixture
def sample_export(api, household):
    """An export with many kinds of move and fact."""
    seat = {"type": "seat", "order": [0, 1, 2], "add": ["Cy"]}
    match = api.new_match(
        "Ana Ben", "deal", "Ana drops", "Ana shows 5", "Ben shows AC 2C 3D 4D 6H", seat, opening_wait=0
    )
    api.step(match, {"type": "amend", "hand": 1, "ending": "caught", "winners": [1]}, request_id="r")
    api.step(match, {"type": "deal", "upcard": "KD"}, "Ben spreads 4S 5S 6S", "Cy is up", "Cy hits 7S")
    api.step(match, {"type": "correct", "waits": [1, 1, 1]})
    api.post(f"/matches/{match}/undo")
    return export_json(household)


def test_an_export_of_several_batches_round_trips_and_a_second_import_changes_nothing(
    api, household, clock, new_household, new_client
):
    with household.database.locked() as db:
        db.execute("PRAGMA synchronous = OFF")  # Only to store many steps quickly.
    match_ids, random = [], Random(7)
    while len(export_json(household)) < 2.5 * BATCH_BYTES:
        family, rules = (
            RandomPlayers(random),
            HouseRules.of(random.choice(["pull-up", "playmore"]), turn_seconds=15),
        )
        table, _ = household.match_service.start(["Zoë", "Ben", "Cy"], rules, None, Submission("phone"))
        while not table.match.over and random.random() > 0.004:
            clock.advance(seconds=1.5)
            table = household.match_service.step(
                table.id, RequestedStep(family.next_step(table.match)), Submission("phone")
            )
        household.match_service.undo(table.id, Submission("phone"))
        match_ids.append(table.id)
    household.matches.set_note(match_ids[0], "Line one\n“two”")
    household.players.rename(household.players.all()[0].id, "Benjamin")
    content, copy = export_json(household), new_household("copy")
    assert import_json(copy, content).added == len(match_ids)
    assert states_and_logs(new_client(copy), match_ids) == states_and_logs(api, match_ids)
    assert compute_standings(copy) == compute_standings(household)
    stored = copy.database.path.read_bytes()
    assert import_json(copy, content).unchanged == len(match_ids)
    assert (copy.database.path.read_bytes(), export_json(copy)) == (stored, content)


def test_an_export_holds_facts_but_no_key_or_token(api, household):
    phone, keys = api.phone(), AccessKeys(household.database.folder)
    phone.tap(api.new_match(), "deal")
    content = export_json(household).decode()
    assert '"fact":"dealt"' in content
    assert not any(
        secret in content for secret in (keys.household, phone.http.get_cookie("tonk_referee").value)
    )


def test_a_namesake_from_another_laptop_is_merged_reversibly(sample_export, new_household, new_client):
    other = new_household("other")
    new_client(other).new_match("ana Dee")
    import_json(other, sample_export)
    assert {row.player.name for row in compute_standings(other)} == {"ana", "Ben", "Cy", "Dee"}
    assert [record.name for record in other.players.all() if record.merged_into] == ["Ana"]


def test_merges_and_deletions_travel_with_the_export(api, household, new_household):
    api.new_match("Ana Ben")
    household.matches.set_deleted(api.new_match("Anna Ben"), True)
    ana, anna, _ = household.players.all()
    household.players.merge(anna.id, ana.id)
    api.new_match("Cy Dee")
    household.players.rename(household.players.find_by_name("Dee").id, "Anna")
    copy = new_household("copy")
    import_json(copy, export_json(household))
    assert export_json(copy) == export_json(household)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_an_export_saved_again_by_an_editor_still_imports(sample_export, new_household, encoding):
    resaved = (
        json.dumps(json.loads(sample_export), indent=2, sort_keys=True).replace("\n", "\r\n").encode(encoding)
    )
    copy = new_household("copy")
    import_json(copy, resaved)
    assert export_json(copy) == sample_export


BAD_FILES = [
    (lambda good: b"", "Choose an export to import"),
    (lambda good: b"[1]", "isn't a complete Tonk Referee export"),
    (lambda good: b"\xff\xd8\xff\xe0 a photo", "isn't a complete Tonk Referee export"),
    (lambda good: good.replace(b'"players": [', b'"players": [5,'), "That export is damaged"),
    (lambda good: good.replace(b'"target":5', b'"target":5,"wild_kings":2'), "the house rule “wild_kings”"),
    (lambda good: good.replace(b'"target":5', b'"target":0'), "a house rule has an impossible value"),
    (lambda good: good.replace(b'"fact":"dealt"', b'"fact":"dealt","stake":1'), "called “stake”"),
    (lambda good: good.replace(b'"matches":', b'"debts":[],"matches":'), "called “debts”"),
    (lambda good: good.replace(b'"name":"Ana"', b'"name":"Ana","owes":1', 1), "called “owes”"),
    (lambda good: good.replace(b'"name":"Ana"', b'"name":""'), "a player's name is empty"),
    (lambda good: good[:-20], "isn't a complete Tonk Referee export"),
    (lambda good: b'{"matches": []}', "isn't a complete Tonk Referee export"),
    (
        lambda good: good.replace(b'"format_version": ', b'"format_version": 9'),
        "from a newer Tonk Referee",
    ),
    (
        lambda good: good.replace(b'"version":2,', b'"version":9,'),
        "Game 1 in the file is damaged: .*gap",
    ),
    (
        lambda good: good.replace(b'"kind":"real"', b'"kind":"real","timer":{}'),
        "Game 1 in the file is damaged",
    ),
    (lambda good: good.replace(b'"7S"', b'"77"'), "a card that isn't in the deck"),
    (lambda good: good.replace(b'"winners":[1]', b'"winners":[7]'), "a result names a missing player"),
    (lambda good: re.sub(rb'"rule":"\w+"', b'"rule":"over_drop_limit"', good), "drop limit is missing"),
    (lambda good: good.replace(b'"2026-', b'"0001-'), "a date is out of range"),
]


def test_a_bad_file_is_refused_with_a_reason_and_changes_nothing(sample_export, new_household):
    copy = new_household("copy")
    before = copy.database.path.read_bytes()
    for corrupt, message in BAD_FILES:
        with pytest.raises(BadArchive, match=message) as refusal:
            import_json(copy, corrupt(sample_export))
        assert not re.search(r"Expected|[`$]|JSON|codec", str(refusal.value)), message
        assert copy.database.path.read_bytes() == before, message


def test_an_export_of_over_a_megabyte_can_be_uploaded(sample_export, api):
    padded = sample_export + b" " * 1_100_000
    response = api.import_file(padded)
    assert response.json["notice"] == "No new games. 1 was already here."


def json_locations(value):
    """Yields every (container, key) in a JSON document."""
    if not isinstance(value, dict | list):
        return
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        yield from json_locations(value[key])


def test_a_mangled_export_is_refused_or_else_every_page_of_it_works(sample_export, new_household, new_client):
    copy = new_household("copy")
    api = new_client(copy)
    values = st.integers(-1, 7) | st.sampled_from(
        [None, True, 99, 2**70, 0.5, "", "AS", "undo", [], [0], [5, 5], {}, ...]
    )

    @settings(max_examples=sample_size(200))
    @given(st.lists(st.tuples(st.integers(0, 2**32), values), min_size=1, max_size=2))
    def check(changes):
        document = json.loads(sample_export)
        for seed, value in changes:
            container, key = Random(seed).choice(list(json_locations(document)))
            if value is ...:
                del container[key]
            else:
                container[key] = deepcopy(value)
        with copy.database.locked() as db:
            db.executescript(
                "PRAGMA synchronous = OFF;"
                "DELETE FROM entries; DELETE FROM appearances; DELETE FROM matches; DELETE FROM players;"
            )
        copy.match_service._timelines.clear()
        try:
            import_json(copy, json.dumps(document).encode())
        except BadArchive:
            assert copy.players.all() == []
            return
        for match in api.get("/matches").json["matches"]:
            for page in ("", "/record", "/hand", "/steps", "/hands/1/review"):
                assert api.http.get(f"/matches/{match['id']}{page}").status_code < 500
            body = {"moves": [{"type": "pass_to", "player": 1}]}
            assert api.post(f"/matches/{match['id']}/moves", body).status_code < 500
        assert export_csv(copy)

    check()


@given(st.binary(max_size=200))
def test_arbitrary_bytes_are_refused(content):
    with pytest.raises(BadArchive):
        import_json(None, content)


def test_a_joker_imports_only_with_rules_that_have_jokers(api, household, new_household):
    api.new_match("Ana Ben", "deal", "Ana spreads 4S JK JK 7S", jokers=True, joker_value=15)
    exported, copy = export_json(household), new_household("copy")
    with pytest.raises(BadArchive, match="it has a joker, but its rules don't"):
        import_json(copy, exported.replace(b'"jokers":true', b'"jokers":false'))
    import_json(copy, exported)
    assert export_json(copy) == exported
