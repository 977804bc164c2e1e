"""The match record, player records, and export and import."""

from playwright.sync_api import expect

from referee.history.json_export import export_json
from support.server import Server


def test_a_merged_namesake_is_separated_from_the_import_report(phone, server, new_household, new_client):
    server.new_match("Ana Ben")
    cousins = new_household("cousins")
    new_client(cousins).new_match("Ben Cy")
    page = phone.go("/data").page
    file = {"name": "export.json", "mimeType": "application/json", "buffer": export_json(cousins)}
    page.get_by_label("An export").set_input_files(file)
    phone.press(page.get_by_role("button", name="Import", exact=True))
    expect(page.get_by_role("main")).to_contain_text("the file's Ben with Ben here")
    phone.press(page.get_by_role("button", name="Separate Ben"))
    expect(page.get_by_role("main")).to_contain_text("The one from the file is Ben (2)")


def test_a_deleted_match_is_erased_after_a_confirmation(phone, server):
    page = phone.open_match(server.new_match("Ana Ben", "Ana wins drop"), "/record").page
    phone.press(page.locator("summary", has_text="Delete this match"))
    phone.press(page.get_by_role("button", name="Delete"))
    phone.press(page.get_by_text("Deleted matches (1)"))
    erase = page.get_by_role("button", name="Erase 1 deleted match")
    expect(erase).to_be_hidden()
    phone.press(page.get_by_text("Erase for good…"))
    phone.press(erase)
    expect(page.get_by_role("main")).to_contain_text("1 match is erased for good.")


def test_a_match_can_be_amended_annotated_shared_deleted_and_restored(phone, server):
    match = server.new_match(
        "Ana Ben", {"type": "settle", "dropper": 0, "hands": ["AC 4D", 8]}, "Ben wins drop"
    )
    phone.open_match(match).tap_menu("The record").sees("Ana dropped with 5")
    expect(phone.page.locator(".race polyline")).to_have_count(2)
    with phone.max_taps(1):
        phone.tap("Hand 1 as text")
    assert "Ana: A♣ 4♦ = 5\nBen: 8\nAna wins." in phone.top.locator("textarea").input_value()
    phone.tap("Close").tap("Amend hand 2").tap("Tonked out").tap("Amend the result").sees(
        "Amended by the table"
    )
    phone.page.get_by_label("A note").fill("Christmas <b>")
    phone.tap("Save the note").press(phone.page.get_by_text("Delete this match"))
    phone.tap("Delete it all the same").sees("No matches yet")
    phone.press(phone.page.get_by_text("Deleted matches (1)")).sees("Christmas <b>").tap("Bring back")
    assert [player["points"] for player in server.state(match)["players"]] == [1, 2]


def test_players_are_renamed_merged_and_separated_from_the_standings(phone, server):
    for name in ("Ana", "Anna"):
        server.new_match(f"{name} Ben", f"{name} wins drop", target=1)
    phone.tap_menu("Standings").tap("Rename or merge").page.get_by_label("New name for Ben").fill("<b>=1+1")
    phone.tap("Rename Ben").page.get_by_label("Merge", exact=True).select_option(label="Anna")
    phone.page.get_by_label("into").select_option(label="Ana")
    phone.tap("Merge them").tap_menu("Standings").sees("won 2 of 2 matches").sees("<b>=1+1")
    phone.tap("Rename or merge").tap("Separate").tap_menu("Standings").does_not_see("won 2 of 2")


def test_data_can_be_imported_and_exported_from_the_page(phone, server, tmp_path):
    with Server(tmp_path / "elsewhere") as elsewhere:
        elsewhere.new_match("Zoë Ben", "Zoë wins drop")
        (tmp_path / "theirs.json").write_bytes(elsewhere.send("GET", "/data/export.json")[1])
    (tmp_path / "bad.json").write_text("{")
    phone.tap_menu("Your data").page.get_by_label("An export").set_input_files(tmp_path / "bad.json")
    phone.tap("Import").sees("Nothing was imported")
    phone.page.get_by_label("An export").set_input_files(tmp_path / "theirs.json")
    phone.tap("Import").sees("Added 1 match")
    for link in ("Export everything", "Results for a spreadsheet"):
        with phone.page.expect_download() as download:
            phone.tap(link)
        assert "Zoë" in download.value.path().read_text(encoding="utf-8")
