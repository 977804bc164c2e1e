"""Double taps and resubmitted forms count once."""

import pytest


@pytest.mark.parametrize(("apart_ms", "counted"), [(30, 1), (300, 1), (600, 2)])
def test_a_doubled_end_of_turn_or_undo_counts_once_and_two_deliberate_taps_twice(at_table, apart_ms, counted):
    phone = at_table("Ana Ben Cy", "deal")
    assert phone.double_tap("End turn", apart_ms).state()["turn"] == counted
    phone.server.step(phone.match_id, "Ana wins drop")
    phone.server.step(phone.match_id, "Ana wins drop")
    phone.sees_score(Ana=2).double_tap("Undo", apart_ms)
    assert phone.state()["players"][0]["points"] == 2 - counted


@pytest.mark.parametrize("apart_ms", [30, 300])
def test_a_second_tap_does_not_land_on_what_the_first_uncovered(at_table, apart_ms):
    phone = at_table("Ana Ben", opening_wait=0)
    phone.tap("Ana").double_tap("Opening tonk", apart_ms).double_tap("Deal", apart_ms)
    phone.double_tap("Spread", apart_ms).double_press(phone.control("four of spades"), apart_ms)
    phone.pick("5S 6S").double_tap("Ben spreads", apart_ms)
    log = phone.server.api(f"/matches/{phone.match_id}/log")[1]["entries"]
    assert [[move["type"] for move in entry["moves"]] for entry in log] == [["result"], ["deal"], ["spread"]]


def test_a_second_tap_does_not_land_on_the_next_page(phone):
    phone.tap("New match").type("Player 1", "Ana").type("Player 2", "Ben").tap("Start the match")
    phone.tap("To the table").tap("Rules").double_tap("Back to the table", 300).sees("Tap the winner")


def test_a_scored_ruling_cannot_be_scored_again_after_going_back(at_table):
    phone = at_table().tap("Dispute").tap("Ana").enter_totals(Ana=5, Ben=9).tap("Put it in the tally")
    phone.sees_score(Ana=1).back().sees("Hand 1 is already in the tally.").sees("Enter each hand")
    phone.tap("Ana").enter_totals(Ana=5, Ben=9).sees("Is this about hand 1?")
    assert len(phone.server.state(phone.page.url.split("match=")[1][:16])["results"]) == 1


def test_a_dispute_belongs_to_the_hand_that_it_was_opened_for(at_table, server):
    phone = at_table()
    match = phone.match_id
    phone.tap("Dispute").tap("Ana").enter_totals(Ana=5, Ben=9)
    server.step(match, "Ben wins drop")
    phone.reload().sees("Is this about hand 1? It was scored as “Ben: dropped lowest”.")
    phone.tap("No, put it in the tally as hand 2").sees_score(Ana=1, Ben=1)


def test_a_correction_sends_only_what_was_changed(at_table, server):
    phone = at_table("Ana Ben Cy", "deal", "Ana spreads 4S 5S 6S").tap_menu("Correct the referee")
    before = server.step(phone.match_id, "Ben is up", "Ben hits 7S")
    phone.type("Cy's wait", 0).tap("Correct it").sees("Yours was not entered").tap("Back").tap("Correct it")
    after = phone.sees("Ben's turn").state()
    assert after["players"] == [*before["players"][:2], before["players"][2] | {"wait": 0}]
