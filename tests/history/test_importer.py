from concurrent.futures import ThreadPoolExecutor

import pytest

from referee.errors import StorageFailed
from referee.history import import_merge, importer
from referee.history.csv_export import export_csv
from referee.history.importer import import_json
from referee.history.json_export import export_json
from referee.history.standings import compute_standings


@pytest.fixture
def copied_match(api, household, new_household, new_client):
    """Copies a match at 1-1 to a second laptop. Returns its id, and that laptop's household and client."""
    match, there = (
        api.new_match("Ana Ben", "Ana wins drop", "Ben wins drop", target=2),
        new_household("other"),
    )
    import_json(there, export_json(household))
    return match, there, new_client(there)


def test_importing_a_match_finished_elsewhere_adds_its_new_steps_players_and_note(
    api, household, copied_match
):
    match, there, their_api = copied_match
    their_api.step(match, {"type": "seat", "order": [0, 1, 2], "add": ["Cy"]}, "Ben wins drop")
    there.matches.set_note(match, "At the cabin")
    assert "Updated 1 game" in api.import_file(export_json(there)).json["notice"]
    assert api.state(match) == their_api.state(match)
    assert (compute_standings(household), export_json(household)) == (
        compute_standings(there),
        export_json(there),
    )
    assert household.matches.tables.overview().is_current(match)


def test_an_older_copy_brings_only_a_missing_note_and_never_replaces_one(api, household, copied_match):
    match, there, _ = copied_match
    api.step(match, "deal")
    assert import_json(household, export_json(there)).unchanged == 1
    there.matches.set_note(match, "First")
    assert import_json(household, export_json(there)).updated == 1
    there.matches.set_note(match, "Second")
    assert "Kept your note" in api.import_file(export_json(there)).json["notice"]
    assert (api.state(match)["version"], api.state(match)["note"]) == (3, "First")


def test_a_match_that_has_diverged_is_left_alone_and_the_page_can_keep_it_as_one_copy(
    api, household, copied_match
):
    match, there, their_api = copied_match
    ours = api.step(match, "Ana wins drop")
    their_api.step(match, "deal")
    assert "keep both copies" not in api.page("/data")
    answer = api.import_file(export_json(there)).json
    assert "Skipped, because the file's copy is different: Ana, Ben" in answer["notice"]
    assert ('name="keep_both"' in api.page(answer["next"]), len(household.matches.page()[0])) == (True, 1)
    assert "Added as a second copy" in api.import_file(export_json(there), keep_both="yes").json["notice"]
    assert import_json(household, export_json(there), keep_both=True).unchanged == 1
    their_api.step(match, "Ben wins drop")
    assert import_json(household, export_json(there)).updated == 1
    (copy,) = (each for each in household.matches.page()[0] if each.id != match)
    assert (api.state(match), copy.summary.points, copy.note) == (ours, (1, 2), import_merge.COPY_NOTE)


def test_players_merged_here_are_separated_by_a_match_in_which_they_met(api, household, copied_match):
    _, there, their_api = copied_match
    api.new_match("Benny Cy")
    import_json(there, export_json(household))
    household.players.merge(
        household.players.find_by_name("Benny").id, household.players.find_by_name("Ben").id
    )
    met = their_api.new_match("Ben Benny")
    assert (
        "they played in the same game: Benny from Ben" in api.import_file(export_json(there)).json["notice"]
    )
    assert api.names(met) == ["Ben", "Benny"]


def test_a_match_is_imported_although_its_request_id_is_taken_here(api, household, new_household, new_client):
    there, body = new_household("other"), {"players": ["Ana", "Ben"], "request_id": "first"}
    ours = api.post("/matches", body).json["id"]
    new_client(there).post("/matches", body)
    assert import_json(household, export_json(there)).added == 1
    assert api.post("/matches", body).json["id"] == ours


@pytest.fixture
def three_matches(new_household, new_client, monkeypatch):
    """An export that takes a transaction for each match."""
    monkeypatch.setattr(importer, "BATCH_BYTES", 1)
    there = new_household("elsewhere")
    their_api = new_client(there)
    for _ in range(3):
        their_api.new_match("Cy Dee", "Cy wins drop")
    return export_json(there)


def between_batches(monkeypatch, action):
    batches = importer._batches

    def interrupted(matches):
        for batch in batches(matches):
            yield batch
            action()

    monkeypatch.setattr(importer, "_batches", interrupted)


def test_another_phones_taps_are_answered_in_the_middle_of_an_import(
    api, household, three_matches, monkeypatch
):
    match, seen = api.new_match(), []

    def tap():
        return api.step(match, "Ana wins drop")["version"], len(api.get("/matches").json["matches"])

    with ThreadPoolExecutor(1) as phone:
        between_batches(monkeypatch, lambda: seen.append(phone.submit(tap).result(timeout=30)))
        import_json(household, three_matches)
    assert seen == [(1, 2), (2, 3), (3, 4)]


def test_an_import_that_the_disk_cuts_short_is_finished_by_importing_again(
    household, three_matches, monkeypatch, new_household
):
    def fail_writes():
        with household.database.locked() as db:
            db.execute("PRAGMA query_only = ON")

    with monkeypatch.context() as patch:
        between_batches(patch, fail_writes)
        with pytest.raises(StorageFailed, match="Import the same file again to add the rest"):
            import_json(household, three_matches)
    restarted = new_household()
    report = import_json(restarted, three_matches)
    assert (report.unchanged, report.added, export_json(restarted)) == (1, 2, three_matches)


def test_importing_a_csv_or_no_file_is_answered_in_a_sentence_at_the_field(api, household):
    api.new_match("Ana Ben", "Ana wins drop")
    for answer, sentence in [
        (api.import_file(export_csv(household), "results.csv").json, "A spreadsheet can't be imported"),
        (api.import_file(b"", "").json, "Choose an export to import."),
    ]:
        assert sentence in answer["error"]["message"]
        assert answer["error"]["field"] == "file"
