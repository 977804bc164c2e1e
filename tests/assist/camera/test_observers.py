from dataclasses import replace

import pytest

from card_vision.video.snapshot import UnreadPatch
from referee.assist.camera.observers.table_observer import TableObserver
from referee.rules.model.house_rules import HouseRules
from support.camera_game import CameraGame
from support.simulated_table import PILE, SimulatedTable

ANA, BEN = "AS 2H 3C 4D 6S", "KS QH 9C 8D 7S"


def observe(table, **settings):
    """Returns a log for each hand, as when nobody has confirmed the ending of any."""
    observer, rules = TableObserver(), HouseRules.of(**settings)
    for snapshot in table.views:
        observer.update(snapshot, rules, hand_is_over=False)
    return observer.logs


def discards(log):
    return ["unread" if each.face.is_unread else each.face.name for each in log.discards()]


def blind_since(table, start):
    """The tracker repeats the cards that it last read, and then finds every card anew."""
    last = [view for view in table.views if view.timestamp < start][-1]
    table.views = [
        view if view.timestamp < start else replace(last, timestamp=view.timestamp, is_blind=True)
        for view in table.views
    ]
    for cards in table.pile, *table.rows:
        cards[:] = [table._card(card.name, card.position, None, card.whole) for card in cards]
    return table.wait(2)


def unread_for(table, seconds, place, **how):
    patch, seen = UnreadPatch(place, 0.1, table.now, **how), len(table.views)
    table.wait(seconds)
    table.views[seen:] = [replace(view, unread=(patch,)) for view in table.views[seen:]]
    return table


def test_a_short_hand_that_ends_in_a_showdown_is_not_merged_with_the_next():
    table = SimulatedTable().discards(1, "2D").turn(0, "JD").lays(1, BEN).lays(0, ANA)
    assert list(map(discards, observe(table.clears(4).discards(0, "3H")))) == [["2D", "JD"], ["3H"]]


def test_a_hand_that_is_laid_down_and_picked_up_over_an_empty_pile_does_not_end_the_hand():
    table = SimulatedTable().discards(1, "2D").draws(0, "discard").lays(0, ANA).takes_back(0, 0, 5)
    assert list(map(discards, observe(table.wait(9).discards(0, "3C")))) == [["2D", "3C"]]


def test_saying_that_a_hand_is_still_going_does_not_merge_two_later_hands():
    game = CameraGame()
    for upcard, spread in ("3C", "5S 5D 5H"), ("4C", "6S 6D 6H"):
        game.table.draws(0).lays(0, spread).discards(0, "KD").turn(1, "8C").clears(9).discards(1, upcard)
    game.answers(game.output.question.answers[-1])
    first, last = game.follower._observer.logs
    assert ("3C" in discards(first), discards(last)) == (True, ["4C"])


def test_all_that_came_while_the_camera_was_blind_is_marked_as_unwatched():
    table = SimulatedTable().discards(1, "2D").draws(0).lays(0, "5S 5D 5H").discards(0, "KD").wait(4)
    start = table.now
    table.turn(1, "8C").draws(0).lays(0, "9S 9D 9H").discards(0, "QD")
    seconds = table.now - start
    (log,) = observe(blind_since(table, start).turn(1, "JC"))
    *_, discard, after = log.discards()
    unwatched = [each.unwatched_seconds for each in (log.laid()[-1], discard, after)]
    assert unwatched == pytest.approx([seconds, seconds, 0], abs=0.5)


def test_a_hand_that_was_dealt_while_the_camera_was_blind_is_a_new_hand_and_joined_late():
    table = SimulatedTable().discards(1, "2D").draws(0).lays(0, "5S 5D 5H").discards(0, "KD").wait(4)
    start = table.now
    _, new = observe(blind_since(table.clears().discards(0, "3H").turn(1, "8C"), start))
    assert (discards(new), new.discards()[0].predates_camera) == (["8C"], True)


def test_a_discard_that_cannot_be_read_is_observed_once_and_the_card_under_it_was_not_lifted():
    table = SimulatedTable().discards(1, "2D").draws(0).discards(0, "KD", seen=False, lies_for=0)
    (log,) = observe(unread_for(table, 6, PILE).turn(1, "8C"))
    assert (discards(log), log.discards()[0].was_lifted) == (["2D", "unread", "8C"], False)


def test_an_unread_discard_that_is_read_at_last_counts_once():
    table = SimulatedTable().discards(1, "2D").draws(0).discards(0, "KD", seen=False, lies_for=0)
    unread_for(table, 4, PILE)._shows_from[table.pile[-1].track_ids] = table.now
    assert discards(observe(table.wait(1))[0]) == ["2D", "KD"]


@pytest.mark.parametrize(("jokers", "faces"), [(True, 3), (False, 2)])
def test_an_unread_card_joins_the_cards_that_it_was_laid_with_if_it_may_be_a_joker(jokers, faces):
    table = SimulatedTable().discards(1, "2D").draws(0).lays(0, "5S 5D", lies_for=1)
    (log,) = observe(unread_for(table, 4, table.rows[0][0].position, may_be_joker=True), jokers=jokers)
    assert [len(each.faces) for each in log.laid()] == [faces]
