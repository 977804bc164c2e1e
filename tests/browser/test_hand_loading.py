def test_a_tap_that_comes_before_the_hands_script_still_counts(at_table):
    phone, held = at_table("Ana Ben"), []
    phone.page.route("**/hand/hand.js", lambda route: held.append(route))
    with phone.page.expect_request("**/hand/hand.js"):
        phone.tap("Referee hand")
    phone.tap("End turn")
    held[0].continue_()
    phone.sees("Ben's turn")
    assert phone.state()["turn"] == 1
