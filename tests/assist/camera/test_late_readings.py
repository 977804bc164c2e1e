"""Cards that are read late, after a blur or lying unread, or that the tracker confuses for a moment."""

from contextlib import contextmanager
from dataclasses import replace

from card_vision.video.snapshot import UnreadPatch
from support.camera_game import CameraGame
from support.simulated_table import CARD_SIZE


@contextmanager
def blurred(game):
    """Only arms show meanwhile."""
    game.update()
    yield game.table
    game.table.views = [replace(view, cards=(), is_blind=True) for view in game.table.views]
    game.table.wait(4)


def passed_over(table, row, player):
    """Gives the row's cards the time and arm of a hand that passes over them now."""
    table.rows[row][:] = [
        replace(card, still_since=table.now, brought_from=table.side(player)) for card in table.rows[row]
    ]


def a_round_in():
    game = CameraGame()
    game.table.turn(0, "KS").turn(1, "KH")
    return game


def test_a_spread_and_a_hit_during_a_blur_go_to_the_hands_that_stopped_there():
    game = a_round_in()
    with blurred(game) as table:
        table.reach_seconds = 0.75
        table.draws(0).lays(0, "4S 5S 6S").discards(0, "KD")
        table.rows[0][-1] = replace(table.rows[0][-1], whole=False)
        table.draws(1).lays(1, "7S", on=0).discards(1, "QD").turn(0, "QH", lies_for=0)
        passed_over(table, 0, player=0)
        table.wait(2)
    assert game.log[2:] == [
        "Ana spread 4♠ 5♠ 6♠",
        "Ana's turn ended",
        "Ben hit 7♠",
        "Ben's turn ended",
        "Ana discarded Q♥",
    ]


def test_taking_a_discard_during_a_blur_does_not_end_the_turn():
    game = a_round_in()
    with blurred(game) as table:
        table.draws(0, "discard").wait(1).lays(0, "JH QH KH").discards(0, "KD").turn(1, "QD")
    assert game.log[2:] == ["Ana spread J♥ Q♥ K♥", "Ana's turn ended", "Ben discarded Q♦"]


def test_a_spread_that_lay_unread_until_it_was_hit_belongs_to_the_player_who_laid_it():
    game = a_round_in()
    table = game.table.draws(0).lays(0, "4S 5S 6S", lies_for=0)
    spread, table.rows[0] = table.rows[0], []
    table.unread = [UnreadPatch(spread[1].position, CARD_SIZE, table.now, brought_from=table.side(0))]
    table.wait(2).discards(0, "KD").draws(1).lays(1, "7S", on=0, lies_for=0)
    hit = replace(table.rows[0][0], position=(spread[2].position[0] + 0.02, spread[2].position[1]))
    table.rows[0], table.unread = [*(replace(card, whole=False) for card in spread), hit], []
    passed_over(table, 0, player=1)
    table.wait(2).discards(1, "QD")
    assert game.log[2:] == ["Ana spread 4♠ 5♠ 6♠", "Ana discarded K♦", "Ben hit 7♠", "Ben discarded Q♦"]


def test_a_discard_keeps_its_name_when_the_card_beneath_is_given_one_of_its_corners():
    game = CameraGame()
    table = game.table.turn(0, "QH").turn(1, "10H")
    (under, top), last = table.pile[-2:], table.views[-1]
    top = replace(top, track_ids=top.track_ids | {90})
    mixed = replace(under, track_ids=under.track_ids | {91}), top
    with_corner = (replace(top, track_ids=top.track_ids | {91}),)
    table.views += [replace(last, cards=cards) for cards in (with_corner, mixed)]
    assert game.log == ["Ana discarded Q♥", "Ben discarded 10♥"]
