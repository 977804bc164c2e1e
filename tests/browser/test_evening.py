"""Several phones, the record, the family's data, and the timer."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from support.server import Server


@pytest.fixture
def two_phones(new_phone, server):
    def join(*position, **rules):
        server.new_match(*position, **rules)
        return new_phone().join(), new_phone().join()

    return join


def test_a_second_phone_follows_the_match_and_the_rematch(two_phones):
    first, second = two_phones("Ana Ben", "deal", target=1)
    first.tap("Spread").pick("4S 5S 6S").tap("Ana spreads")
    expect(second.page.locator("#toast")).to_have_text("Ana spread 4♠ 5♠ 6♠")
    first.tap("Ana").tap("Tonked out")
    second.sees("Ana wins the match")
    first.tap("Rematch")
    second.sees("Tap the winner of hand 1")
    assert second.match_id == first.match_id


def test_a_spread_begun_before_another_phone_ended_the_turn_passes_no_round_unseen(two_phones, server):
    first, second = two_phones("Ana Ben", "deal")
    first.tap("Spread").pick("4S 5S 6S")
    second.tap("End turn")
    first.sees("Ben's turn").tap("Ana spreads").sees("Yours was not entered")
    assert server.state(first.match_id)["version"] == 2


def test_two_phones_that_score_at_once_score_once(two_phones, server):
    first, second = two_phones("Ana Ben")
    second.page.route("**/now", lambda route: route.fulfill(status=304))  # It has not heard yet.
    first.tap("Ana"), second.tap("Ana")
    first.tap("Dropped lowest"), second.tap("Dropped lowest")
    second.sees("Hand 1 was already scored for Ana. Another hand?").tap("No, the same hand")
    assert server.state(first.match_id)["hand"] == 2


def test_two_phones_that_score_ten_seconds_apart_score_once_unless_it_is_another_hand(two_phones, server):
    first, second = two_phones("Ana Ben")
    first.tap("Ana").tap("Dropped lowest")
    second.sees_tally(Ana=1).page.wait_for_timeout(10_000)
    second.tap("Ana").tap("Dropped lowest").sees("That hand was just scored for Ana. Another hand?")
    assert server.state(first.match_id)["hand"] == 2
    second.tap("Yes, another hand")
    first.sees_tally(Ana=2)


def test_a_watcher_follows_the_score_until_removed_and_the_old_link_dies_with_the_key(new_phone, server):
    server.new_match("Ana Ben")
    phone, television = (
        new_phone().join(),
        new_phone(viewport={"width": 1280, "height": 720}, is_mobile=False),
    )
    link = phone.menu("Phones").page.locator("#watch-link").text_content()
    television.page.goto(link)
    phone.tap("Home").tap("Back to the match").tap("Ben").tap("Tonked out")
    television.sees("The table's word: Ben tonked out.")
    expect(television.page.get_by_role("button")).to_have_count(0)
    phone.menu("Phones").tap("Remove")
    television.sees("Join the table")
    phone.sees("its old link still works").tap("Change the link").sees("The link is changed")
    television.page.goto(link)
    television.sees("That link's key is wrong")


def test_the_record_amends_notes_shares_deletes_and_brings_back(phone, server):
    match = server.new_match(
        "Ana Ben", {"type": "settle", "dropper": 0, "hands": ["AC 4D", 8]}, "Ben wins drop"
    )
    phone.at(match).menu("The record").sees("Ana dropped with 5")
    expect(phone.page.locator(".race polyline")).to_have_count(2)
    with phone.budget(1):
        phone.tap("Hand 1 as text")
    assert "Ana: A♣ 4♦ = 5\nBen: 8\nAna wins." in phone.top.locator("textarea").input_value()
    phone.tap("Close").tap("Amend hand 2").tap("Tonked out").tap("Amend the result").sees(
        "Amended by the table"
    )
    phone.page.get_by_label("A note").fill("Christmas <b>")
    phone.tap("Save the note").press(phone.page.get_by_text("Delete this match"))
    phone.tap("Delete it all the same").sees("No matches yet")
    phone.press(phone.page.get_by_text("Deleted matches")).sees("Christmas <b>").tap("Bring back")
    assert [player["points"] for player in server.state(match)["players"]] == [1, 2]


def test_players_are_renamed_merged_and_separated_from_the_standings(phone, server):
    for name in ("Ana", "Anna"):
        server.new_match(f"{name} Ben", f"{name} wins drop", target=1)
    phone.menu("Standings").tap("Rename or merge").page.get_by_label("New name for Ben").fill("<b>=1+1")
    phone.tap("Rename Ben").page.get_by_label("Merge", exact=True).select_option(label="Anna")
    phone.page.get_by_label("into").select_option(label="Ana")
    phone.tap("Merge them").menu("Standings").sees("won 2 of 2 matches").sees("<b>=1+1")
    phone.tap("Rename or merge").tap("Separate").menu("Standings").does_not_see("won 2 of 2")


def test_data_goes_out_and_comes_in_from_the_page(phone, server, tmp_path):
    with Server(tmp_path / "elsewhere") as elsewhere:
        elsewhere.new_match("Zoë Ben", "Zoë wins drop")
        (tmp_path / "theirs.json").write_bytes(elsewhere.send("GET", "/data/export.json")[1])
    (tmp_path / "bad.json").write_text("{")
    phone.menu("Your data").page.get_by_label("An export").set_input_files(tmp_path / "bad.json")
    phone.tap("Import").sees("Nothing was imported")
    phone.page.get_by_label("An export").set_input_files(tmp_path / "theirs.json")
    phone.tap("Import").sees("Added 1 match")
    for link in ("Export everything", "Results for a spreadsheet"):
        with phone.page.expect_download() as download:
            phone.tap(link)
        assert "Zoë" in download.value.path().read_text(encoding="utf-8")


def test_phones_agree_on_the_timer_whatever_their_clocks_and_a_reload_does_not_restart_it(two_phones):
    first, second = two_phones("Ana Ben", "deal", turn_seconds=600)
    second.page.clock.set_system_time(datetime.now() + timedelta(hours=3))
    expect(second.reload().page.locator("[data-timer]")).to_contain_text("9:")
    first.press(first.page.locator(".timer")).sees("resume")
    left = first.page.locator("[data-timer]").inner_text()
    expect(second.reload().page.locator("[data-timer]")).to_have_text(left)
    assert left.startswith("9:")
