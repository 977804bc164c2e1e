"""One photo of all hands, whose groups of cards are given to the players."""

import pytest
from PIL import Image
from playwright.sync_api import expect


@pytest.fixture
def photo_sheet(at_table):
    moves = ("deal", "Ana spreads 7C 7D 7H", "Cy is up", "Cy discards QD", "Ana drops")
    return at_table("Ana Ben Cy", *moves, opening_wait=0).upload_photo("showdown.jpg").sees("2 still to mark")


def owner_of(phone, card):
    return phone.group(card).locator(".chip[aria-pressed=true]")


def number_of(phone, card):
    return phone.group(card).locator(".group-number").inner_text()


def test_a_drop_is_settled_from_one_photo_and_a_card_can_be_moved(photo_sheet):
    phone = photo_sheet
    for card, owner in {"AC": "Ana", "7C": "Not a hand", "QD": "Not a hand"}.items():
        expect(owner_of(phone, card)).to_have_text(owner)
    phone.assign_groups({"KH": "Ben", "5H": "Cy"})
    bens, cys = number_of(phone, "KH"), number_of(phone, "5H")
    phone.tap("king of hearts").tap(f"Move to {cys}").tap("five of hearts").tap(f"Move to {bens}")
    phone.tap("Confirm the hands").sees_score(Ana=1)
    assert phone.state()["results"][0]["totals"] == [5, 27, 17]


def test_confirming_with_no_connection_is_queued(photo_sheet):
    phone = photo_sheet.assign_groups({"KH": "Ben", "5H": "Cy"})
    phone.context.set_offline(True)
    phone.tap("Confirm the hands").sees("Not sent yet: The hands in the photo").context.set_offline(False)
    phone.sees_score(Ana=1)


def test_the_next_group_to_mark_is_brought_into_view(photo_sheet):
    photo_sheet.control("Clear").scroll_into_view_if_needed()
    unmarked = photo_sheet.top.locator(".needs-owner").first
    expect(unmarked).not_to_be_in_viewport(ratio=0.9)
    photo_sheet.tap("2 still to mark")
    expect(unmarked).to_be_in_viewport(ratio=0.9)


def test_the_groups_survive_a_blank_photo_and_a_reload_until_they_are_cleared(photo_sheet, tmp_path):
    Image.new("RGB", (640, 480), "tan").save(tmp_path / "blank.jpg")
    phone = photo_sheet.assign_groups({"KH": "Ben"}).upload_photo(tmp_path / "blank.jpg")
    expect(phone.top.locator(".notice", has_text="No cards")).to_be_in_viewport(ratio=1)
    phone.reload().tap("Back to the photo")
    expect(owner_of(phone, "KH")).to_have_text("Ben")
    phone.tap("Clear").tap("Close").does_not_see("Back to the photo")


def test_each_group_is_fixed_with_its_own_cards_and_a_card_in_another_is_pointed_out(photo_sheet):
    phone, number = photo_sheet, number_of(photo_sheet, "KH")
    phone.tap("king of hearts").tap("Not K").pick("9S").tap("Close")
    phone.tap("ace of clubs").tap("Not A").pick("KH").sees(f"K♥ is in group {number}.").pick("KH").tap("Done")
    expect(phone.group("KH").locator("[data-card]")).to_have_text(["K", "4"])


def test_a_group_whose_hand_another_phone_has_entered_is_left_out(photo_sheet, server):
    phone = photo_sheet.assign_groups({"KH": "Ben", "5H": "Cy"})
    server.step(phone.match_id, "Ben shows 30")
    phone.reload().tap("Back to the photo").sees("That hand has already been entered")
    phone.tap("Confirm the hands").sees_score(Ana=1)
    assert phone.state()["results"][0]["totals"][1] == 30
