"""The dispute page, with and without a match."""

import pytest


@pytest.fixture
def dispute(phone):
    with phone.max_taps(1):
        return phone.tap("Settle a dispute")


def test_a_drop_is_ruled_on_as_soon_as_the_last_hand_is_in(dispute):
    dispute.tap("3").tap("Player 1's hand").pick("AC 4D").tap("Done")
    dispute.tap("Player 2's hand").pick("4D").sees("4♦ is entered as Player 1's hand").pick("2H 3S").tap(
        "Done"
    )
    dispute.reload().enter_totals(Player_3=12)
    dispute.sees("Player 1 dropped with 5, but Player 2 had 5 too: a tie is caught.")
    dispute.page.get_by_label("Rules").select_option("Playmore")
    dispute.wait_until_ready().sees("a tie goes to the dropper")
    dispute.tap("Home").tap("Settle a dispute").sees("Enter each hand by").does_not_see("dropped with")


def test_one_photo_settles_a_drop_with_no_match(dispute):
    dispute.upload_photo("showdown.jpg")
    dispute.assign_groups(
        {"AC": "Player 1", "KH": "Player 2", "5H": "Player 3", "7C": "Not a hand", "QD": "Not a hand"}
    )
    dispute.tap("five of hearts").tap("Not 5").pick("6H").tap("Done").tap("Confirm the hands")
    dispute.sees("Player 1 dropped with 5, lower than every other hand.")
    assert dispute.page.locator(".ruling .sum").all_inner_texts() == ["5", "32", "13"]


def test_a_photo_keeps_the_hands_that_were_typed(dispute):
    dispute.tap("3").enter_totals(Player_3=3).upload_photo("showdown.jpg")
    owners = {"AC": "Player 1", "KH": "Player 2"} | dict.fromkeys(("5H", "7C", "QD"), "Not a hand")
    dispute.assign_groups(owners)
    dispute.tap("Confirm the hands").sees("Player 3 had only 3: the drop is caught.")


def test_a_ruling_on_the_hand_just_scored_replaces_its_result(at_table):
    phone = at_table().tap("Ana").tap("Dropped lowest").tap("Dispute").tap("Ana").enter_totals(Ana=9, Ben=5)
    phone.sees("Is this about hand 1?").tap("Yes, replace hand 1's result").sees_score(Ana=0, Ben=1)


def test_a_wait_dispute_says_when_the_player_may_drop(dispute):
    dispute.tap("Wait").page.get_by_label("Which round").select_option("3")
    hits, since = (dispute.page.locator(f"fieldset[name={name}]") for name in ("hits", "since"))
    dispute.sees("They may drop").tap("2", hits).sees("how many turns").tap("0", since)
    dispute.sees("the first drop is on turn 5")


def test_only_the_hands_entered_can_be_ruled_on_and_the_rest_still_pay(at_table):
    phone = at_table("Ray Dee Mama Marcus", preset="classic", stake=25).tap("Dispute").tap("Ray")
    phone.enter_totals(Ray=9, Dee=7, Mama=9).tap("Rule on only the hands entered")
    phone.tap("Yes, Marcus had more than 9").sees("Mama and Marcus each pay Dee 25.")
    players = phone.tap("Put it in the tally").sees_score(Dee=1).state()["players"]
    assert [player["chips"] for player in players] == [-100, 100, 25, -25]


def test_a_spread_dispute_says_why_the_cards_are_not_a_spread(dispute):
    dispute.tap("Spread").tap("The spread").pick("QH KH AH").tap("Done").sees("the ace is low")


def test_the_photo_of_a_hit_asks_which_card_is_the_hit(dispute):
    dispute.tap("Hit").tap("The spread").upload_photo("hit.jpg").tap("Done").sees("Which card is the hit?")
    dispute.tap("seven of spades").sees("7♠ fits: 4♠ 5♠ 6♠ 7♠ is still a run.")


def test_a_count_dispute_adds_up_the_hand(dispute):
    dispute.tap("Count").tap("The hand").pick("7C 7D 7H").tap("Done").sees("7 + 7 + 7 = 21")
    dispute.tap("Start again").sees("Enter the hand.")


def test_the_chosen_preset_sets_the_questions_and_deck_without_affecting_other_forms(phone, server):
    server.new_match("Ana Ben", preset="classic", deck=40)
    phone.go("/dispute/wait").sees("Nothing makes them wait")
    phone.page.get_by_label("Rules").select_option("Pull Up & Deal")
    phone.wait_until_ready().sees("Which round is it?").tap("Count").tap("The hand")
    assert phone.top.locator(".deck button").count() == 52
    assert not phone.go("/new").control("Pull Up & Deal").is_checked()
