"""A card that was laid or shown, and that reads almost as well as another."""

import pytest

from support.camera_game import CameraGame


def showdown(probabilities, upcard="2D"):
    """Ana drops with 22, and Ben shows 18 and one more card."""
    game = CameraGame(upcard=upcard, opening_wait=0)
    game.table.lays(0, "AS 2H 4C 6D 9S").lays(1, "AH 4D 6C 7H 3C", lies_for=0)
    game.table.reads_as(game.table.rows[1], probabilities)
    return game


@pytest.mark.parametrize(("answer", "winner"), [("3♣", 1), ("8♣", 0)])
def test_a_shown_card_in_doubt_is_asked_about_and_the_answer_sets_the_ruling(answer, winner):
    game = showdown({"3C": 0.6, "8C": 0.4})
    game.table.wait(2)
    question = game.output.question
    assert (question.text, question.answers) == (
        "One of Ben's cards was hard to read. Which is it?",
        ("3♣", "8♣"),
    )
    game.answers(answer)
    game.table.wait(3)
    assert (game.output.offer.result.winners, len(game.questions), game.warnings) == ((winner,), 1, {})


def test_the_answer_still_counts_once_the_cards_are_gathered_up():
    game = showdown({"3C": 0.6, "8C": 0.4})
    game.table.wait(2).clears(2)
    game.answers("8♣")
    assert game.output.offer.result.winners == (0,)


@pytest.mark.parametrize(("other", "upcard"), [("4C", "2D"), ("8C", "8C")], ids=["shown", "on the pile"])
def test_a_name_that_is_elsewhere_on_the_table_is_no_reason_to_ask(other, upcard):
    game = showdown({"3C": 0.6, other: 0.4}, upcard)
    game.table.wait(3)
    assert (game.output.offer.result.winners, game.questions, game.warnings) == ((1,), {}, {})


def test_a_name_that_is_ruled_out_does_not_hide_the_next_likeliest():
    game = showdown({"3C": 0.4, "4C": 0.35, "8C": 0.25})
    game.table.wait(2)
    assert game.output.question.answers == ("3♣", "8♣")


def test_a_shown_card_that_is_in_doubt_only_for_a_moment_is_no_reason_to_ask():
    game = showdown({"3C": 0.6, "8C": 0.4})
    game.table.wait(1.25).reads_as(game.table.rows[1], {"3C": 0.999}).wait(2)
    assert (game.update().questions, game.warnings) == ({}, {})


def test_a_shown_card_that_clearly_reads_as_one_in_another_hand_is_warned_of():
    game = showdown({"4C": 0.95, "3C": 0.05})
    game.table.wait(2)
    assert game.output.warning.message == "One of Ben's cards was hard to read. Check it."


@pytest.mark.parametrize(
    ("spread", "discard", "questions"), [("KD KH KS", "QD", 1), ("KD KH KS", "KC", 0), ("JS QS KS", "QD", 0)]
)
def test_a_laid_card_in_doubt_is_asked_about_at_the_end_if_either_name_still_fits(spread, discard, questions):
    game = CameraGame()
    game.table.draws(0).lays(0, spread, lies_for=0).reads_as(game.table.rows[0], {"KS": 0.7, "KC": 0.3})
    game.table.wait(7).discards(0, "9D").turn(1, discard)
    assert (game.update().questions, game.warnings) == ({}, {})
    game.table.draws(0).lays(0, "4C 5C 6C").wait(2)
    assert [*game.update().questions.values()] == [
        "A card in Ana's spread was hard to read. Which is it?"
    ] * questions
