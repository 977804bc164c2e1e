import pytest

from referee.errors import Stale
from referee.rules.refusals import Invalid
from support.camera_game import CameraGame
from support.simulated_table import CameraErrors

ANA, BEN = "AS 2H 4C 6D 9S", "KH QC 9D 7H 3C"


def nearly_out(**settings):
    """Ana holds two cards, and is up."""
    game = CameraGame(**settings)
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").turn(1, "QH")
    return game


def gone_out():
    game = nearly_out()
    game.table.draws(0).lays(0, "9H 9C 9D").wait(1)
    game.confirms()
    return game


GOING_OUT = {
    "by a spread": ("tonk_out", lambda table: table.lays(0, "9H 9C 9D")),
    "by hits": ("tonk_out", lambda table: table.lays(0, "7S", on=0).lays(0, "8S", on=0).lays(0, "9S", on=0)),
    "by a discard": (
        "last_card",
        lambda table: table.lays(0, "7S", on=0).lays(0, "8S", on=0).discards(0, "JC"),
    ),
}


@pytest.mark.parametrize("how", GOING_OUT)
@pytest.mark.parametrize("is_gathered", [False, True])
def test_going_out_counts_only_once_it_is_confirmed(how, is_gathered):
    game, (ending, goes_out) = nearly_out(), GOING_OUT[how]
    goes_out(game.table.draws(0)).wait(2)
    if is_gathered:
        game.table.clears(20).discards(0, "3C").turn(1, "JD")
    assert (game.now.match.finished, game.output.offer.result.winners) == ((), (0,))
    game.confirms()
    assert (game.now.winners, game.now.result.ending) == (["Ana"], ending)
    assert not is_gathered or game.log == ["Ben discarded J♦"]


def test_going_out_stays_on_offer_when_its_doubtfully_read_cards_are_picked_up():
    game = nearly_out()
    game.table.draws(0).lays(0, "9H 9C 9D", lies_for=0)
    game.table.reads_as(game.table.rows[1], {"6D": 0.9, "9D": 0.1}).wait(3)
    offer = game.output.offer
    game.table.takes_back(0, row=1, cards=3).wait(10)
    assert (game.output.offer, offer.result.ending) == (offer, "tonk_out")


def test_a_confirmed_win_stands_though_play_goes_on():
    game = gone_out()
    game.table.takes_back(0, row=1, cards=3).discards(0, "9D").turn(1, "JC").turn(0, "JD")
    assert (game.now.winners, game.now.hand) == (["Ana"], None)


def test_one_hand_that_is_shown_alone_is_not_named():
    game = CameraGame(opening_wait=0)
    game.table.lays(0, ANA, lies_for=3)
    assert game.output.offer.lines == ("Ana dropped.", "Ana has shown.", "Ben hasn't shown yet.")


def test_a_confirmed_ending_lets_the_next_upcard_start_another_hand():
    game = gone_out()
    assert (game.now.winners, game.now.result.ending) == (["Ana"], "tonk_out")
    game.table.clears().discards(0, "3C").turn(1, "JD")
    assert (game.now.match.hand_number, game.log) == (2, ["Ben discarded J♦"])


def test_the_corner_of_a_hand_being_sorted_does_not_hide_the_next_deal():
    game = gone_out()
    game.table.clears()
    game.table.lays(1, "8D", lies_for=0).reads_as(game.table.rows[0], {"8D": 0.999}, whole=False)
    game.table.discards(0, "3C").turn(1, "JD")
    assert (game.now.match.hand_number, game.log) == (2, ["Ben discarded J♦"])


def test_a_finished_hand_is_not_played_again_when_its_cards_show_after_the_next_deal():
    game = gone_out()
    rows = game.table.rows
    game.table.clears().discards(0, "3C").rows = rows
    game.table.wait(3)
    assert (len(game.now.match.finished), "Ben discarded Q♥" in game.log) == (1, False)


def test_going_out_after_a_guessed_turn_waits_for_a_tap():
    game = CameraGame()
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").turn(1, "QH").turn(0, "JC").turn(
        1, "JD", seen=False
    )
    game.table.draws(0).lays(0, "9H 9C 9D").wait(1)
    assert (game.now.match.finished, game.output.offer.kind) == ((), "out")
    game.confirms()
    assert game.now.winners == ["Ana"]


