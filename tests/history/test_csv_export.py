import csv
import io

from referee.history.csv_export import export_csv
from referee.store import match_queries


def test_results_open_in_a_spreadsheet_as_text_and_never_as_formulas(api, household):
    match = api.new_match(["=1+1", "Zoë; @SUM(A1)"], {"type": "settle", "dropper": 0, "hands": ["AC 4D", 8]})
    household.matches.set_note(match, '-2, "late"\n+3')
    api.http.post("/sample")
    content = export_csv(household)
    assert content.startswith(b"\xef\xbb\xbf")
    first, second = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert (first["player"], second["player"], first["note"]) == (
        "'=1+1",
        "Zoë;' @SUM(A1)",
        "'-2, \"late\"\n'+3",
    )
    assert first["reason"].startswith("'=1+1 dropped with 5")
    columns = ("won", "points", "tally", "dropped", "total", "cards")
    assert [first[column] for column in columns] == ["1", "1", "1", "1", "5", "AC 4D"]
    assert [second[column] for column in columns] == ["0", "0", "0", "0", "8", ""]
    assert "chips" not in first


def test_the_columns_add_up_to_the_scores_with_adjustments(api, household):
    paper = {"type": "adjust", "points": [0, 3], "chips": [-7, 7]}
    api.new_match("Ana Ben", "Ana wins drop", paper, "Ana wins drop", stake=5)
    rows = csv.DictReader(io.StringIO(export_csv(household).decode("utf-8-sig"), newline=""))
    bens = [
        [row[each] for each in ("hand", "points", "tally", "chips", "balance")]
        for row in rows
        if row["player"] == "Ben"
    ]
    assert bens == [["1", "0", "0", "-5", "-5"], ["", "3", "3", "7", "2"], ["2", "0", "3", "-5", "-3"]]


def test_a_match_that_is_erased_during_the_export_is_left_out(api, household, monkeypatch):
    erased, kept = (api.new_match("Ana Ben", "Ana wins drop") for _ in range(2))
    with household.database.locked() as db:
        listed = match_queries.real_ids(db)
    household.matches.set_deleted(erased, True)
    household.matches.erase([erased])
    monkeypatch.setattr(match_queries, "real_ids", lambda _: listed)
    content = export_csv(household).decode()
    assert (erased in content, kept in content) == (False, True)


def test_a_dropper_whom_an_edit_named_although_they_sat_out_has_a_row(api, household):
    sits_out = {"type": "seat", "order": [0, 1]}
    edit = {"type": "amend", "hand": 1, "ending": "caught", "winners": [0], "dropper": 2}
    api.new_match("Ana Ben Cy", sits_out, "Ana wins drop", edit, stake=25, catch_pays="double")
    rows = csv.DictReader(io.StringIO(export_csv(household).decode("utf-8-sig")))
    assert {row["player"]: row["chips"] for row in rows} == {"Ana": "75", "Ben": "-25", "Cy": "-50"}
