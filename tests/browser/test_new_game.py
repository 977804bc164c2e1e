"""Home, New game and the seat editor, with limits on the number of taps."""

from playwright.sync_api import expect

from support.screen_checks import LONG_NAMES
from support.setup_page import NAME_FIELD, answer, drag_seat, seated, sees_seats, type_names


def test_a_game_with_last_times_players_and_rules_starts_in_two_taps(phone, server):
    last = server.new_match(
        "Ana Ben Cy", "Ben wins drop", preset="playmore", stake=35, stake_unit="cents", target=1
    )
    with phone.go("/").max_taps(2):
        phone.tap("New game").tap("Start")
    state = phone.sees_score(Ana=0, Ben=0, Cy=0).state()
    assert (state["rules"], seated(state)) == (server.state(last)["rules"], (["Ana", "Ben", "Cy"], "Ana"))


def test_enter_adds_a_name_without_starting_and_a_name_left_in_the_box_still_plays(phone):
    type_names(phone.tap("New game"), "Ana").tap("Start").sees("Tonk takes at least two players.")
    type_names(phone, "Ben ana").sees("ana is already playing.").type(NAME_FIELD, "Cy")
    sees_seats(phone.reload(), "Ana Ben")
    answer(phone, "Game ends", "At 7 wins").sees("First to 7").tap("Start").sees_score(Cy=0)
    assert (seated(phone.state()), phone.state()["rules"]["target"]) == ((["Ana", "Ben", "Cy"], "Ana"), 7)


def test_house_rules_stay_in_view_when_money_is_chosen(phone):
    type_names(phone.tap("New game"), "Ana Ben Cy Dee").tap("Money").sees("A caught dropper pays double.")
    rules, start = (phone.control(name).bounding_box() for name in ("House rules", "Start"))
    assert rules["y"] + rules["height"] <= start["y"]
    expect(phone.control("Money")).to_be_in_viewport(ratio=1)


def test_seats_are_added_removed_and_reordered_without_typing(phone, server):
    server.new_match("Nana Dre")
    phone.open_match(server.new_match("Ana Ben Cy"))
    with phone.go("/new").max_taps(2):
        phone.tap("Add Dre").tap("Remove Ben")
    sees_seats(drag_seat(phone, "Dre", onto="Ana"), "Dre Ana Cy")
    phone.control("Move Dre").press("ArrowDown")
    expect(sees_seats(phone, "Ana Dre Cy").control("Move Dre")).to_be_focused()
    phone.tap("Dealer").tap("Dre").tap("Cy").tap("Move up")
    expect(sees_seats(phone, "Ana Cy Dre").page.locator('#seats .avatar[data-color="1"]')).to_have_text("D")
    assert seated(phone.tap("Start").sees_score(Dre=0).state()) == (["Ana", "Cy", "Dre"], "Dre")


def test_players_join_leave_and_fix_a_name_in_a_game(at_table):
    phone = at_table("Ana Bo Cy", "Bo wins tonk_out").tap_menu("Players")
    phone.tap("Bo").tap("Fix the name").type("Name", "Bob").tap("Done").tap("Remove Cy").tap("Someone new")
    drag_seat(type_names(phone, "Dee").reload(), "Bob", onto="Ana")
    sees_seats(phone, "Bob Ana Dee").tap("Save").sees_score(Bob=2, Ana=0, Dee=0)
    assert seated(phone.state()) == (["Bob", "Ana", "Dee"], "Ana")


def test_a_change_of_seats_that_was_left_with_back_is_forgotten(at_table):
    phone = at_table("Ana Ben Cy").tap_menu("Players").tap("Remove Ben").back()
    sees_seats(phone.tap_menu("Players"), "Ana Ben Cy")


def test_home_follows_a_game_that_another_phone_is_scoring(phone, server):
    match = server.new_match("Ana Ben", target=1)
    phone.sees("Game in progress")
    server.step(match, "Ben wins drop")
    phone.sees("Ben wins the game!").sees("games won")


def test_home_and_the_setup_screens_are_accessible_and_fit(phone, server):
    phone.check_screen()
    setup = (" ".join(LONG_NAMES), f"{LONG_NAMES[0]} wins drop")
    server.new_match(*setup, target=1)
    match = server.new_match(*setup, stake=1250, stake_unit="cents")
    phone.go("/").check_screen().tap("New game").check_screen().tap("Dealer").check_screen().tap("Close")
    phone.tap("House rules").tap("More rules").check_screen()
    phone.open_match(match, "/seats").tap(f"Remove {LONG_NAMES[0]}").tap("Someone new").check_screen()
    phone.tap(LONG_NAMES[1]).check_screen()
    phone.open_match(match, "/rules").tap("Every rule").check_screen().tap("Change").check_screen()
