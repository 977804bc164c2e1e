def points(window):
    return [player["points"] for player in window.state["players"]]


def test_a_match_is_started_and_scored_to_a_win(window):
    assert window.driver.execute_script("return isSecureContext") is False
    window.tap("New match").type("Player 1", "Ana").type("Player 2", "Ben").type("Player 3", "Cy")
    window.tap("Start the match").tap("To the table")
    window.tap("Ben").tap("Tonked out").tap("Ben").tap("Tonked out").tap("Ben").tap("Discarded the last card")
    window.sees("wins the match")
    assert (points(window), window.state["winner"]) == ([0, 5, 0], 1)


def test_a_hand_is_refereed_from_the_deal_to_the_showdown(table):
    table.tap("Deal").tap("Spread").pick("7C 7D 7H").tap("Ana spreads").tap("End turn")
    table.press(lambda: table.find("", "button:has([aria-label='seven of clubs'])"))
    table.pick("7S").tap("Ben hits").tap("End turn").tap("Drop")
    table.tap("Enter Ana").pick("9H 4D").tap("Show Ana")
    table.tap("Enter Ben").type("Total", "25").tap("Show Ben")
    table.tap("Enter Cy").type("Total", "12").tap("Show Cy")
    table.sees("Cy dropped with 12, lower than every other hand.")
    assert points(table) == [0, 0, 1]


def test_a_photo_is_read_into_a_spread(table):
    table.tap("Deal").tap("Spread").upload_photo("spread.jpg")
    table.tap("Ana spreads")
    assert [spread["cards"] for spread in table.state["spreads"]] == [["4S", "5S", "6S"]]


def test_a_dispute_is_settled_and_scored(table):
    table.tap("Dispute").tap("Ana")
    for name, cards in {"Ana": "2C 2D 3C 3D 4C", "Ben": "AC AD AH AS 2H", "Cy": "KC KD QC QD JC"}.items():
        table.tap(f"{name}'s hand").pick(cards).tap("Done")
    table.sees("Ana dropped with 14, but Ben had only 6: the drop is caught.")
    table.tap("Put it in the tally").sees("Tap the winner of hand 2")
    assert points(table) == [0, 1, 0]


def test_a_reload_keeps_half_entered_cards(table):
    table.tap("Deal").tap("Spread").pick("4S 5S").reload()
    assert table.chosen_cards() == ["4S", "5S"]
    table.pick("6S").tap("Ana spreads")
    assert [spread["cards"] for spread in table.state["spreads"]] == [["4S", "5S", "6S"]]


def test_a_doubled_tap_counts_once(table):
    before = table.tap("Deal").state["version"]
    table.tap("End turn", times=2)
    assert (table.state["version"] - before, table.state["turn"]) == (1, 1)
