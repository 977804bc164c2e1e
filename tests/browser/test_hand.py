"""A hand that is refereed by taps, up to its showdown."""

import time

import pytest
from playwright.sync_api import expect

from support.chromium import send_touch
from support.phone import center
from support.screen_checks import LONG_NAMES

RUN = ("deal", "Ana spreads 4S 5S 6S", "Ana discards")
FOUR_PLAYERS = "Ana Ben Cy Dee"
SIX_SPREADS = [
    move
    for name, cards in zip(
        LONG_NAMES, ("AS 2S 3S", "4H 5H 6H 7H", "9C 9D 9H", "10S JS QS", "KC KD KH", "AD 2D 3D"), strict=True
    )
    for move in (f"{name} spreads {cards}", f"{name} discards")
]


def end_turns_steadily(phone, count):
    """Taps End turn a third of a second apart by the touches' own clock, and waits for no reply."""
    x, y = center(phone.control("End turn").bounding_box())
    devtools, first = phone.context.new_cdp_session(phone.page), time.time()
    for at in (first + index / 3 for index in range(count)):
        time.sleep(max(0, at - time.time()))
        send_touch(devtools, x, y, at, timeout_seconds=10)


def ended_turns(phone):
    entries = phone.server.api(f"/matches/{phone.match_id}/log")[1]["entries"]
    return [move["player"] for entry in entries for move in entry["moves"] if move["type"] == "discard"]


def spread_cards(phone):
    return [" ".join(spread["cards"]) for spread in phone.state()["spreads"]]


def test_each_move_stays_within_its_tap_budget(at_table):
    phone = at_table("Ana Ben Cy", "deal", opening_wait=0)
    with phone.max_taps(5):
        phone.tap("Spread").pick("4S 5S 6S").tap("Ana spreads").sees("Ana spread 4♠ 5♠ 6♠")
    with phone.max_taps(1):
        phone.tap("End turn").sees("Ben's turn")
    with phone.max_taps(3):
        phone.tap("Hit").pick("7S").tap("Ben hits").sees("Ben hit 7♠")
    with phone.max_taps(3):
        phone.tap_spread().pick("3S").tap("Ben hits").sees("Ben hit 3♠")
    phone.press(phone.page.get_by_text("Wait 2 turns"))
    phone.sees("Ben hit Ana's spread twice").tap("Close").tap("End turn")
    with phone.max_taps(1):
        phone.tap("Drop").sees("Cy dropped")
    assert spread_cards(phone) == ["3S 4S 5S 6S 7S"]


def test_hit_offers_what_fits_any_spread_and_asks_only_if_a_card_fits_two(at_table):
    phone = at_table("Ana Ben Cy", *RUN, "Ben spreads 7C 7D 7H", "Ben discards").tap("Hit")
    expect(phone.top.locator(".offered [data-card]")).to_have_count(2)
    phone.pick("7S").tap("Cy hits").sees("Where does 7♠ go?").tap("Ben's set").sees("Cy hit 7♠")
    phone.tap("Hit").tap("Another card").pick("2S 3S").tap("Cy hits").sees("Cy hit 3♠ 2♠")
    assert [len(spread.split()) for spread in spread_cards(phone)] == [5, 4]


def test_a_hit_that_does_not_fit_is_explained_and_not_entered(at_table):
    phone = at_table("Ana Ben", *RUN).tap_spread().tap("Another card").pick("5S").sees("5♠ is in Ana's run.")
    phone.pick("8S").tap("Ben hits").sees("Only 3♠ or 7♠")
    assert phone.state()["version"] == 1


def test_a_forgotten_hit_goes_on_its_players_last_turn(at_table):
    phone = at_table(FOUR_PLAYERS, *RUN, "Dee is up").tap_spread().pick("7S").tap("Ben")
    phone.tap("On Ben's last turn").sees("Dee's turn")
    expect(phone.player_row("Ana")).to_contain_text("Wait 2 turns")
    phone.tap_spread().pick("8S").tap("Cy").tap("Skip ahead to Cy").sees("Cy's turn")


