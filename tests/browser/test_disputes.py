"""The dispute page, with and without a match."""

import pytest
from playwright.sync_api import expect

from support.phone import PHOTOS
from support.screen_checks import LONG_NAMES
from support.setup_page import answer

FINISHED = "How many turns have they finished"
OWNERS = {"AC": "Player 1", "KH": "Player 2", "5H": "Player 3", "7C": "Not a hand", "QD": "Not a hand"}


@pytest.fixture
def dispute(phone):
    with phone.max_taps(1):
        return phone.tap("Settle a dispute")


def ruling_sheet(phone):
    return phone.page.get_by_role("dialog", name="Ruling")


def sees_ruling(phone, text):
    expect(ruling_sheet(phone)).to_contain_text(text)
    return phone


def choose_photo(phone, name):
    phone.top.get_by_label("Choose photo").set_input_files(PHOTOS / name)
    expect(phone.page.locator("dialog[open] .photo img")).to_be_visible()
    return phone


def choose_rules(phone, name):
    phone.page.get_by_label("House rules").select_option(label=name)
    return phone


def test_a_drop_takes_a_tap_to_get_there_one_for_the_dropper_a_total_per_row_and_one_to_score(at_table):
    phone = at_table("Pearl Ray Keisha Dre", "Dre wins drop")
    with phone.max_taps(1 + 1 + 4 + 1):
        phone.tap("Settle a drop").tap("Ray dropped").enter_totals(Pearl=22, Ray=9, Keisha=9, Dre=14)
        sees_ruling(phone, "Ray's caught!")
        expect(ruling_sheet(phone).locator(".figure")).to_have_text(["9", "9", "14", "22"])
        expect(phone.control("Score it")).to_be_in_viewport(ratio=1)
        phone.does_not_see("Playmore").tap("Score it").sees_score(Keisha=1, Dre=1)
    assert phone.state()["results"][1]["totals"] == [22, 9, 9, 14]


def test_the_ruling_waits_for_the_second_digit_of_a_total(at_table):
    phone = (
        at_table().tap("Settle a drop").tap("Ana dropped").enter_totals(Ana=9, Ben=1).sees("Ana's caught!")
    )
    expect(ruling_sheet(phone)).to_have_count(0)
    phone.page.keyboard.type("4")
    sees_ruling(phone, "Ana wins!")


def test_a_low_last_total_is_ruled_on_when_its_field_is_left_and_back_returns_to_the_hands(dispute):
    dispute.enter_totals(Player_1=9, Player_2=4).page.keyboard.press("Enter")
    sees_ruling(dispute, "Player 1's caught!").back().tap("See the ruling").tap("Fix a count")
    expect(dispute.page.get_by_label("Player 2's count")).to_have_value("4")
    sees_ruling(dispute.enter_totals(Player_2=14), "Player 1 wins!")


def test_the_hands_survive_a_reload_and_other_rules_but_not_leaving_the_page(dispute):
    dispute.tap("3").tap("Player 1's hand").pick("AC 4D").tap("Done")
    dispute.tap("Player 2's hand").pick("4D").sees("Player 1's hand”").pick("2H 3S").tap("Done")
    sees_ruling(dispute.reload().enter_totals(Player_3=12), "a tie is caught").tap("Fix a card")
    sees_ruling(choose_rules(dispute, "Playmore"), "A tie goes to the dropper").tap("Done")
    dispute.tap("Settle a dispute").sees("Enter each hand").does_not_see("dropped with")


def test_one_photo_fills_in_the_hands_that_it_shows_and_keeps_the_others(dispute):
    dispute.tap("4").enter_totals(Player_3=20, Player_4=12)
    choose_photo(dispute, "showdown.jpg").assign_groups(OWNERS)
    dispute.tap("five of hearts").tap("Not 5").pick("6H").tap("Done").tap("Confirm the hands")
    expect(ruling_sheet(dispute).locator(".figure")).to_have_text(["5", "12", "13", "32"])


def test_a_ruling_on_the_hand_just_scored_can_replace_its_result(at_table):
    phone = at_table("Ana Ben", "Ana wins drop").tap("Settle a drop").tap("Ana dropped")
    sees_ruling(phone.enter_totals(Ana=9, Ben=6), "Is this about hand 1?")
    phone.tap("Yes, replace hand 1").sees_score(Ana=0, Ben=1)


def test_a_dispute_belongs_to_the_hand_that_it_was_opened_for(at_table, server):
    phone = at_table()
    match = phone.match_id
    sees_ruling(phone.tap("Settle a drop").tap("Ana dropped").enter_totals(Ana=5, Ben=9), "Ana wins!")
    server.step(match, "Ben wins drop")
    phone.reload().sees("Hand 1 is already scored.").sees("Is this about hand 1?")
    phone.tap("No, score it as hand 2").sees_score(Ana=1, Ben=1)
    assert "/dispute/" not in phone.back().page.url


