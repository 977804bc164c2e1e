"""What a phone shows of the camera's questions and moves, with a simulated table in place of a video."""

import pytest
from playwright.sync_api import expect

from support.screen_checks import LONG_NAMES
from support.simulated_camera import SIMULATED_CAMERA_COMMAND, SimulatedCamera

SIX = " ".join(LONG_NAMES)


@pytest.fixture
def server_command():
    return SIMULATED_CAMERA_COMMAND


@pytest.fixture
def deal(at_table, server):
    """Opens a new game on the phone, and returns its camera once the last player has turned up a card."""

    def start(players, **rules):
        camera = SimulatedCamera(server, at_table(players, **rules).match_id)
        camera.table.discards(camera.table.players - 1, "2D")
        camera.send()
        return camera

    return start


def sees_badge(phone, state):
    expect(phone.page.locator("[data-camera]")).to_have_accessible_name(f"Camera {state}")


def can_tap_without_scrolling(phone, *labels):
    is_on_top = """(control) => {
      const { left, width, bottom } = control.getBoundingClientRect();
      return control.contains(document.elementFromPoint(left + width / 2, bottom - 2));
    }"""
    return all(phone.control(label).evaluate(is_on_top) for label in labels)


def test_the_joker_question_leaves_undo_in_view_at_a_table_of_six(deal, phone):
    camera = deal(SIX, jokers=True)
    camera.table.draws(0).lays(0, "4S 6S").wait(3)
    camera.send()
    sees_badge(phone.sees("Is there a joker").check_screen(), "on")
    assert can_tap_without_scrolling(phone, "Yes", "No", "Undo", "End turn")
    phone.tap("Yes").does_not_see("Is there a joker").sees("4♠ Joker 6♠")


def test_a_camera_that_lost_track_is_paused_and_stays_so_if_the_hand_is_skipped(deal, phone):
    camera = deal(SIX)
    for player, (cards, discard) in enumerate([("AS 9H", "KS"), ("JD 2H", "KH"), ("QS 4H", "KC")]):
        camera.table.draws(player).lays(player, cards).discards(player, discard)
    camera.table.wait(4)
    camera.send()
    sees_badge(phone.sees("lost track of this hand").check_screen(), "paused")
    assert can_tap_without_scrolling(phone, "Skip this hand", "Undo")
    sees_badge(phone.tap("Skip this hand").sees("isn't following this hand"), "paused")


def test_the_pad_closes_once_the_camera_enters_the_play_that_was_being_tapped_in(deal, phone):
    camera, pad = deal("Ana Ben"), phone.page.locator("dialog[open]")
    phone.tap("Spread").pick("4S")
    camera.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD")
    camera.send()
    expect(pad).to_have_count(0)
    assert phone.sees("Ben's turn").tap("Spread").chosen_cards() == []

    phone.tap("Close").tap("Hit")
    camera.table.draws(1).lays(1, "7S", on=0)
    camera.send()
    expect(pad).to_have_count(0)


def test_the_pad_stays_open_for_other_cards_than_the_camera_entered(deal, phone):
    camera = deal("Ana Ben", hand_size=7)
    phone.tap("Spread").pick("9H 9C")
    camera.table.draws(0).lays(0, "4S 5S 6S")
    camera.send()
    phone.sees("Ana spread 4♠ 5♠ 6♠").pick("9D").tap("Ana spreads").sees("Ana spread 9♥ 9♣ 9♦")


def test_a_showdown_that_is_not_complete_says_what_to_do_and_can_be_taken_back(deal, phone):
    camera = deal("Ana Ben Cy", opening_wait=0)
    camera.table.lays(0, "AS 2H 4C 6D 9S", lies_for=8)
    camera.send()
    phone.sees("Lay every hand face up").sees("Cy hasn't shown yet.").check_screen()
    phone.tap("Not right").tap("Nobody dropped").sees("Ana's turn")


def test_a_drop_that_is_tapped_in_sends_the_hands_to_the_camera(deal, phone):
    deal("Ana Ben", opening_wait=0)
    phone.tap("Drop").sees("Lay every hand face up for the camera.")


def test_a_phone_that_is_not_the_camera_says_that_another_is(deal, phone):
    deal("Ana Ben")
    sees_badge(phone, "on")
    phone.tap("Camera").sees("Another phone is already the camera.")


def test_a_late_camera_names_no_turn_until_it_has_caught_up(at_table, server):
    phone = at_table("Ana Ben Cy")
    camera = SimulatedCamera(server, phone.match_id)
    camera.table.discards(2, "2D").draws(0).lays(0, "4S 5S 6S").discards(0, "KD").views.clear()
    camera.table.wait(6)
    camera.send()
    question = phone.sees("Whose turn is it now?").page.get_by_role("region", name="The camera asks")
    phone.tap("Ben", question).sees("Whose spread is").does_not_see("Ready to play").does_not_see(
        "Ana's turn"
    )
    sees_badge(phone.tap("Ana", question).sees("Ben's turn"), "on")
