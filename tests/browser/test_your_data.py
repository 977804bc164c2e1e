from playwright.sync_api import expect

from referee.history.json_export import export


def test_a_merged_namesake_is_separated_from_the_import_report(phone, server, new_household, new_client):
    server.new_match("Ana Ben")
    cousins = new_household("cousins")
    new_client(cousins).new_match("Ben Cy")
    page = phone.go("/data").page
    file = {"name": "export.json", "mimeType": "application/json", "buffer": export(cousins)}
    page.get_by_label("An export").set_input_files(file)
    phone.press(page.get_by_role("button", name="Import", exact=True))
    expect(page.get_by_role("main")).to_contain_text("the file's Ben with Ben here")
    phone.press(page.get_by_role("button", name="Separate Ben"))
    expect(page.get_by_role("main")).to_contain_text("The one from the file is Ben (2)")


def test_a_deleted_match_is_erased_after_a_confirmation(phone, server):
    page = phone.at(server.new_match("Ana Ben", "Ana wins drop"), "/record").page
    phone.press(page.locator("summary", has_text="Delete this match"))
    phone.press(page.get_by_role("button", name="Delete"))
    phone.press(page.get_by_text("Deleted matches (1)"))
    erase = page.get_by_role("button", name="Erase 1 deleted match")
    expect(erase).to_be_hidden()
    phone.press(page.get_by_text("Erase for good…"))
    phone.press(erase)
    expect(page.get_by_role("main")).to_contain_text("1 match is erased for good.")
