"""Settings: phones, players, export and import, and the error page."""

from playwright.sync_api import expect

from referee.history.json_export import export_json
from support.screen_checks import LONG_NAMES


def open_settings(phone, page):
    return phone.go("/").tap("Settings").tap(page)


def choose_file(phone, content):
    file = {"name": "export.json", "mimeType": "application/json", "buffer": content}
    phone.page.get_by_label("Exported file").set_input_files(file)
    return phone


def test_a_switch_is_remembered(phone):
    phone.go("/settings").tap("Sounds").tap("Keep the screen on").reload()
    assert [switch.is_checked() for switch in phone.page.get_by_role("switch").all()] == [True, False, False]


def test_phones_of_one_kind_can_be_told_apart_and_removing_one_asks_first(phone, new_phone):
    second = new_phone().join().go("/settings").sees("This phone (Linux computer 2)")
    open_settings(phone, "Phones").tap("Remove Linux computer 2").tap("Cancel")
    second.reload().sees("This phone (Linux computer 2)")
    phone.tap("Remove Linux computer 2").tap("Remove").sees("its old link still works")
    second.reload().sees("Join your family")


def test_players_are_renamed_merged_and_separated(phone, server):
    first, second = (server.new_match(f"{name} Ben", f"{name} wins drop") for name in ("Ana", "Anna"))

    def names(match):
        return [player["name"] for player in server.state(match)["players"]]

    open_settings(phone, "Players").tap("Ben").type("Name", "Ana").tap("Save").sees("already").tap("OK")
    phone.type("Name", "<b>=1+1").tap("Save").sees("The name is changed").tap("One person").tap("Merge them")
    phone.sees_field_error(phone.page.get_by_label("Count the games of"), "Choose the player to merge.")
    phone.page.get_by_label("Count the games of").select_option(label="Anna")
    phone.page.get_by_label("As games of").select_option(label="Ana")
    phone.tap("Merge them").sees("Counts as Ana")
    assert names(first) == names(second) == ["Ana", "<b>=1+1"]
    phone.tap("Separate Anna").sees("two players again")
    assert names(second) == ["Anna", "<b>=1+1"]


def test_a_file_is_imported_its_namesake_is_separated_and_it_is_exported_again(
    phone, server, new_household, new_client
):
    server.new_match("Ana Ben")
    cousins = new_household("cousins")
    new_client(cousins).new_match("Ben Zoë", "Zoë wins drop")
    choose_file(open_settings(phone, "Your data"), b"{").tap("Import").sees("Nothing was imported")
    choose_file(phone, export_json(cousins)).tap("Import").sees("Added 1 game")
    phone.tap("Separate Ben").sees("The one from the file is Ben (2)")
    for link in ("Export everything", "Scores for a spreadsheet"):
        with phone.page.expect_download() as download:
            phone.tap(link)
        assert "Zoë" in download.value.path().read_text(encoding="utf-8")


def test_a_phone_returns_to_a_deleted_game_once_it_is_restored(at_table, server):
    phone = at_table("Ana Ben", "Ana wins drop")
    server.send("POST", f"/matches/{phone.match_id}/delete")
    phone.sees("was deleted")
    server.send("POST", f"/matches/{phone.match_id}/restore")
    phone.sees_score(Ana=1)


def test_the_settings_and_error_screens_are_accessible_and_fit(new_phone, server):
    server.new_match(" ".join(LONG_NAMES))
    phone = new_phone().go("/").check_screen().join()
    new_phone().join()
    for path in ("/settings", "/phones", "/data", "/gone", "/players"):
        phone.go(path).check_screen()
    expect(phone.tap(LONG_NAMES[0]).check_screen().top.get_by_label("Name")).to_have_value(LONG_NAMES[0])