def test_a_spread_is_stale_if_another_phone_moved_the_turn_while_its_cards_were_tapped(at_table, server):
    phone = at_table("Ana Ben Cy", "deal").tap("Spread").pick("4S 5S 6S")
    server.step(phone.match_id, "Cy is up")
    phone.sees("Cy's turn").tap("Ana spreads").sees("Your tap didn't count")
    assert spread_cards(phone) == []


def test_steady_tapping_counts_every_turn_while_the_replies_are_held_up(at_table):
    phone, held = at_table(FOUR_PLAYERS, "deal"), []
    phone.page.route("**/moves", lambda route: held.append(route))
    end_turns_steadily(phone, 6)
    phone.sees("Cy's turn")
    expect(phone.player_row("Cy")).to_have_attribute("aria-current", "true")
    assert ended_turns(phone) == []
    phone.page.unroute("**/moves")  # This lets the held request through.
    expect(phone.page.locator("main")).to_have_attribute("data-version", "7")
    assert ended_turns(phone.sees("Round 2")) == [0, 1, 2, 3, 0, 1]


def test_steady_tapping_counts_every_turn_as_the_replies_arrive(at_table):
    phone = at_table(FOUR_PLAYERS, "deal")
    end_turns_steadily(phone, 6)
    expect(phone.page.locator("main")).to_have_attribute("data-version", "7")
    assert ended_turns(phone) == [0, 1, 2, 3, 0, 1]


def test_a_hand_goes_on_with_no_connection_and_shows_no_wait_that_may_be_wrong(at_table):
    phone = at_table(FOUR_PLAYERS, "deal")
    phone.context.set_offline(True)
    end_turns_steadily(phone, 3)
    phone.sees("Dee's turn").does_not_see("Wait 2 turns").tap("Undo").sees("Cy's turn")
    phone.tap("Spread").pick("4S 5S 6S").tap("Cy spreads").sees("Not sent yet: Cy spreads 4♠ 5♠ 6♠")
    expect(phone.page.locator("dialog")).to_have_count(0)
    expect(phone.tap("Spread").top.locator(".chosen [data-card]")).to_have_count(0)
    phone.tap("Close").tap("End turn").sees("Dee's turn").context.set_offline(False)
    phone.sees("Cy's turn ended").sees("Wait 1 turn")
    assert (phone.state()["turn"], spread_cards(phone)) == (3, ["4S 5S 6S"])


@pytest.mark.parametrize("apart_ms", [30, 250])
def test_a_double_tap_ends_one_turn_and_picks_one_card(at_table, apart_ms):
    phone = at_table("Ana Ben Cy", "deal").double_tap("End turn", apart_ms).double_tap("Spread", apart_ms)
    phone.double_tap("four of spades", apart_ms).pick("5S 6S").double_tap("Ben spreads", apart_ms)
    assert (ended_turns(phone), spread_cards(phone), phone.state()["version"]) == ([0], ["4S 5S 6S"], 3)


def test_a_round_that_went_by_shortens_every_wait(at_table):
    phone = at_table("Ana Ben Cy", "deal").tap("Skip ahead one round").sees("Round 2").sees("Ana's turn")
    expect(phone.page.get_by_text("Wait 1 turn")).to_have_count(3)


def test_refereeing_can_be_stopped_and_the_same_hand_scored_with_a_tap(at_table):
    phone = at_table("Ana Ben Cy", *RUN)
    dealer = phone.state()["dealer"]
    phone.tap_menu("Stop refereeing").sees("Stopped refereeing").sees("Tap who won")
    assert (phone.state()["hand"], phone.state()["dealer"]) == (1, dealer)
    phone.tap("Ben").tap("Tonked out").sees_score(Ben=2)


