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


def blind_since(table, start, arms_show=False):
    """The tracker repeats the cards that it last read, and then finds every card anew."""
    last = [view for view in table.views if view.timestamp < start][-1]
    table.views = [
        replace(view, cards=last.cards, arms=view.arms * arms_show, is_blind=True)
        if view.timestamp >= start
        else view
        for view in table.views
    ]
    for cards in [] if arms_show else (table.pile, *table.rows):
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


def test_turns_are_counted_by_the_arms_through_a_blur_and_the_top_card_is_named_after_it():
    game = CameraGame()
    start = game.table.turn(0, "KD").now
    game.table.turn(1, "8C").draws(0, "discard").lays(0, "9S 9D 9H").discards(0, "QD").turn(1, "4H").draws(0)
    blind_since(game.table, start, arms_show=True).discards(0, "JC").wait(8)
    assert game.log[1:] == [
        "Ben's turn ended",
        "Ana spread 9♥ 9♠ 9♦",
        "Ana's turn ended",
        "Ben discarded 4♥",
        "Ana discarded J♣",
    ]
    assert game.questions == {}


def test_a_hand_that_was_dealt_while_the_camera_was_blind_is_a_new_hand_and_joined_late():
    table = SimulatedTable().discards(1, "2D").draws(0).lays(0, "5S 5D 5H").discards(0, "KD").wait(4)
    start = table.now
    _, new = observe(blind_since(table.clears().discards(0, "3H").turn(1, "8C"), start))
    assert (discards(new), new.discards()[0].predates_camera) == (["8C"], True)


def test_a_discard_that_cannot_be_read_is_observed_once_and_the_card_under_it_was_not_lifted():
    table = SimulatedTable().discards(1, "2D").draws(0).discards(0, "KD", seen=False, lies_for=0)
    (log,) = observe(unread_for(table, 6, PILE).turn(1, "8C"))
    assert (discards(log), log.discards()[0].was_lifted) == (["2D", "unread", "8C"], False)


def test_a_pile_whose_top_card_cannot_be_read_is_not_a_cleared_table():
    table = (
        SimulatedTable().discards(1, "2D").turn(0, "9H").turn(1, "4S").turn(0, "KD", seen=False, lies_for=0)
    )
    assert len(observe(unread_for(table, 12, PILE).turn(1, "8C"))) == 1


def test_part_of_a_spread_is_not_taken_for_the_pile_when_the_camera_starts_with_none():
    table = SimulatedTable().lays(0, "5S 5D")
    table.views = [replace(table.views[-1], timestamp=table.now)]
    assert discards(observe(table.wait(2).discards(0, "KD"))[0]) == ["KD"]


def test_the_first_discard_is_not_taken_for_an_upcard_that_could_not_be_read():
    table = unread_for(SimulatedTable(), 4, PILE).turn(0, "KD")
    assert discards(observe(table)[0]) == ["unread", "KD"]


def test_cards_that_are_found_together_after_a_blur_are_separate_plays_if_they_came_apart():
    table = SimulatedTable().discards(1, "2D").draws(0).lays(0, "5S 6S 7S").discards(0, "KD").wait(4)
    start = table.now
    table.draws(1).lays(1, "8S", on=0).discards(1, "JD").draws(0).lays(0, "9S", on=0)
    (log,) = observe(blind_since(table, start, arms_show=True))
    assert [[face.name for face in each.faces if face.fresh] for each in log.laid()[1:]] == [["8S"], ["9S"]]


def test_an_unread_discard_that_is_read_at_last_counts_once():
    table = SimulatedTable().discards(1, "2D").draws(0).discards(0, "KD", seen=False, lies_for=0)
    unread_for(table, 4, PILE)._shows_from[table.pile[-1].track_ids] = table.now
    assert discards(observe(table.wait(1))[0]) == ["2D", "KD"]


def test_a_discard_that_inherits_the_track_of_a_faint_corner_is_not_dated_from_it():
    table = SimulatedTable().discards(1, "2D")
    faint = replace(
        table._card("KD", PILE, table.side(1)), confidence=0.4, still_since=table.pile[0].still_since
    )
    table.rows.append([faint])
    table.wait(1).rows.pop()
    landed_at = table.draws(0).discards(0, "KD", lies_for=0).now
    table.pile[-1] = replace(faint, confidence=0.99, whole=True)
    discard = observe(table.wait(2))[0].discards()[-1]
    assert discard.timestamp == pytest.approx(landed_at, abs=1)
    assert discard.brought_from == pytest.approx(table.side(0), abs=20)


