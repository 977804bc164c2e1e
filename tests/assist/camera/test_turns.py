"""Discards, spreads and hits, as the camera sees them."""

from msgspec.structs import replace

from support.camera_game import CameraGame
from support.simulated_table import CameraErrors, SimulatedTable

THREE = "Ana Ben Cy"


def a_round_in(players=THREE, **settings):
    """Everyone has had a turn, so the follower knows who sits where."""
    game = CameraGame(players, **settings)
    for player, card in zip(range(len(players.split())), ["KS", "KH", "KC", "KD"], strict=False):
        game.table.turn(player, card)
    return game


def test_a_turned_up_card_starts_the_hand():
    game = CameraGame(upcard="9D")
    assert (game.now.hand.top, game.now.turn) == ("9D", "Ana")


def test_a_hit_goes_to_the_right_spread_and_costs_its_owner_a_turn():
    game = CameraGame(opening_wait=0)
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").draws(1).lays(1, "7S", on=0).discards(1, "QH")
    assert game.log == ["Ana spread 4♠ 5♠ 6♠", "Ana discarded K♦", "Ben hit 7♠", "Ben discarded Q♥"]
    assert game.now.wait("Ana") == 1


def test_a_card_that_fits_two_spreads_hits_the_one_that_it_lies_on():
    game = CameraGame(THREE, opening_wait=0)
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").draws(1).lays(1, "7H 7C 7D").discards(1, "QH")
    game.table.draws(2).lays(2, "7S", on=1)
    assert (game.now.wait("Ana"), game.now.wait("Ben")) == (0, 1)


def test_an_uncovered_card_is_no_discard_and_a_taken_one_may_come_back():
    game = CameraGame()
    game.table.turn(0, "KS").draws(1, "discard").discards(1, "QH").turn(0, "JC").turn(1, "KS")
    assert game.log == ["Ana discarded K♠", "Ben discarded Q♥", "Ana discarded J♣", "Ben discarded K♠"]


def test_a_discard_that_is_taken_back_is_removed():
    game = a_round_in()
    game.table.turn(0, "9D", lies_for=1)
    assert game.now.turn == "Ben"
    game.table.draws(0, "discard").discards(0, "8C")
    assert game.log[3:] == ["Ana discarded 8♣"]


def test_a_discard_that_the_next_player_snatches_stands():
    game = a_round_in()
    game.table.turn(0, "9D", lies_for=0.75).draws(1, "discard").discards(1, "8C")
    assert game.log[3:] == ["Ana discarded 9♦", "Ben discarded 8♣"]


def test_a_hit_that_is_taken_back_is_removed():
    game = CameraGame(opening_wait=0)
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").draws(1).lays(1, "7S", on=0)
    assert game.now.wait("Ana") == 1
    game.table.takes_back(1, row=0, cards=1).discards(1, "QH")
    assert game.now.wait("Ana") == 0


def test_a_missed_discard_is_caught_up_from_where_the_next_arm_comes():
    game = a_round_in()
    game.table.turn(0, "9D", seen=False).turn(1, "8C").wait(10)
    assert game.log[3:] == ["Ana's turn ended", "Ben discarded 8♣"]
    assert game.questions == {}


def test_a_moved_spread_a_pushed_pile_and_a_set_turned_over_are_no_moves():
    game = CameraGame()
    table = game.table.draws(0).lays(0, "7S 7H 7C 7D").discards(0, "KD").turn(1, "QH")
    before = game.log
    table.moves(0, table.rows[0], by=(0.3, 0)).moves(1, table.pile[-1:], by=(0.02, 0))
    table.rows[0].clear()
    table.moves(1, table.pile, by=(0.2, 0)).wait(10)
    assert (game.log, game.fouls, game.questions) == (before, {}, {})


def test_a_spread_laid_card_by_card_is_one_spread():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S").lays(0, "5S", on=0).lays(0, "6S", on=0).discards(0, "KD")
    assert (game.log, game.fouls) == (["Ana spread 4♠ 5♠ 6♠", "Ana discarded K♦"], {})


def test_a_doubtful_card_is_read_as_what_makes_the_spread():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S 5S", lies_for=0).errors = CameraErrors(misread=1)
    game.table.lays(0, "6S", on=0).wait(3)
    assert (game.log, game.fouls) == (["Ana spread 4♠ 5♠ 6♠"], {})


