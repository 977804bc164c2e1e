"""Settling up on the phones: Mark paid, cashing out, and carrying money into the next game."""

import pytest
from playwright.sync_api import expect

from support.offline import disconnect, reconnect, wait_until_sent, win
from support.screen_checks import LONG_NAMES

QUARTERS = {"stake": 25, "stake_unit": "cents", "target": None}
FINISH = {"type": "finish"}


def line(phone, text):
    return phone.page.locator(".settle-up li", has_text=text)


def unpaid(server, match):
    return [player["unpaid"] for player in server.state(match)["players"]]


def test_every_phone_sees_a_line_marked_and_one_marked_twice_counts_once(server, new_phone):
    match = server.new_match("Ana Ben Cy", "Ana wins drop", FINISH, **QUARTERS)
    first, second = (new_phone().join().open_match(match) for _ in range(2))
    disconnect(second)
    for phone in (first, second):
        phone.tap("Mark paid", within=line(phone, "Ben pays Ana 25¢"))
    expect(line(first, "Ben pays").get_by_role("button")).to_have_text("Paid")
    second.tap("Mark paid", within=line(second, "Cy pays Ana 25¢")).sees("2 changes not sent yet")
    reconnect(second)
    wait_until_sent(second)
    expect(line(first, "Cy pays").get_by_role("button")).to_have_text("Paid")
    assert unpaid(server, match) == [0, 0, 0]
    first.tap("Paid", within=line(first, "Ben pays"))
    expect(line(second, "Ben pays").get_by_role("button")).to_have_text("Mark paid")
    assert unpaid(server, match) == [25, -25, 0]


def test_a_player_cashes_out_and_the_rest_carry_their_debts_into_the_next_game(server, phone):
    match = server.new_match("Ana Ben Cy", "Ana wins drop", **QUARTERS)
    phone.open_match(match).tap("Cash out").tap("Cy").sees("Owes 25¢")
    phone.tap("Mark paid").sees("All square").tap("Leave the game").sees("Not playing")
    server.step(match, FINISH)
    phone.sees("Ana wins!").tap("Play again").sees("Ben owes Ana 25¢").tap("Carry it over").sees("Hand 1")
    phone.sees("Carried over").sees("Ben owes Ana 25¢")
    assert (unpaid(server, match), unpaid(server, phone.match_id)) == ([0, 0, 0], [25, -25])


def test_with_no_connection_play_again_leaves_the_debts_to_be_added_later(server, phone):
    match = server.new_match("Ana Ben", "Ana wins drop", **QUARTERS | {"target": 1})
    disconnect(phone.open_match(match)).tap("Play again").tap("Carry it over").sees("needs a connection")
    win(phone.tap("OK").tap("Don't carry it over").sees("Hand 1"), "Ana")
    reconnect(phone)
    phone.tap("Unpaid from earlier games").tap("Add it to this game").sees("Ben pays Ana 50¢")
    assert unpaid(server, match) == [0, 0]


def test_fix_the_score_reads_a_balance_back_in_the_familys_currency(server, phone):
    match = server.new_match("Ana Ben", **QUARTERS)
    phone.go("/settings").tap("Currency").tap("Euros").tap("Save").sees("Money now shows in euros.")
    phone.open_match(match, "/scores").type("Ana's money", "2").sees("Ana is up €2.00.")
    phone.type("Ben's money", "-$2").sees("isn't in euros").type("Ben's money", "-2,00 €")
    phone.sees("Ben is down €2.00.").tap("Save").sees("+€2.00")


def test_the_money_screens_are_accessible_with_six_long_names(server, phone):
    match = server.api("/matches", {"players": LONG_NAMES, "rules": QUARTERS})[1]["id"]
    won, paid = (
        {"type": "result", "ending": "drop", "winners": [0]},
        {"type": "pay", "from": 1, "to": 0, "chips": 25},
    )
    server.step(match, won, paid)
    for page in ("/cash-out", "/cash-out?player=0"):
        phone.open_match(match, page).check_screen()
    server.step(match, FINISH)
    phone.open_match(match).check_screen()
    phone.tap("Play again").sees("Carry over what's unpaid?").check_screen()
    phone.go("/settings/currency").check_screen()


def test_a_player_who_leaves_without_paying_is_reminded_and_so_is_the_table(server, phone):
    match = server.new_match("Ana Ben Cy", "Ana wins drop", **QUARTERS)
    server.step(match, {"type": "pay", "from": 1, "to": 0, "chips": 25})
    phone.open_match(match, "/cash-out?player=2").tap("Leave the game").sees("Cy still owes Ana 25¢.")
    phone.tap("Leave anyway").sees("Not playing: Cy \N{MINUS SIGN}25¢ (Owes 25¢)")
    phone.tap("Cash out").tap("End game").tap("End it: Ana wins").sees("Game over")
    phone.tap("Play again").sees("Cy still owes Ana 25¢. That stays with this game.")
    phone.tap("Play again").sees("Hand 1")
    assert unpaid(server, match) == [25, 0, -25]


def test_part_of_a_debt_is_recorded_and_more_than_the_debt_is_refused(server, phone):
    match = server.new_match("Ana Ben", *["Ana wins tonk_out"] * 4, **QUARTERS)
    phone.open_match(match, "/cash-out?player=1").sees("Owes $2.00").tap("Only paid part").check_screen()
    for typed in ("$3", "0", "-1"):
        phone.type("How much", typed).tap("Ben paid it to Ana").sees("no more than what's owed")
    phone.type("How much", "75c").tap("Ben paid it to Ana").sees("Ben paid Ana 75¢.").sees("Owes $1.25")
    assert unpaid(server, match) == [125, -125]


def test_part_of_one_of_two_debts_goes_to_the_player_who_is_tapped(server, phone):
    match = server.new_match("Ana Ben Cy", *["Ana wins tonk_out", "Cy wins tonk_out"] * 2, **QUARTERS)
    phone.open_match(match, "/cash-out?player=1").tap("Only paid part").type("How much", "75c")
    phone.page.keyboard.press("Enter")
    phone.tap("Ben paid it to Cy").sees("Ben paid Cy 75¢.").sees("2 still unpaid")
    assert unpaid(server, match) == [100, -125, 25]


@pytest.mark.parametrize(("ending", "way"), [("finish", []), ("end", ["Menu"])])
def test_a_game_that_was_ended_goes_on_with_every_hand_and_payment(at_table, server, ending, way):
    phone = at_table("Ana Ben Cy", "Ana wins drop", {"type": ending}, **QUARTERS).tap("Mark paid")
    for name in (*way, "Keep playing"):
        phone.tap(name)
    phone.sees("The game is back on").sees("Tap who won hand 2").sees_score(Ana=1)
    assert unpaid(server, phone.match_id) == [25, 0, -25]