def test_a_bad_total_is_named_even_after_a_reload(dispute):
    sentence = "Player 1's count must be a whole number from 1 to 90."
    dispute.enter_totals(Player_1="1e1").sees(sentence).reload().sees(sentence)


def test_only_the_hands_entered_can_be_ruled_on_and_the_rest_still_pay(at_table):
    phone = (
        at_table("Ray Dee Mama Marcus", preset="classic", stake=25).tap("Settle a drop").tap("Ray dropped")
    )
    phone.enter_totals(Ray=9, Dee=7, Mama=9).tap("Rule on only the hands entered")
    sees_ruling(phone.tap("Yes, Marcus had more than 9"), "Mama and Marcus")
    players = phone.tap("Score it").sees_score(Dee=1).state()["players"]
    assert [player["chips"] for player in players] == [-100, 100, 25, -25]


def test_with_no_connection_the_hands_stay_and_a_score_is_sent_once_when_it_is_back(at_table, server):
    phone = at_table().tap("Settle a drop").sees("Enter each hand")
    phone.context.set_offline(True)
    phone.tap("Ana dropped").enter_totals(Ana=9, Ben=14).sees("What you entered is still here.")
    phone.context.set_offline(False)
    sees_ruling(phone, "Ana wins!").context.set_offline(True)
    phone.tap("Score it").sees("1 change not sent yet")
    expect(phone.page.locator(".scoring")).to_have_attribute("inert", "")
    phone.context.set_offline(False)
    phone.sees_score(Ana=1, Ben=0)


def test_a_wait_keeps_its_answers_through_other_rules_and_other_questions(dispute):
    answer(dispute.tap("Too soon?").sees("Can they drop yet?"), FINISHED, "2 turns").does_not_see(
        "They can drop"
    )
    hits = dispute.page.locator("fieldset[name=hits]")
    answer(dispute.tap("0", hits).sees("They can drop").tap("1", hits), "since the first hit", "None yet")
    choose_rules(dispute.sees("Not yet"), "Playmore").does_not_see(FINISHED).tap("Count").tap("Too soon?")
    choose_rules(dispute, "Pull Up & Deal").sees("Not yet")
    expect(dispute.page.get_by_label(FINISHED)).to_have_value("3")
    assert dispute.control("1", hits).is_checked()


def test_each_question_keeps_its_own_cards(dispute):
    dispute.tap("Count").tap("The hand").pick("9C 7D").tap("Done").sees("9 + 7 = 16")
    dispute.tap("Spread").sees("Tap the cards that were laid down.").tap("Hit").sees(
        "Tap the cards in the spread."
    )
    dispute.tap("Count").sees("9 + 7 = 16")


def test_which_rule_says_so_is_clear_of_the_buttons_in_a_game_for_money(at_table):
    phone = at_table("Pearl Ray Keisha Dre", stake=25, stake_unit="cents", catch_pays="each_lower").tap(
        "Settle a drop"
    )
    sees_ruling(phone.tap("Ray dropped").enter_totals(Pearl=22, Ray=9, Keisha=9, Dre=14), "Ray's caught!")
    rule, score = (phone.control(name).bounding_box() for name in ("Which rule says so?", "Score it"))
    assert rule["y"] + rule["height"] <= score["y"]


def test_the_photo_of_a_hit_asks_which_card_is_the_hit(dispute):
    choose_photo(dispute.tap("Hit").tap("The spread"), "hit.jpg").tap("Done").sees("Which card is the hit?")
    dispute.tap("seven of spades").sees("7♠ fits: 4♠ 5♠ 6♠ 7♠ is still a run.")


def test_the_chosen_rules_set_the_deck_and_clearing_keeps_them_and_the_question(phone, server):
    server.new_match("Ana Ben", preset="classic", deck=40)
    phone.go("/dispute/wait").sees("Nothing makes them wait").tap("Count").tap("The hand")
    expect(phone.top.locator(".deck button")).to_have_count(40)
    choose_rules(phone.tap("Close"), "Pull Up & Deal").tap("The hand").pick("9C 7D").tap("Done")
    phone.sees("9 + 7 = 16").tap("Clear").sees("Tap the cards in the hand.").tap("The hand")
    expect(phone.top.locator(".deck button")).to_have_count(52)


def test_each_question_and_the_ruling_are_accessible_and_fit(at_table):
    phone = at_table(" ".join(LONG_NAMES), f"{LONG_NAMES[0]} wins drop", stake=25).tap("Settle a drop")
    phone.tap(f"{LONG_NAMES[2]} dropped").tap(f"{LONG_NAMES[0]}'s hand").pick("KS KH QD JC 10C").tap("Done")
    phone.enter_totals(**dict.fromkeys(LONG_NAMES[1:], 20))
    sees_ruling(phone, "caught!").check_screen().tap("Fix a card").check_screen()
    phone.go("/dispute/wait").sees("Answer each question").check_screen()
    phone.tap("Hit").tap("The spread").pick("4S 5S 6S 7S").tap("Done").sees("Which card").check_screen()