def test_a_faint_corner_that_proves_to_be_a_whole_card_is_one_discard():
    table = SimulatedTable().discards(1, "2D").draws(0).discards(0, "KD", lies_for=0)
    table.reads_as(table.pile, {"KD": 0.95}, confidence=0.7, whole=False).wait(2)
    (log,) = observe(table.reads_as(table.pile, {"KD": 0.95}, confidence=0.9, whole=True).wait(1))
    assert (discards(log), len(log.observations)) == (["2D", "KD"], 2)


def test_a_faint_discard_that_is_read_better_after_the_next_arm_passes_keeps_its_own_arm():
    table = SimulatedTable().discards(1, "2D").draws(0).discards(0, "KD", lies_for=0)
    table.reads_as(table.pile, {"KD": 0.8}, confidence=0.7, whole=False).wait(2)._reach(1, PILE)
    (log,) = observe(table.reads_as(table.pile, {"KD": 0.95}, confidence=0.9).wait(1))
    assert log.chronological()[-1].brought_from == pytest.approx(table.side(0), abs=20)


def test_a_card_that_is_detected_for_a_moment_beside_a_spread_is_no_foul():
    game = CameraGame(hand_size=7)
    game.table.draws(0).lays(0, "7S 8S 9S 3S", lies_for=1).rows[0].pop()
    game.table.wait(3)
    assert (game.log, game.fouls) == (["Ana spread 7♠ 8♠ 9♠"], {})


def test_a_hit_just_after_the_camera_starts_is_not_part_of_the_spread_that_lay_there():
    table = SimulatedTable().discards(1, "2D").lays(0, "5S 5D 5H")
    table.views = [replace(table.views[-1], timestamp=table.now)]
    (log,) = observe(table.wait(1).lays(1, "5C", on=0))
    assert [sum(face.fresh for face in each.faces) for each in log.laid()] == [3, 1]


@pytest.mark.parametrize(("jokers", "faces"), [(True, 3), (False, 2)])
def test_an_unread_card_joins_the_cards_that_it_was_laid_with_if_it_may_be_a_joker(jokers, faces):
    table = SimulatedTable().discards(1, "2D").draws(0).lays(0, "5S 5D", lies_for=1)
    (log,) = observe(unread_for(table, 4, table.rows[0][0].position, may_be_joker=True), jokers=jokers)
    assert [len(each.faces) for each in log.laid()] == [faces]


def with_a_spread():
    table = SimulatedTable().discards(1, "2D").draws(0).lays(0, "5S 5D 5H").discards(0, "KD")
    return table.turn(1, "8C").wait(2)


@pytest.mark.parametrize("upcard", ["3H", "5S"])
@pytest.mark.parametrize("bare_seconds", [0, 1.5])
def test_spreads_that_do_not_come_back_were_gathered_up_however_briefly_the_table_was_bare(
    bare_seconds, upcard
):
    table = with_a_spread().clears(bare_seconds).discards(0, upcard).turn(1, "JD")
    assert list(map(discards, observe(table))) == [["2D", "KD", "8C"], [upcard, "JD"]]


def test_an_upcard_that_takes_the_track_of_an_earlier_discard_starts_a_hand_if_the_spreads_are_gone():
    table = with_a_spread()
    discard = table.pile[1]
    table.clears().pile = [replace(discard, still_since=table.now)]
    assert list(map(discards, observe(table.wait(2).turn(1, "JD"))))[1:] == [["KD", "JD"]]


def test_a_spread_that_was_down_before_the_camera_started_counts_though_no_discard_followed():
    table = with_a_spread()
    table.pile, *table.rows = ([replace(c, still_since=0) for c in row] for row in (table.pile, *table.rows))
    table.views.clear()
    assert list(map(discards, observe(table.wait(3).clears(1).discards(0, "3H").wait(1)))) == [["8C"], ["3H"]]


@pytest.mark.parametrize("shift", [0, 0.3])
def test_spreads_that_come_back_just_after_the_pile_were_not_gathered_up(shift):
    table = with_a_spread()
    top, rows = table.pile[-1], table.rows
    table.clears(0.25).pile = [replace(top, still_since=table.now)]
    table.wait(1).rows = rows
    assert len(observe(table.moves(0, rows[0], by=(shift, 0)).turn(0, "JD"))) == 1
