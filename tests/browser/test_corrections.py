"""How refusals are shown, and how players correct the record."""

from playwright.sync_api import expect


def primary_button(phone):
    return phone.top.locator(".primary")


def test_a_refused_form_shows_a_sentence_at_its_field(phone):
    phone.tap("New match").tap("Start the match")
    phone.sees_field_error(
        phone.page.get_by_label("Player 1"), "Tonk takes at least two players. Give player 1 a name."
    )
    phone.type("Player 1", "Ana").type("Player 2", "Ben").press(
        phone.page.get_by_text("How does your family play?")
    )
    phone.type("Wins to take", "").press(phone.page.get_by_text("How does your family play?")).tap(
        "Start the match"
    )
    phone.sees_field_error(
        phone.page.get_by_label("Wins to take"),
        "“Wins to take the match” must be a whole number from 1 to 99.",
    )


def test_an_odd_total_is_a_sentence_and_no_script_fails_even_after_a_reload(at_table):
    sentence = "Ana's total must be a whole number from 1 to 90."
    phone = at_table("Ana Ben", "deal", "Ana drops", opening_wait=0).tap("Enter Ana").enter_total("1e1")
    phone.tap("Show Ana").sees_field_error(phone.top.get_by_label("Total"), sentence)
    phone.tap("Close").tap("Dispute").enter_totals(Ana="1e1").sees(sentence).reload().sees(sentence)


def test_a_match_starts_after_going_back_to_fix_a_name(phone):
    phone.tap("New match").type("Player 1", "Ana").type("Player 2", "Bo").tap("Start the match").back()
    phone.type("Player 2", "Bob").tap("Start the match").tap("To the table").sees_score(Ana=0, Bob=0)


def test_on_an_early_drop_playing_on_is_the_primary_option(at_table):
    expect(primary_button(at_table("Ana Ben", "deal").tap("Drop").sees("must wait"))).to_have_text("Play on")


def test_a_catch_takes_one_more_tap_for_who_dropped(at_table):
    phone = at_table("Ana Ben Cy")
    with phone.max_taps(3):
        phone.tap("Ben").tap("Caught the drop").sees("Who dropped?").tap("Cy").sees("Ben caught Cy's drop")


def test_after_a_drop_only_what_fits_it_is_offered_and_the_rest_asks(at_table):
    phone = (
        at_table("Ana Ben Cy", "deal", "Ana drops", opening_wait=0).tap("Ben").does_not_see("Dropped lowest")
    )
    phone.press(phone.top.get_by_text("Did it end another way?")).tap("Dropped lowest")
    phone.sees("As this hand was entered, Ana dropped.").tap("Put it in the tally anyway").sees_score(Ben=1)


def test_a_dispute_says_what_it_overrules_and_the_players_decide(at_table):
    phone = at_table("Ana Ben", "deal").tap("Dispute").enter_totals(Ana=4, Ben=9)
    phone.sees("The drop is too early.").sees("Ana holds 5 cards, so the total is from 5 to 50, not 4.")
    phone.tap("Put it in the tally anyway").sees_score(Ana=1)


def test_amending_replaces_the_winners_and_says_so_before_the_match_changes_hands(at_table):
    shared = {"type": "result", "ending": "caught", "winners": [1, 2], "dropper": 3}
    phone = at_table("Ana Ben Cy Dee", "Ana wins drop", shared, "Ben wins drop", target=2)
    phone.tap("The record").tap("Amend hand 2").tap("Ana").tap("Amend the result")
    phone.sees("Ana got there first, and wins the match.").tap("Give Ana the match").sees("Ana won")
    assert [result["winners"] for result in phone.state()["results"]] == [[0], [0], [1]]


def test_amending_a_catch_to_a_tonk_out_leaves_no_dropper(at_table):
    phone = at_table("Ana Ben", {"type": "settle", "dropper": 0, "hands": [9, 7]}).tap_menu("The record")
    phone.tap("Amend hand 1").tap("Tonked out").tap("Amend the result").sees("Ben tonked out")
    assert phone.state()["results"][0]["dropper"] is None


def test_a_move_is_given_to_another_player_and_an_ended_turn_is_removed(at_table):
    phone = at_table("Ana Ben Cy", "deal", "Ana spreads 4S 5S 6S", "Ana is up").tap_menu("This hand's moves")
    phone.tap("Remove: Ben's turn ended").sees("“Cy's turn ended” does not fit").tap(
        "Keep the rest: it is Cy's"
    )
    phone.tap_menu("This hand's moves").tap("Change: Ana spread").tap("Ben").tap("Keep the rest").sees(
        "Ben's run"
    )


def test_in_mid_hand_a_corrected_name_keeps_the_hand_and_its_wins_and_other_changes_offer_to_abandon_it(
    at_table,
):
    phone = at_table("Ana Bo", "Bo wins drop", "deal").tap_menu("Seats").tap("Change the seats")
    phone.sees("Nothing has been changed.").type("Player 2", "Bob").tap("Change the seats")
    phone.tap("Rename Bo to Bob").sees("Bob's turn").sees_score(Bob=1)
    phone.tap_menu("Seats").type("Player 3", "Cy").tap("Change the seats").tap("Abandon the hand")
    phone.sees("Tap the winner of hand 2").sees_score(Cy=0)


def test_a_change_of_rules_survives_a_hand_that_another_phone_scores_and_deals(at_table, server):
    phone = at_table("Ana Ben", "deal").tap("Rules").tap("Change the rules").tap("Playmore")
    server.step(phone.match_id, "Ana wins drop", "deal")
    phone.tap("Play by these rules").sees("moved on").tap("Back").reload().tap("Play by these rules")
    assert phone.tap("Abandon the hand").sees("Tap the winner").state()["rules"]["preset"] == "playmore"