def test_an_offer_is_withdrawn_if_play_goes_on():
    game = nearly_out()
    game.table.draws(0).lays(0, "9H 9C 9D").wait(1)
    assert game.output.offer.kind == "out"
    game.table.takes_back(0, row=1, cards=3).discards(0, "9D").turn(1, "JC").turn(0, "JD")
    assert (game.output.offer, game.log[3:]) == (
        None,
        ["Ana discarded 9♦", "Ben discarded J♣", "Ana discarded J♦"],
    )


def test_a_showdown_counts_only_once_it_is_confirmed():
    game = CameraGame(opening_wait=0)
    game.table.lays(0, ANA, lies_for=3)
    assert (game.log, game.output.offer.ruling) == (["Ana dropped"], None)
    assert game.output.offer.lines[-1] == "Ben hasn't shown yet."
    game.table.lays(1, BEN)
    assert game.output.offer.ruling == "Ana wins! Ana dropped with 22, the lowest hand."
    assert game.now.match.finished == ()
    game.confirms()
    assert game.now.winners == ["Ana"]


def test_a_hand_that_waits_for_the_last_to_be_confirmed_says_so():
    game = CameraGame(opening_wait=0)
    game.table.lays(0, ANA).lays(1, BEN).clears(9)
    assert game.output.waiting is None
    game.table.discards(0, "3C").turn(1, "JD")
    assert game.output.waiting == "A new hand has started. Confirm hand 1 so the camera can follow it."
    game.confirms()
    assert game.output.waiting is None


def test_a_showdown_stays_on_offer_into_the_next_hand_which_is_then_caught_up():
    game = CameraGame(opening_wait=0)
    game.table.lays(0, ANA).lays(1, BEN).clears().discards(0, "3C").turn(1, "JD")
    game.confirms()
    assert (game.now.winners, game.log) == (["Ana"], ["Ben discarded J♦"])


@pytest.mark.parametrize("hands", [1, 5])
def test_each_hand_that_went_by_before_a_showdown_was_confirmed_is_asked_about(hands):
    game = CameraGame(opening_wait=0, target=9)
    game.table.lays(0, ANA).lays(1, BEN)
    for number in range(hands):
        leader = (number + 1) % 2
        game.table.clears(9).discards(1 - leader, "3C").turn(leader, "JD").draws(1 - leader)
        game.table.lays(1 - leader, "5S 5D 5H").discards(1 - leader, "KD").turn(leader, "8C")
    game.table.clears(9).discards(hands % 2, "QS")
    game.confirms()
    for _ in range(hands):
        game.answers("Ben discarded the last card")
    assert (len(game.now.match.finished), game.now.hand.moves[0].upcard) == (hands + 1, "QS")


def test_cards_that_lie_as_they_did_in_a_showdown_still_on_offer_do_not_hide_the_next_hand():
    game = CameraGame(opening_wait=0)
    rows = game.table.lays(0, ANA).lays(1, BEN).rows
    game.table.clears().discards(0, "3C").turn(1, "JD").rows = rows
    game.table.wait(1)
    game.confirms()
    assert (game.now.winners, game.log[0]) == (["Ana"], "Ben discarded J♦")


def test_one_stray_card_is_no_drop_by_a_player_who_holds_one():
    game = CameraGame(opening_wait=0)
    game.table.draws(0).lays(0, "4S 5S 6S 7S").discards(0, "KD").turn(1, "QH").lays(0, "JC", lies_for=6)
    assert (game.now.hand.dropper, game.output.offer) == (None, None)
    game.table.lays(1, BEN)
    assert game.output.offer.lines[0] == "Ana dropped."


def test_a_drop_that_was_only_spoken_is_found_after_the_final_turns():
    game = CameraGame(preset="playmore")
    game.table.turn(0, "KD").turn(1, "QH").turn(1, "JC").lays(0, ANA).lays(1, BEN)
    game.confirms()
    assert (game.now.winners, game.log[2:4]) == (["Ana"], ["Ana dropped", "Ben discarded J♣"])


def test_an_opening_tonk_is_offered():
    game = CameraGame()
    game.table.lays(0, "KS QH JC 10D KD")
    game.confirms()
    assert (game.now.winners, game.now.result.ending) == (["Ana"], "opening_tonk")


def gathered_up():
    game = nearly_out()
    game.table.turn(0, "JC").clears().discards(0, "3C").turn(1, "JD")
    return game


