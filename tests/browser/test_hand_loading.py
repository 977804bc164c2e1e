from playwright.sync_api import expect


def test_a_tap_that_comes_before_the_hands_script_still_counts(at_table):
    phone, held = at_table("Ana Ben"), []
    phone.page.route("**/hand/hand.js", lambda route: held.append(route))
    with phone.page.expect_request("**/hand/hand.js"):
        phone.tap("Referee hand")
    phone.tap("End turn")
    held[0].continue_()
    phone.sees("Ben's turn")
    assert phone.state()["turn"] == 1


def test_no_turn_action_is_offered_while_an_unsent_move_may_have_ended_the_hand(at_table):
    phone = at_table("Ana Ben", "deal", "Ana spreads 4S 5S 6S", "Ana discards", opening_wait=0)
    phone.context.set_offline(True)
    phone.tap("Drop")
    for control in (phone.control("Skip ahead one round"), phone.page.locator("button.spread")):
        expect(control).to_be_disabled()
    expect(phone.tap("Undo").control("Skip ahead one round")).to_be_enabled()
