from selenium.webdriver.common.by import By


def points(window):
    return [player["points"] for player in window.state["players"]]


def spreads(window):
    return [spread["cards"] for spread in window.state["spreads"]]


def test_a_game_is_started_and_scored_to_a_win_with_a_catch(window):
    assert window.driver.execute_script("return isSecureContext") is False
    window.tap("New game")
    for name in ("Ana", "Ben", "Cy"):
        window.type("New player's name", name).tap("Add")
    window.tap("Start").tap("Ben").tap("Tonked out").tap("Ben").tap("Tonked out")
    window.tap("Ben").tap("Caught the drop").tap("Cy").sees("Ben wins!")
    assert (points(window), window.state["winner"]) == ([0, 5, 0], 1)
    assert window.state["results"][-1]["dropper"] == 2


def test_a_hand_is_refereed_from_the_deal_to_the_showdown(table):
    table.tap("Referee hand").tap("Spread").pick("7C 7D 7H").tap("Ana spreads").tap("End turn")
    table.tap("Hit").pick("7S").tap("Ben hits").tap("End turn").tap("Drop")
    table.tap("Enter Ana").pick("9H 4D").tap("Show Ana")
    table.tap("Enter Ben").type("Count", "25").tap("Show Ben")
    table.tap("Enter Cy").type("Count", "12").tap("Show Cy").sees("Tap who won")
    assert points(table) == [0, 0, 1]


def test_a_photo_is_read_into_a_spread(table):
    table.tap("Referee hand").tap("Spread").upload_photo("spread.jpg").tap("Ana spreads")
    assert spreads(table) == [["4S", "5S", "6S"]]


def test_a_drop_is_settled_and_scored(table):
    table.tap("Settle a drop").tap("Ana")
    table.tap("Ana's hand").pick("2C 2D 3C 3D 4C").tap("Done")
    table.type("Ben's count", "9").type("Cy's count", "50").sees("Ana's caught!")
    table.tap("Score it", within="dialog[open]").sees("Tap who won")
    assert points(table) == [0, 1, 0]


def test_back_closes_a_sheet_and_stays_on_the_page(table):
    url = table.tap("Ben").sees("How did Ben win?").driver.current_url
    table.driver.back()
    table.wait_until(lambda: not table.driver.find_elements(By.TAG_NAME, "dialog"), "the sheet to close")
    assert table.driver.current_url == url
    table.tap("Cy").tap("Dropped and won")
    assert points(table) == [0, 0, 1]


def test_a_hand_scored_while_the_server_is_down_arrives_later(table, server):
    server.kill()
    table.tap("Ben").tap("Tonked out").sees("1 hand not sent yet, saved on this phone.")
    assert table.find("Ben").get_dom_attribute("data-wins") == "2"
    server.start()
    table.wait_until(
        lambda: not table.driver.find_element(By.ID, "status-bar").is_displayed(), "the hand to go"
    )
    assert points(table) == [0, 2, 0]


def test_a_reload_keeps_half_entered_cards(table):
    table.tap("Referee hand").tap("Spread").pick("4S 5S").reload().tap("Spread")
    assert table.chosen_cards() == ["4S", "5S"]
    table.pick("6S").tap("Ana spreads")
    assert spreads(table) == [["4S", "5S", "6S"]]


def test_a_doubled_tap_counts_once(table):
    before = table.tap("Referee hand").state["version"]
    table.tap("End turn", times=2)
    assert (table.state["version"] - before, table.state["turn"]) == (1, 1)