def test_a_players_sheet_takes_a_draw_a_named_discard_the_turn_and_an_empty_deck(at_table):
    phone = at_table("Ana Ben Cy", {"type": "deal", "upcard": "KD"})
    phone.tap("Ana").tap("Draw").tap("From the discard pile").sees("Ana drew")
    phone.tap("Ana").tap("Discard a card").pick("2C").tap("Discard").sees("Ben's turn")
    assert phone.state()["players"][0]["known"] == ["KD"]
    phone.tap("Cy").tap("Their turn now").sees("Cy's turn")
    phone.tap("Cy").tap("Deck ran out").sees("The deck ran out")


def test_an_early_drop_and_a_short_hand_are_each_overruled_in_one_tap(at_table):
    phone = at_table("Ana Ben", "deal").tap("Drop").sees("Too early to drop").sees("No drop, keep playing")
    expect(phone.top.locator("footer .primary")).to_have_count(1)
    phone.tap("Let Ana drop anyway").sees("Ana dropped")
    phone.tap("Enter Ana").pick("AC 2C").tap("Show Ana").sees("5 cards, not 2").tap("Use these cards anyway")
    assert phone.state()["players"][0]["known"] == ["AC", "2C"]


def test_an_opening_tonk_is_called_by_photo(at_table):
    phone = at_table(FOUR_PLAYERS, "deal").tap("Tonk on the deal").upload_photo("hand-high.jpg").tap("Cy")
    phone.sees_score(Cy=2)


def test_two_opening_tonks_force_a_redeal_under_playmore(at_table):
    phone = at_table("Ana Ben", "deal", preset="playmore").tap("Tonk on the deal").tap("More than one")
    phone.tap("Ana's hand").pick("9C 10D JH QS KC").tap("Done").tap("Ben's hand").pick("10C JD QH KS KD")
    phone.tap("Done").tap("See who wins").sees("Referee hand")
    assert phone.state()["results"][0]["ending"] == "redeal"


def test_playmore_gives_the_others_a_last_turn_after_a_drop(at_table):
    phone = at_table("Ana Ben Cy", "deal", preset="playmore").tap("Drop").sees("Ben's last turn")
    phone.tap("Ana").tap("Show their hand").enter_total(12).tap("Show Ana")
    phone.tap("End turn").sees("Cy's last turn").tap("End turn")
    phone.tap("Enter Ben").enter_total(12).tap("Show Ben").tap("Enter Cy").enter_total(30).tap("Show Cy")
    phone.sees_score(Ana=1)


def test_a_showdown_takes_a_count_per_row_and_one_tap(at_table):
    phone = at_table("Ana Ben Cy", "deal", "Ana drops", opening_wait=0)
    with phone.max_taps(3 + 1):
        phone.enter_totals(Ana=9, Ben=20).does_not_see("See who won").enter_totals(Cy=8).tap("See who won")
    assert phone.sees_score(Cy=1).state()["results"][0]["totals"] == [9, 20, 8]


def test_typed_counts_survive_a_reload_another_phones_entry_and_a_refusal(at_table, server):
    phone = at_table("Ana Ben Cy", "deal", "Ana drops", opening_wait=0).enter_totals(Ana=9, Ben=2).reload()
    server.step(phone.match_id, "Cy shows 30")
    phone.tap("See who won").sees("Ben has 5 cards").tap("Close")
    phone.enter_totals(Ben=20).page.keyboard.press("Enter")
    assert phone.sees_score(Ana=1).state()["results"][0]["totals"] == [9, 20, 30]


def test_after_a_drop_a_catch_does_not_ask_who_dropped(at_table):
    phone = at_table("Ana Ben Cy", "deal", "Ana drops", opening_wait=0).tap("Skip the counts").tap("Ben")
    expect(phone.top.locator("[data-ending]")).to_have_count(1)
    phone.press(phone.top.locator("[data-ending=caught]")).sees("Referee hand")
    assert [(each["winners"], each["dropper"]) for each in phone.state()["results"]] == [([1], 0)]


