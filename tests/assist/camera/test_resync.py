"""The camera starts in the middle of a hand, or loses track of one."""

from dataclasses import replace

import pytest

from referee.assist.camera.match_follower import MatchFollower
from support.camera_game import CameraGame
from support.simulated_table import SimulatedTable

THREE = "Ana Ben Cy"
JOINED = "This hand started before the camera did. Whose turn is it now?"
LOST = "The camera lost track of this hand. Whose turn is it now?"


def started_after(play, **settings):
    table = play(SimulatedTable(3).discards(2, "2D"))
    table.views.clear()
    return CameraGame(THREE, upcard=None, table=table.wait(3), **settings)


def with_a_spread(spread="4S 5S 6S", **settings):
    """Ana has spread on her own side of the table, and Ben is up."""
    return started_after(lambda table: table.draws(0).lays(0, spread).discards(0, "KD"), **settings)


def test_a_camera_that_starts_mid_hand_goes_on_from_the_taps():
    game = with_a_spread(before=["deal", "Ana spreads 4S 5S 6S", "Ana discards"])
    game.table.draws(1).lays(1, "7S", on=0).discards(1, "QH")
    assert game.log == ["Ana spread 4♠ 5♠ 6♠", "Ana's turn ended", "Ben hit 7♠", "Ben discarded Q♥"]


def test_it_joins_a_hand_by_asking_whose_turn_and_whose_spread_it_is():
    game = with_a_spread()
    assert (game.now.hand, game.output.question.text) == (None, JOINED)
    game.answers("Ben")
    game.table.draws(1).lays(1, "7S", on=0).discards(1, "QH")
    assert game.output.question.text == "Whose spread is 4♠ 5♠ 6♠?"
    game.answers("Ana")
    assert game.log[-2:] == ["Ben hit 7♠", "Ben discarded Q♥"]
    assert [game.now.seat(name).count for name in THREE.split()] == [2, 4, 5]
    assert (game.now.turn, game.now.wait("Ana")) == ("Cy", 1)


def test_a_joined_hand_that_is_gathered_up_with_a_question_unanswered_is_still_asked_about():
    game = with_a_spread()
    game.answers("Ben")
    game.table.turn(1, "QH").turn(2, "JC").wait(9).clears(9).discards(0, "3C")
    assert game.output.question.text.endswith("Who won?")


def test_with_the_seats_placed_where_a_spread_lies_tells_whose_it_is():
    game = with_a_spread()
    game.places(THREE)
    game.answers("Ben")
    assert (game.now.hand.spreads[0].owner, game.now.turn, game.output.question) == (0, "Ben", None)


def test_a_wait_is_marked_as_unknown_for_as_long_as_it_could_last():
    game = with_a_spread("4S 5S 6S 7S")
    game.places(THREE)
    game.answers("Ben")
    unknown = []
    for player, card in zip(
        [1, 2, 0] * 3, ["KS", "KH", "KC", "QS", "QH", "QC", "JS", "JH", "JC"], strict=True
    ):
        unknown.append(sorted(game.output.unknown_waits))
        game.table.turn(player, card)
    assert unknown == [[0, 1, 2]] * 4 + [[0, 2]] + [[0]] * 4
    assert game.output.unknown_waits == frozenset()


def test_a_player_who_hit_before_the_camera_started_shows_fewer_cards():
    game = started_after(
        lambda table: (
            table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD").draws(1).lays(1, "7S 8S 9S 10S", on=0)
        )
    )
    game.places(THREE)
    game.answers("Cy")
    game.table.lays(2, "AS AH 2C 3D 4D").lays(0, "KH QC").lays(1, "JD")
    assert len(game.now.hand.spreads[0].spread.cards) == 7
    assert (game.output.offer.result.totals, game.fouls) == ((20, 10, 11), {})


