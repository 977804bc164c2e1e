"""The card pad: its size, its drafts, and cards that are read from a photo."""

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from support.fans import joker_photo
from support.phone import PHOTOS
from support.screen_checks import LONG_NAMES, MIN_TARGET_PX

SHOWDOWN = ("Ana Ben Cy", "deal", "Ana drops")


def key_boxes(phone):
    return phone.top.locator(".deck button").evaluate_all(
        "(keys) => keys.map((key) => key.getBoundingClientRect().toJSON())"
    )


@pytest.mark.parametrize(("deck", "jokers"), [(52, False), (40, False), (52, True), (40, True)])
def test_the_pad_fits_a_small_phone_with_six_names_and_no_key_moves(at_table, deck, jokers):
    phone = at_table(" ".join(LONG_NAMES), "deal", deck=deck, jokers=jokers).tap("Spread")
    boxes = key_boxes(phone)
    assert len(boxes) == deck + 2 * jokers
    assert min(min(box["width"], box["height"]) for box in boxes) >= MIN_TARGET_PX
    assert key_boxes(phone.pick("AS 2S 3S 4S 5S")) == boxes
    assert phone.top.locator(".sheet-body").evaluate("(body) => body.scrollHeight <= body.clientHeight")
    for name in LONG_NAMES:
        expect(phone.control(name)).to_be_in_viewport(ratio=1)


def test_each_joker_has_its_own_key_in_a_spread_a_hit_and_an_edit(at_table):
    phone = at_table("Ana Ben", "deal", jokers=True, hand_size=7).tap("Spread")
    assert phone.pick("4S JK2 JK 6S JK2").chosen_cards() == ["4S", "JK", "6S"]
    phone.tap("Ana spreads").sees("Ana spread 4♠ Joker 6♠").tap_spread().pick("JK").tap("Ana hits")
    phone.sees("Ana hit Joker").tap("Spread").pick("JK").sees(
        "One joker is in Ana's run, and so is the other."
    )
    phone.tap("Close").tap_menu("Fix this hand").tap("Edit: Ana spread").pick("6S 5S").tap("Ana spread")
    assert phone.sees("Ana's turn").state()["spreads"][0]["cards"] == ["JK", "JK", "4S", "5S"]


def test_a_refused_spread_keeps_its_cards_to_be_fixed(at_table):
    phone = at_table("Ana Ben", "deal").tap("Spread").pick("4S 5S 7S").tap("Ana spreads")
    phone.sees("4♠ 5♠ 7♠").tap("OK").pick("7S 6S").tap("Ana spreads").sees("Ana spread 4♠ 5♠ 6♠")


def test_cards_survive_a_closed_pad_and_a_reload_until_they_count_or_are_cleared(at_table):
    phone = at_table("Ana Ben", "deal").tap("Spread").pick("4S 5S").tap("Close").reload()
    assert phone.tap("Spread").chosen_cards() == ["4S", "5S"]
    assert phone.pick("6S").tap("Ana spreads").tap("Spread").chosen_cards() == []
    assert phone.pick("9C").tap("Clear").tap("Close").tap("Spread").chosen_cards() == []


def test_a_pad_and_its_refusal_close_and_its_cards_are_forgotten_when_its_hand_ends(at_table, server):
    phone = at_table("Ana Ben", "deal").tap("Spread").pick("4S 5S 9D").tap("Ana spreads").sees("4♠ 5♠ 9♦")
    server.step(phone.match_id, "Ben wins drop", "deal")
    expect(phone.page.locator("dialog[open]")).to_have_count(0)
    assert phone.sees("Hand 2").tap("Spread").chosen_cards() == []


def test_a_showdowns_pad_closes_when_another_phone_undoes_the_drop(at_table, server):
    phone = at_table(*SHOWDOWN, opening_wait=0).tap("Enter Ana")
    server.api(f"/matches/{phone.match_id}/undo", {})
    phone.sees("Undone: Cards dealt. Ana dropped")
    expect(phone.page.locator("dialog[open]")).to_have_count(0)


def test_cards_to_be_shown_survive_a_correction_of_the_earlier_turns(at_table, server):
    phone = at_table(*SHOWDOWN, opening_wait=0).tap("Enter Ben").pick("4S 9D").tap("Close")
    a_round = [{"type": "discard", "player": player} for player in range(3)]
    moves = [{"type": "deal"}, *a_round, {"type": "drop", "player": 0}]
    server.step(phone.match_id, {"type": "rewrite", "moves": moves})
    assert phone.reload().tap("Enter Ben").chosen_cards() == ["4S", "9D"]