def test_a_result_that_does_not_fit_the_drop_is_asked_about(at_table):
    phone = at_table("Ana Ben Cy", "deal", "Ana drops", opening_wait=0).tap("Ben").tap("Won the hand")
    phone.tap("Some other way").press(phone.top.locator("[data-ending=drop]")).sees(
        "That doesn't match the hand"
    )
    phone.tap("Score it anyway").sees_score(Ben=1)


def test_totals_that_are_entered_with_no_connection_settle_the_drop_when_it_is_back(at_table):
    phone = at_table("Ana Ben", "deal", "Ana drops", opening_wait=0)
    phone.context.set_offline(True)
    phone.tap("Enter Ana").enter_total(9).tap("Show Ana")
    expect(phone.player_row("Ana").get_by_text("Not sent yet")).to_be_visible()
    phone.enter_totals(Ben=20).tap("See who won").context.set_offline(False)
    phone.sees_score(Ana=1)


def test_six_long_names_and_six_spreads_fit_a_small_phone(at_table):
    phone = at_table(" ".join(LONG_NAMES), "deal", *SIX_SPREADS, turn_seconds=60)
    parts = phone.page.locator(".seat, .seat .pill, button.spread, .turn-buttons button").all()
    assert len(parts) == 6 + 6 + 6 + 4
    for part in parts:
        expect(part).to_be_in_viewport(ratio=0.99)
    assert phone.fits_one_screen()


def test_whose_turn_it_is_is_neither_cut_short_nor_covered_by_a_toast(at_table, server):
    phone = at_table("Grandma-Josephine Ben", "deal").tap("End turn").sees("Ben's turn")
    server.step(phone.match_id, "Ben discards")
    expect(phone.page.locator("#toast")).to_contain_text("Ben")
    title, toast = (phone.page.locator(part).bounding_box() for part in ("h1", "#toast"))
    assert title["y"] + title["height"] < toast["y"]
    assert phone.page.locator("#turn-name").evaluate("(name) => name.scrollWidth <= name.clientWidth")


def test_the_buttons_stay_in_view_when_the_phone_is_turned(at_table):
    phone = at_table(FOUR_PLAYERS, *RUN).tap("Spread").pick("9C")
    phone.page.set_viewport_size({"width": 640, "height": 360})
    phone.pick("9D 9H").tap("Ben spreads").sees("Ben spread")
    expect(phone.control("End turn")).to_be_in_viewport(ratio=1)


def test_every_screen_of_a_hand_passes_the_screen_checks(at_table, server):
    first = LONG_NAMES[0]
    phone = at_table(" ".join(LONG_NAMES), "deal", opening_wait=0, turn_seconds=60)
    match = phone.match_id
    phone.open_match(match, "/claims").check_screen()
    server.step(match, *SIX_SPREADS)
    for page in ("/hand", "/correct", "/deal", ""):
        phone.open_match(match, page).check_screen()
    for sheet in ("Spread", "Hit", first):
        phone.tap(sheet).check_screen().tap("Close")
    phone.tap("Drop").check_screen().tap(f"Enter {first}").pick("8C 4C").check_screen().tap(
        f"Show {first}"
    ).check_screen()
    phone.upload_photo("showdown.jpg").check_screen()


def test_a_card_that_cannot_hit_is_taken_off_the_pad(at_table):
    phone = at_table("Ana Ben", "deal", "Ana spreads JS QS KS", "Ana discards").tap("Hit").tap("Another card")
    phone.pick("5H").tap("Ben hits").sees("Only 10♠ fits.").tap("OK")
    assert phone.chosen_cards() == []
    phone.pick("10S").tap("Ben hits").sees("Ben hit 10♠")


def test_undo_brings_back_the_counts_so_that_one_can_be_fixed(at_table):
    phone = at_table("Ana Ben", "deal", "Ana drops", opening_wait=0).enter_totals(Ana=12, Ben=9)
    phone.tap("See who won").sees("Ben won hand 1.").tap("Undo").enter_totals(Ben=19)
    phone.tap("See who won").sees("Ana dropped with 12, the lowest hand.").sees_score(Ana=1, Ben=0)
