"""Fix this hand: its moves, its deal, and the turn, waits and card counts."""

RUN = ("deal", "Ana spreads 4S 5S 6S", "Ana discards")


def test_a_move_can_be_edited_or_removed_and_a_misdeal_starts_the_hand_over(at_table):
    phone = at_table("Ana Ben", *RUN, "Ben hits 7S").tap_menu("Fix this hand")
    phone.tap("Edit: Ben hit").pick("3S").tap("Ben hit").sees("End turn")
    assert phone.state()["spreads"][0]["cards"] == ["3S", "4S", "5S", "6S"]
    phone.tap_menu("Fix this hand").tap("Remove: Ben hit").tap("Undo").tap("Redo")
    assert phone.state()["spreads"][0]["cards"] == ["4S", "5S", "6S"]
    phone.tap_menu("Fix this hand").tap("Misdeal").sees("No spreads yet")


def test_a_move_is_given_to_another_player_and_an_ended_turn_is_removed(at_table):
    phone = at_table("Ana Ben Cy", "deal", "Ana spreads 4S 5S 6S", "Ana is up").tap_menu("Fix this hand")
    phone.tap("Remove: Ben's turn ended").sees("“Cy's turn ended”").tap("Keep the rest").sees("End turn")
    phone.tap_menu("Fix this hand").tap("Edit: Ana spread").tap("Ben").tap("Keep the rest").sees("End turn")
    assert phone.state()["spreads"][0]["owner"] == 1


def test_a_drop_is_given_to_another_player(at_table):
    phone = at_table("Ana Ben Cy", "deal", "Ana drops", opening_wait=0).tap_menu("Fix this hand")
    phone.tap("Edit: Ana dropped").tap("Ben").tap("Keep the rest").sees("Showdown").sees("Ben dropped")


def test_the_list_of_moves_is_drawn_again_if_another_phone_has_played(at_table, server):
    phone = at_table("Ana Ben", *RUN).tap_menu("Fix this hand").sees("Ana spread")
    server.step(phone.match_id, "Ben hits 7S")
    phone.tap("Remove: Ana spread").sees("Your tap didn't count")
    phone.tap("Remove: Ben hit").sees("End turn")
    assert phone.state()["spreads"][0]["cards"] == ["4S", "5S", "6S"]


def test_a_correction_sends_only_what_was_changed(at_table, server):
    phone = at_table("Ana Ben Cy", "deal", "Ana spreads 4S 5S 6S").tap_menu("Fix this hand").tap("Whose turn")
    phone.sees("Whose turn").wait_until_ready()
    before = server.step(phone.match_id, "Ben is up", "Ben hits 7S")
    phone.type("Cy's wait", 0).tap("Save").sees("Your tap didn't count").tap("OK").tap("Save")
    after = phone.sees("Ben's turn").state()
    assert after["players"] == [*before["players"][:2], before["players"][2] | {"wait": 0}]


def test_the_dealer_and_the_cards_dealt_can_be_named(at_table):
    phone = at_table("Ana Ben", "deal").tap_menu("Fix this hand").tap("Change the dealer").tap("Ana")
    phone.tap("The card turned up").pick("KD").tap("Done").reload()
    phone.tap("Ben's hand").pick("KD").sees("K♦ is already entered").pick("AC 2C 3C 9H JS").tap("Done")
    state = phone.tap("Save").sees("Ben's turn").sees("Discard").state()
    assert (state["dealer"], state["players"][1]["known"]) == (0, ["AC", "2C", "3C", "9H", "JS"])
