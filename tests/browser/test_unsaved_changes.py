"""Leaving a form that has changes."""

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