def test_a_spread_of_which_two_cards_show_is_asked_about_and_nothing_is_made_up():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S 5S").discards(0, "KD").turn(1, "QH").wait(3)
    assert game.output.question.text.startswith("The camera can only read two cards of a spread")
    assert game.now.hand.spreads == ()
    game.table.lays(1, "6S", on=0)
    assert (game.log[0], game.output.question) == ("Ana spread 4♠ 5♠ 6♠", None)


def test_a_spread_laid_on_a_faint_mark_in_the_cloth_is_not_dated_from_the_mark():
    game = CameraGame()
    game.table.lays(0, "AD", lies_for=0).reads_as(game.table.rows[0], {"AD": 0.4}, confidence=0.5)
    game.table.turn(0, "KD").turn(1, "QH").turn(0, "JC").draws(1).lays(1, "4S 5S 6S", on=0)
    assert game.log[3:] == ["Ben spread 4♠ 5♠ 6♠"]


def test_with_no_arms_to_go_by_it_asks_who_discarded_and_takes_the_answer():
    game = CameraGame(THREE, table=SimulatedTable(3, CameraErrors(arms_missed=1)))
    game.table.turn(0, "KS").turn(1, "9D", lies_for=0.75).draws(1, "discard").discards(1, "8C").wait(8)
    assert game.output.question.text == "Who put the last card on the pile?"
    game.answers("Ben")
    assert (game.log, game.output.question) == (["Ana discarded K♠", "Ben discarded 8♣"], None)


def test_a_question_about_a_discard_says_how_far_back_it_is_and_stays_answerable():
    game = CameraGame(THREE, table=SimulatedTable(3, CameraErrors(arms_missed=1)))
    game.table.turn(0, "KS").turn(1, "9D", lies_for=0.75).draws(1, "discard").discards(1, "8C").wait(8)
    asked = game.output.question
    game.table.turn(2, "QC")
    assert game.output.question == replace(asked, text="Who put the next-to-last card on the pile?")


def test_after_a_lost_connection_it_asks_whether_a_round_went_by():
    game = a_round_in("Ana Ben", opening_wait=4).update()
    game.table.turn(0, "9D").turn(1, "8C").turn(0, "7H").views.clear()
    game.table.wait(16)
    assert (
        game.output.question.text
        == "Did the camera miss a whole round before Ana put the last card on the pile?"
    )
    game.answers("Yes")
    assert (game.now.wait("Ana"), game.now.wait("Ben")) == (1, 2)


def test_discards_that_go_to_another_place_become_the_pile():
    game = CameraGame()
    game.table.draws(0, "discard").lays(0, "KS").draws(1).lays(1, "9H", on=0)
    assert game.log == ["Ana discarded K♠", "Ben discarded 9♥"]


def test_a_hit_that_is_misread_as_a_card_of_its_spread_takes_its_other_name():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S 4H 4D").discards(0, "KD").draws(1).lays(1, "4C", on=0, lies_for=0)
    game.table.reads_as(game.table.rows[0], {"4S": 0.7, "4C": 0.3}).wait(1.5).discards(1, "QH")
    assert "Ben hit 4♣" in game.log


def test_a_question_about_a_discard_is_dropped_once_nobody_would_remember_it():
    game = CameraGame(THREE, table=SimulatedTable(3, CameraErrors(arms_missed=1)))
    game.table.turn(0, "KS").turn(1, "9D", lies_for=0.75).draws(1, "discard").discards(1, "8C").wait(8)
    game.table.turn(2, "QC").turn(0, "JC").turn(1, "JD").wait(8)
    assert (game.output.question, len(game.questions)) == (None, 1)


def test_two_hits_that_are_found_together_after_a_gap_may_be_two_players():
    game = CameraGame(THREE, opening_wait=0)
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").turn(1, "KH").turn(2, "KC")
    game.update().table.turn(0, "QD").turn(1, "QH", seen=False).views.clear()
    game.table.draws(2).lays(2, "7S 8S", on=0).discards(2, "QC").turn(0, "JD").turn(1, "JH").wait(2)
    assert game.output.question.text == "Who hit 7♠?"
    game.answers("Ben")
    assert [line for line in game.log if "hit" in line] == ["Ben hit 7♠", "Cy hit 8♠"]


def test_a_discard_that_could_as_well_be_another_card_is_not_named():
    game = CameraGame()
    game.table.turn(0, "9D", lies_for=0).reads_as(game.table.pile, {"9D": 0.5, "9H": 0.45}).wait(2)
    assert game.log == ["Ana's turn ended"]