def test_a_bad_total_is_explained_beside_its_field(at_table):
    phone = at_table(*SHOWDOWN, opening_wait=0).tap("Enter Ana").enter_total("1e1").tap("Show Ana")
    phone.sees_field_error(
        phone.top.get_by_label("Count"), "Ana's count must be a whole number from 1 to 90."
    )
    phone.enter_total(12).does_not_see("whole number").page.keyboard.press("Enter")
    phone.sees("Ana showed 12")


def test_a_spread_and_a_hit_are_entered_by_photo(at_table):
    phone = at_table("Ana Ben", "deal").tap("Spread").upload_photo("spread.jpg", "Take photo")
    expect(phone.top.locator(".photo .tag")).to_have_count(3)
    assert phone.tap("Ana spreads").tap("Hit").upload_photo("hit.jpg").chosen_cards() == ["7S"]
    assert phone.tap("Ben").state()["spreads"][0]["cards"] == ["4S", "5S", "6S", "7S"]


def test_a_photo_with_too_many_cards_offers_them_and_drops_the_last_photos_tags(at_table, tmp_path):
    (tmp_path / "one.jpg").write_bytes(joker_photo("9C"))
    phone = at_table("Ana Ben", "deal").tap("Ana").tap("Discard a card").upload_photo(tmp_path / "one.jpg")
    expect(phone.top.locator(".photo .tag")).to_have_count(1)
    phone.upload_photo("spread.jpg").sees("Tap the card that you mean.")
    expect(phone.top.locator(".photo .tag")).to_have_count(0)
    phone.pick("5S").tap("Discard").sees("Ana discarded 5♠")


def test_a_large_sideways_photo_is_shrunk_upright_before_it_is_sent(at_table, tmp_path):
    held_sideways = Image.Exif()
    held_sideways[ExifTags.Base.Orientation] = 6
    with Image.open(PHOTOS / "spread.jpg") as photo:
        stored = photo.resize((4000, 3000)).transpose(Image.Transpose.ROTATE_90)
    stored.save(tmp_path / "large.jpg", exif=held_sideways)
    phone = at_table("Ana Ben", "deal").tap("Spread").upload_photo(tmp_path / "large.jpg")
    for side, pixels in {"naturalWidth": 2000, "naturalHeight": 1500}.items():
        expect(phone.top.locator(".photo img")).to_have_js_property(side, pixels)
    assert sorted(phone.chosen_cards()) == ["4S", "5S", "6S"]


def test_a_card_that_is_known_to_be_elsewhere_is_marked_and_can_be_fixed(at_table):
    phone = at_table("Ana Ben", "deal", "Ana discards 4S", "Ben draws stock").tap("Spread")
    phone.upload_photo("spread.jpg").sees("check that card").sees("Is 4♠ right?")
    expect(phone.top.locator(".tag.doubtful")).to_contain_text("4♠")
    phone.pick("5S").sees("You already have 5♠.").pick("7S").tap("Ben spreads")
    assert phone.state()["spreads"][0]["cards"] == ["5S", "6S", "7S"]


def test_a_useless_photo_is_explained_and_keeps_the_cards_and_the_total(at_table, tmp_path):
    blank, text = tmp_path / "blank.jpg", tmp_path / "list.jpg"
    Image.new("RGB", (640, 480), "tan").save(blank)
    text.write_text("eggs, milk")
    phone = at_table(*SHOWDOWN, opening_wait=0).tap("Enter Ana").pick("4S 9D")

    def upload_and_see(file, cause):
        phone.top.get_by_label("Choose photo").set_input_files(file)
        notice = phone.top.locator(".notice", has_text=cause, has_not_text="Reading")
        expect(notice).to_be_in_viewport()

    upload_and_see(blank, "No cards")
    upload_and_see(text, "photo")
    assert phone.chosen_cards() == ["4S", "9D"]
    phone.tap("Clear").enter_total(17)
    upload_and_see(blank, "No cards")
    expect(phone.top.get_by_label("Count")).to_have_value("17")


def test_a_photo_that_is_read_after_its_pad_was_closed_is_discarded(at_table):
    phone, held = at_table("Ana Ben", "deal").tap("Spread"), []
    phone.page.route("**/photo/cards", lambda route: held.append(route))
    with phone.page.expect_request("**/photo/cards"):
        phone.top.get_by_label("Choose photo").set_input_files(PHOTOS / "spread.jpg")
    phone.tap("Close")
    with phone.page.expect_request_finished(lambda request: "photo" in request.url):
        held[0].continue_()
    assert phone.tap("Spread").chosen_cards() == []
