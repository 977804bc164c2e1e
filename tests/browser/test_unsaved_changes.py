"""Leaving a form that has changes."""

import pytest

from support.setup_page import sees_seats, type_names


def test_the_back_arrow_offers_to_save_a_player_who_was_added(at_table):
    phone = at_table().tap_menu("Players").does_not_see("Not saved yet").tap("Someone new")
    type_names(phone, "Cy").sees("Not saved yet").reload().sees("Not saved yet")
    phone.tap("Back").sees("Save your changes?").check_screen().tap("Save").sees_score(Ana=0, Ben=0, Cy=0)


def test_changes_stay_if_the_question_is_closed_and_go_if_they_are_not_saved(at_table):
    phone = at_table("Ana Ben Cy").tap_menu("Players").tap("Remove Ben").tap("Back").tap("Close")
    sees_seats(phone, "Ana Cy").tap("Back").tap("Don't save").sees_score(Ben=0)
    sees_seats(phone.tap_menu("Players"), "Ana Ben Cy")


def test_any_link_asks_but_only_while_something_is_changed(at_table):
    phone = at_table("Ana Ben", "Ana wins drop").tap_menu("Fix the score").type("Ana's wins", 3)
    phone.tap("History").sees("Save your changes?").tap("Close").type("Ana's wins", 1)
    phone.does_not_see("Not saved yet").tap("Back").sees_score(Ana=1)


@pytest.mark.parametrize("way_out", [["Back"], ["Tonked out", "Back", "Don't save"], ["Tonked out", "Save"]])
def test_the_phones_own_back_never_returns_to_a_form_that_was_left(at_table, way_out):
    phone = at_table("Ana Ben", "Ana wins drop").tap("History").tap("Hand 1").tap("Edit")
    for name in way_out:
        phone.tap(name)
    phone.does_not_see("Edit hand 1").back().sees("Copy for a message")