def test_a_skipped_hand_is_left_alone_and_the_next_is_followed():
    game = with_a_spread()
    game.answers("Skip this hand")
    game.table.turn(1, "QH")
    assert (game.now.hand, game.output.question) == (None, None)
    assert game.output.waiting.startswith("The camera isn't following this hand")
    game.table.clears().discards(2, "3C")
    assert game.now.hand.top == "3C"


def test_a_lone_card_at_the_start_is_taken_for_the_upcard_unless_someone_had_played():
    on_time, late = started_after(lambda table: table), started_after(lambda table: table.turn(0, "KS"))
    on_time.table.turn(0, "KS")
    on_time.answers("Nobody had played")
    assert (on_time.log, on_time.now.wait("Ana"), on_time.output.question) == (["Ana discarded K♠"], 1, None)
    late.table.turn(1, "QH")
    late.answers("Cy")
    late.table.turn(2, "JC")
    assert (late.log[1:], late.output.unknown_waits) == (["Cy discarded J♣"], {0, 1, 2})


def test_if_nobody_says_whether_the_deal_was_missed_no_foul_is_called_and_the_winner_is_in_doubt():
    game = started_after(lambda table: table.turn(0, "KS"))
    game.table.lays(1, "AS 2H 4C 6D 9S", lies_for=3).takes_back(1, row=0, cards=5)
    game.table.draws(1).lays(1, "4S 5S 6S").lays(1, "9H 9C 9D").wait(1)
    assert (game.output.question, game.fouls) == (None, {})
    assert game.output.warning.message == "The camera didn't see the deal. Check who won."


def scramble(game, cards=("AS 9H", "JD 2H", "QS 4H")):
    """Leaves cards lying that no move explains, turn after turn."""
    for player, (group, discard) in enumerate(zip(cards, ["KS", "KH", "KC"], strict=True)):
        game.table.draws(player).lays(player, group).discards(player, discard)
    game.table.wait(4)


def test_once_it_is_lost_it_says_so_and_enters_nothing_until_it_is_told_whose_turn_it_is():
    game = CameraGame(THREE)
    scramble(game)
    assert game.output.question.text == LOST
    entered = game.log
    game.table.turn(0, "9D").draws(1).lays(1, "JS JH JC").discards(1, "QD").wait(9)
    assert (game.log, list(game.questions.values())) == (entered, [LOST])
    game.answers("Cy")
    game.answers("Ben")
    game.table.turn(2, "10D")
    assert (game.now.hand.spreads[0].owner, game.log[-1], game.output.question) == (
        1,
        "Cy discarded 10♦",
        None,
    )


def test_a_lost_hand_that_is_played_out_is_offered_with_a_warning():
    game = CameraGame(THREE)
    scramble(game)
    game.update().table.draws(0).lays(0, "5S 6S 7S").lays(0, "JS JH JC").wait(1)
    assert (game.output.offer.result.winners, game.output.question) == ((0,), None)
    assert game.output.warning.message == "The camera lost track of this hand. Check who won."


def test_if_it_is_lost_again_it_leaves_the_hand_to_the_players():
    game = CameraGame(THREE)
    scramble(game)
    game.answers("Ana")
    scramble(game, ("AH 9S", "JC 2S", "QH 4S"))
    assert list(game.update().questions.values()).count(LOST) == 1
    assert game.output.waiting.startswith("The camera isn't following this hand")


def test_a_start_while_the_pile_is_bare_is_late_if_a_spread_is_down():
    game = started_after(lambda table: table.draws(0, "discard").lays(0, "4S 5S 6S"))
    game.table.discards(0, "KD")
    assert (game.now.hand, game.output.question.text) == (None, JOINED)


def test_a_discard_that_lands_as_the_players_say_whose_turn_it_is_makes_it_ask_again():
    game = with_a_spread()
    game.places(THREE)
    game.table.wait(3).turn(1, "QH", lies_for=0.25)
    game.answers("Cy")
    game.table.wait(2)
    assert game.output.question.text == "Someone discarded while you were answering. Whose turn is it now?"
    game.answers("Cy")
    game.table.turn(2, "JC")
    assert (game.log[-1], len(game.now.hand.spreads), game.output.question) == ("Cy discarded J♣", 1, None)


