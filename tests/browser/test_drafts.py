"""Drafts: input is kept until it is submitted or cleared, and never leaks into another form."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from support.phone import PHOTOS

SHOWDOWN = ("Ana Ben Cy", "deal", "Ana drops")
OWNERS = {"AC": "Player 1", "KH": "Player 2", "5H": "Player 3", "7C": "Not a hand", "QD": "Not a hand"}


@pytest.fixture
def blank(tmp_path):
    Image.new("RGB", (640, 480), "tan").save(tmp_path / "blank.jpg")
    return tmp_path / "blank.jpg"


@pytest.fixture
def text_file(tmp_path):
    (tmp_path / "list.jpg").write_text("eggs, milk")
    return tmp_path / "list.jpg"


@pytest.fixture
def dispute(phone):
    return phone.tap("Settle a dispute")


def owner_of(phone, card):
    return phone.group(card).locator(".choices [aria-pressed=true]")


def test_a_photo_with_no_cards_shows_a_hint_and_keeps_the_cards_and_the_total(at_table, blank, text_file):
    phone = at_table(*SHOWDOWN, opening_wait=0).tap("Enter Ana").pick("4S 9D")
    for file in (blank, text_file):
        expect(phone.upload_photo(file).top.locator(".fault")).to_be_in_viewport()
        assert phone.chosen_cards() == ["4S", "9D"]
    expect(phone.enter_total(17).upload_photo(blank).top.get_by_label("Total")).to_have_value("17")


def test_marked_groups_survive_a_blank_photo_and_a_closed_sheet_and_the_hint_is_in_view(at_table, blank):
    phone = at_table(*SHOWDOWN, opening_wait=0).upload_photo("showdown.jpg")
    phone.tap("Ben", phone.group("KH")).upload_photo(blank)
    expect(phone.top.locator(".fault")).to_be_in_viewport(ratio=1)
    phone.tap("Close").reload().tap("Back to the photo's groups")
    expect(owner_of(phone, "KH")).to_have_text("Ben")
    phone.tap("Clear").tap("Close").does_not_see("Back to the photo's groups")


def test_cards_are_found_again_after_a_tap_beside_the_picker_until_they_count_or_are_cleared(at_table):
    phone = at_table("Ana Ben", "deal").tap("Spread").pick("4S 5S")
    phone.page.touchscreen.tap(180, 2)
    assert phone.tap("Spread").chosen_cards() == ["4S", "5S"]
    assert phone.pick("6S").tap("Ana spreads").tap("Spread").chosen_cards() == []
    assert phone.pick("9C").tap("Clear").tap("Close").tap("Spread").chosen_cards() == []


def test_a_dispute_and_its_preset_survive_a_change_of_tab_and_the_preset_survives_starting_again(dispute):
    book = dispute.page.get_by_label("Rules")
    book.select_option("Playmore")
    dispute.wait_until_ready().enter_totals(Player_1=7, Player_2=7).sees("a tie goes to the dropper").tap(
        "Wait"
    )
    expect(book).to_have_value("Playmore")
    dispute.tap("Drop").sees("a tie goes to the dropper").tap("Start again").sees("Enter each hand")
    expect(book).to_have_value("Playmore")


def test_a_ruled_dispute_is_set_aside_for_the_next_and_can_be_brought_back(dispute):
    dispute.enter_totals(Player_1=5, Player_2=7).sees("dropped with 5").tap("Home").tap("Settle a dispute")
    dispute.sees("Enter each hand").tap("Bring back the last one").sees("dropped with 5")


def test_a_new_photo_replaces_only_the_hands_that_it_shows(dispute):
    dispute.tap("4").enter_totals(Player_1=20, Player_2=20, Player_3=20, Player_4=2).sees("Player 4 wins")
    dispute.upload_photo("showdown.jpg")
    dispute.assign_groups(OWNERS)
    dispute.tap("Confirm the hands").sees("Player 1 dropped with 5, but Player 4 had only 2")


def test_each_group_is_fixed_with_its_own_cards_and_a_card_in_another_is_pointed_out(dispute):
    dispute.upload_photo("showdown.jpg").tap("king of hearts").tap("Not K").pick("9S").reload()
    held = [each.get_attribute("data-card") for each in dispute.group("AC").locator("[data-card]").all()]
    number = dispute.group("KH").locator(".number").inner_text()
    dispute.tap("ace of clubs").tap("Not A").pick("KH").sees(f"K♥ is in group {number}.")
    dispute.pick("4D").sees("4♦ is already among these cards.")
    assert dispute.chosen_cards() == held


def test_nothing_comes_back_after_starting_again(dispute, text_file):
    dispute.upload_photo("showdown.jpg").tap("Close").tap("Player 1's hand").pick("9S").tap("Close").tap(
        "Start again"
    )
    expect(dispute.upload_photo(text_file).top.locator(".group")).to_have_count(0)
    assert dispute.tap("Close").tap("Player 1's hand").chosen_cards() == []


def test_a_photo_that_is_read_after_its_picker_was_closed_is_discarded(at_table):
    phone, held = at_table("Ana Ben", "deal").tap("Spread"), []
    phone.page.route("**/photo/cards", lambda route: held.append(route))
    with phone.page.expect_request("**/photo/cards"):
        phone.top.get_by_label("Choose photo").set_input_files(PHOTOS / "spread.jpg")
    phone.tap("Close")
    with phone.page.expect_request_finished(lambda request: "photo" in request.url):
        held[0].continue_()
    assert phone.tap("Spread").chosen_cards() == []


def test_the_players_own_settings_survive_a_change_of_preset(at_table):
    phone = at_table("Ana Ben", *["Ana wins tonk_out"] * 3, "Ben wins tonk_out", target=10, turn_seconds=30)
    phone.tap("Rules").tap("Change the rules").tap("No, as one").tap("Playmore")
    expect(phone.page.get_by_label("Wait after a hit")).to_have_value("off")
    phone.tap("Pull Up").reload().tap("Playmore").tap("Play by these rules")
    rules = phone.sees("Tap the winner").state()["rules"]
    assert [rules[name] for name in ("target", "turn_seconds", "tonk_out_points", "final_turns")] == [
        10,
        30,
        1,
        True,
    ]
    phone.tap("Rules").tap("Change the rules").type("Wins to take", 5).tap("Play by these rules")
    phone.sees("Ana has 6 wins, and wins the match.").tap("Back")
    assert phone.state()["winner"] is None


def test_a_group_whose_hand_another_phone_has_entered_keeps_its_mark_and_says_so(at_table, server):
    phone = at_table(*SHOWDOWN, opening_wait=0).upload_photo("showdown.jpg")
    phone.tap("Ben", phone.group("KH"))
    server.step(phone.match_id, "Ben shows 30")
    phone.reload().sees("That hand has been entered meanwhile")
    expect(phone.control("Ben", phone.group("KH"))).to_have_attribute("aria-pressed", "true")


def test_a_sheet_that_was_left_by_going_back_does_not_reopen_at_the_next_visit(dispute):
    dispute.tap("Player 1's hand").pick("4S").back().tap("Settle a dispute")
    expect(dispute.page.locator("dialog[open]")).to_have_count(0)
    assert dispute.tap("Player 1's hand").chosen_cards() == ["4S"]


def test_a_showdowns_sheet_closes_when_another_phone_undoes_the_drop(at_table, server):
    phone = at_table(*SHOWDOWN, opening_wait=0).tap("Enter Ana")
    server.api(f"/matches/{phone.match_id}/undo", {})
    phone.sees("Undone: Ana dropped")
    expect(phone.page.locator("dialog[open]")).to_have_count(0)


def test_a_sheet_under_a_refusal_closes_when_its_hand_ends_and_the_refusal_stays(at_table, server):
    phone = at_table("Ana Ben", "deal").tap("Spread").pick("4S 5S 9D").tap("Ana spreads").sees("not a spread")
    server.step(phone.match_id, "Ben wins drop")
    expect(phone.page.locator("dialog[open]")).to_have_count(1)
    phone.sees("not a spread")


def test_cards_to_be_shown_survive_a_correction_of_the_earlier_turns(at_table, server):
    phone = at_table(*SHOWDOWN, opening_wait=0).tap("Enter Ben").pick("4S 9D").tap("Close")
    a_round = [{"type": "discard", "player": player} for player in range(3)]
    server.step(
        phone.match_id,
        {"type": "rewrite", "moves": [{"type": "deal"}, *a_round, {"type": "drop", "player": 0}]},
    )
    assert phone.reload().tap("Enter Ben").chosen_cards() == ["4S", "9D"]