def test_a_hand_that_was_not_seen_to_end_is_asked_about_and_the_next_is_caught_up():
    game = gathered_up()
    assert game.output.question.text.endswith("Who won?")
    game.answers("Ben discarded the last card")
    assert (game.now.winners, game.log) == (["Ben"], ["Ben discarded J♦"])


def test_the_players_may_say_that_the_hand_is_still_going():
    game = gathered_up()
    game.answers("We're still playing")
    assert (game.now.match.finished, game.log[-1]) == ((), "Ben discarded J♦")


def test_an_answer_to_no_open_question_or_one_not_offered_is_refused():
    game = gathered_up()
    question = game.output.question
    with pytest.raises(Stale, match="already answered"):
        game.follower.answer(question.id + 1, 0)
    with pytest.raises(Invalid, match="not 99"):
        game.follower.answer(question.id, 99)


def test_a_hand_of_one_card_that_reads_as_one_already_shown_takes_its_next_name():
    game = CameraGame(opening_wait=0)
    game.table.turn(0, "KD").draws(1).lays(1, "4S 5S 6S 7S").discards(1, "QH").lays(0, ANA, lies_for=3)
    game.table.lays(1, "AS", lies_for=0).reads_as(game.table.rows[-1], {"AS": 0.8, "AC": 0.2}).wait(2)
    assert "A♣" in game.output.offer.lines[-1]


def test_a_shown_card_that_reads_as_one_of_a_spread_takes_its_next_name():
    game = nearly_out(opening_wait=0)
    game.table.lays(0, "AS 2H").lays(1, "KH QC 9D 7H", lies_for=0).errors = CameraErrors(misread=1)
    game.table.lays(1, "5C", on=2)
    assert "5♣" in game.output.offer.lines[-1]


@pytest.mark.parametrize("top_card_shows", [False, True])
def test_a_fan_held_still_over_the_cleared_table_neither_hides_the_deal_nor_is_the_pile(top_card_shows):
    game = gone_out()
    game.table.clears()
    game.table.lays(1, "AS 8S 4H QD", lies_for=0).reads_as(
        game.table.rows[0], {"QD": 1}, whole=top_card_shows
    )
    game.table.wait(1).discards(0, "3C").turn(1, "JD")
    assert (game.now.match.hand_number, game.now.hand.moves[0].upcard) == (2, "3C")
    assert game.log == ["Ben discarded J♦"]


@pytest.mark.parametrize("dropped", ["AS 2S 3S 4S 5S", "AD 2D 2C 4D 5D", "AD 2D 2C AH 9S"])
@pytest.mark.parametrize("apart", [0.5, 3])
def test_a_showdown_stays_on_offer_when_gathered_up_though_a_hand_could_be_a_spread(dropped, apart):
    game = CameraGame(opening_wait=0, wild_deuces=True, upcard="8S")
    game.table.lays(0, dropped, lies_for=apart).lays(1, BEN, lies_for=3)
    offer = game.output.offer
    assert offer.ruling.startswith("Ana wins! Ana dropped")
    game.table.clears().wait(10)
    assert game.output.offer == offer


def test_a_hand_that_is_shown_a_card_short_is_asked_about_in_case_a_hit_was_missed():
    game = nearly_out(opening_wait=0)
    game.table.lays(0, "AS 2H").lays(1, "KH QC 9D 7H", lies_for=8)
    assert (
        game.output.question.text
        == "Ben showed one card fewer than the camera counted. Is that the whole hand?"
    )
    game.answers("Yes")
    assert game.output.offer.result.totals == (3, 36)


def test_a_question_that_nobody_answers_does_not_stay_up_into_the_showdown():
    game = CameraGame(opening_wait=0)
    game.table.draws(0).lays(0, "4S 5S").discards(0, "KD").turn(1, "QH").wait(3)
    assert game.output.question
    game.table.lays(0, ANA, lies_for=3)
    assert (game.log[-1], game.output.question) == ("Ana dropped", None)


def test_a_hand_that_is_shown_in_two_groups_is_one_hand():
    game = CameraGame(opening_wait=0)
    game.table.lays(0, ANA).lays(1, "KH QC").lays(1, "9D 7H 3C")
    assert game.output.offer.result.totals == (22, 39)


def test_a_shown_card_that_is_found_twice_counts_once():
    game = CameraGame(opening_wait=0)
    game.table.lays(0, ANA).lays(1, f"KH {BEN}")
    assert game.output.offer.result.totals == (22, 39)