def test_a_restarted_camera_does_not_take_an_uncovered_discard_for_a_new_one():
    game = CameraGame()
    game.table.turn(0, "KH")
    game.table.turn(1, "9S")
    game.follower = game.update().follower.for_new_camera()
    game.table.wait(2)
    game.answers("Nobody had played")
    game.table.draws(0, "discard").wait(2)
    assert (game.log, game.output.question) == (["Ana discarded K♥", "Ben discarded 9♠"], None)


@pytest.mark.parametrize("hidden_seconds", [0, 3])
def test_a_restarted_camera_that_finds_another_card_on_the_pile_asks_whose_turn_it_is(hidden_seconds):
    game = CameraGame(THREE)
    game.table.turn(0, "KH")
    game.follower = game.update().follower.for_new_camera()
    game.table.turn(1, "9S").turn(2, "8C").views.clear()
    pile, game.table.pile = game.table.pile, []
    game.table.wait(hidden_seconds)
    game.table.pile = [replace(card, still_since=game.table.now) for card in pile]
    game.table.wait(6)
    assert game.output.question.text.startswith("The camera was off for part of this hand. If anyone")
    game.answers("Ana")
    game.table.turn(0, "QD")
    assert (game.log[0], game.log[-1], game.output.question) == ("Ana discarded K♥", "Ana discarded Q♦", None)


@pytest.mark.parametrize(
    "restart", [MatchFollower.for_new_camera, lambda _: MatchFollower()], ids=["camera", "server"]
)
def test_after_a_restart_nothing_is_entered_until_it_is_told_whose_turn_it_is(restart):
    game = CameraGame(THREE)
    game.table.draws(0).lays(0, "9S 9C 9H").discards(0, "10D")
    entered, game.follower = game.log, restart(game.follower)
    game.table.draws(1).lays(1, "4D 5D 6D").discards(1, "5C").draws(2).lays(2, "7D", on=1).discards(2, "10H")
    game.table.views.clear()
    game.table.wait(6)
    assert game.output.question.text.startswith("The camera was off for part of this hand.")
    assert game.log == entered
    game.answers("Ana")
    game.answers("Ben")
    game.table.turn(0, "KC")
    owners = [laid.owner for laid in game.now.hand.spreads]
    assert (owners, game.log[-1], game.output.offer) == ([0, 1], "Ana discarded K♣", None)


def restarted_with_a_spread():
    game = CameraGame(opening_wait=0)
    game.table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD")
    game.follower = game.update().follower.for_new_camera()
    return game


def test_after_turns_that_it_missed_it_warns_that_it_may_not_see_a_player_go_out():
    game = restarted_with_a_spread()
    game.table.draws(1).lays(1, "7S", on=0).discards(1, "QH").views.clear()
    game.table.wait(6)
    game.answers("Ana")
    game.table.turn(0, "KC").draws(1).lays(1, "9H 9C 9D").lays(1, "8S", on=0).discards(1, "JD").wait(2)
    assert (game.now.seat("Ben").count, game.output.offer) == (1, None)
    assert game.output.warning.message.endswith("If it doesn't see a player go out, tap in who won.")


@pytest.mark.parametrize(
    ("answer", "last_warning"),
    [("Nobody had played", []), ("Ben", ["The camera was off for part of this hand. Check who won."])],
)
def test_a_winner_is_in_doubt_after_a_restart_unless_nobody_had_played(answer, last_warning):
    game = restarted_with_a_spread()
    game.table.wait(6)
    game.answers(answer)
    game.table.draws(1).lays(1, "9H 9C 9D").lays(1, "JH QH KH").wait(3)
    assert game.output.offer.result.winners == (1,)
    assert list(game.warnings.values())[-1:] == last_warning
