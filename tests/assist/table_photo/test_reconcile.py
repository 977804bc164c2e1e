import pytest

from referee.assist.table_photo import play_timing
from referee.assist.table_photo.reconcile import read_groups, reconcile_photo
from referee.rules.model.moves import CorrectTracking
from referee.rules.refusals import Invalid, WrongPhase
from support.photo_answers import photo
from support.table import play, seated

THREE = "Ana Ben Cy"
A_ROUND = ("Ana spreads 4S 5S 6S", "Ana discards", "Ben discards", "Cy discards")
ROUND_OF_TWO = ("Ana discards", "Ben discards")
MISMATCH = "The photo doesn't match the moves so far. "


def answered(table, reading, *answers):
    """Returns the result of a photo, and the questions that were asked."""
    groups, chosen, asked = read_groups(reading, table.match), [], []
    for answer in answers:
        question = reconcile_photo(table.match, groups, chosen).question
        asked.append(question.text)
        chosen.append(question.answers.index(answer))
    done = reconcile_photo(table.match, groups, chosen)
    assert done.question is None
    return done, asked


def caught_up(table, reading, *answers):
    """Confirms the turn, and returns the position after the photo and the other questions."""
    done, asked = answered(table, reading, "Yes", *answers)
    assert done.problems == ()
    return table.then(*done.step), asked[1:]


def problems_of(table, reading, *answers):
    done, _ = answered(table, reading, *answers)
    assert done.step == ()
    return done.problems


def test_a_photo_with_nothing_new_asks_and_enters_nothing():
    assert problems_of(play(*A_ROUND, players=THREE), photo("4S 5S 6S", "KD")) == ()


def test_a_hit_asks_who_and_when_since_both_change_a_wait():
    table = play(*A_ROUND, *A_ROUND[1:], players=THREE, opening_wait=0)
    assert caught_up(table, photo("4S 5S 6S 7S"), "Ben", "2 of their turns ago")[0].wait("Ana") == 0
    after, asked = caught_up(table, photo("4S 5S 6S 7S"), "Ben", "On their last turn")
    assert asked == ["Who hit 7♠?", "Ben hit 7♠. When?"]
    assert (after.wait("Ana"), after.seat("Ben").count, after.turn) == (1, 4, "Ana")


def test_a_hit_that_brings_no_wait_still_asks_whose_card_it_was():
    table = play(*A_ROUND, *A_ROUND[1:], players=THREE, preset="playmore")
    after, asked = caught_up(table, photo("3S 4S 5S 6S"), "Cy")
    assert (asked, after.seat("Cy").count, after.hand.drawn) == (["Who hit 3♠?"], 4, False)


def test_a_new_spread_asks_only_whose_it_is():
    table = play(*A_ROUND, *A_ROUND[1:], players=THREE, opening_wait=0)
    after, asked = caught_up(table, photo("4S 5S 6S", "9H 9C 9D"), "Cy")
    assert (asked, after.hand.spreads[1].owner, after.turn) == (["Who spread 9♥ 9♣ 9♦?"], 2, "Ana")


def test_the_player_who_is_up_is_asked_whether_it_was_this_turn():
    table = play(*ROUND_OF_TWO * 5)
    earlier, _ = caught_up(table, photo("9H 9C 9D"), "Ana", "Earlier than that")
    assert (earlier.seat("Ana").count, earlier.allows("Ana drops")) == (2, True)
    now, _ = caught_up(table, photo("9H 9C 9D"), "Ana", "Just now, on this turn")
    assert (now.seat("Ana").count, now.hand.drawn) == (3, True)


def test_a_spread_can_be_dated_five_turns_back():
    table = play(*ROUND_OF_TWO * 6, opening_wait=0, spread_wait=6)
    assert caught_up(table, photo("9H 9C 9D"), "Ben", "5 of their turns ago")[0].wait("Ben") == 2


def test_a_long_new_spread_asks_whether_it_was_hit():
    table = play(*ROUND_OF_TWO, opening_wait=0)
    after, asked = caught_up(table, photo("5S 5D 5H 5C"), "Ben", "Yes: 5♣", "Ana")
    assert asked == ["Whose spread is 5♠ 5♦ 5♥ 5♣?", "Was any of 5♠ 5♦ 5♥ 5♣ a hit?", "Who hit 5♣?"]
    assert (after.wait("Ben"), after.seat("Ben").count) == (1, 2)
    assert caught_up(table, photo("5S 5D 5H 5C"), "Ben", "No, they went down together")[0].wait("Ben") == 0


def test_three_cards_that_continue_a_run_are_hits_on_it():
    table = play(*A_ROUND, players=THREE)
    after, _ = caught_up(table, photo("4S 5S 6S 7S 8S 9S"), "Ben", "Ben", "Cy")
    assert (len(after.hand.spreads), after.seat("Ben").count, after.seat("Cy").count) == (1, 3, 4)


def test_a_spread_may_hold_the_last_named_discard():
    table = play("Ana discards", "Ben discards", "Cy discards 9H", players=THREE)
    after, _ = caught_up(table, photo("9H 9C 9D"), "Ana")
    assert (after.hand.spreads[0].owner, after.seat("Ana").count, after.hand.drawn) == (0, 3, True)


def test_turns_that_were_not_tapped_are_added_only_as_the_players_say():
    table = play(players=THREE)
    turn = ("No, more turns were played", "Cy", "Round 2")
    done, asked = answered(table, photo("9H 9C 9D"), *turn, "Ben")
    after = table.then(*done.step)
    assert asked[0] == "Is it Ana's turn, in round 1?"
    assert done.found == ("Ben spread 9♥ 9♣ 9♦.", "Cy is up.")
    assert ([seat.wait for seat in after.hand.seats.values()], after.seat("Ben").count) == ([0, 0, 1], 2)


def test_answers_that_contradict_the_hand_enter_nothing_and_say_why():
    nines, table = photo("9H 9C 9D"), play("Ana discards", players=THREE)
    assert problems_of(table, nines, "Yes", "Cy") == (MISMATCH + "Cy hasn't had a turn yet.",)
    assert problems_of(table, nines, "No, fewer turns were played") == (
        MISMATCH + "Undo the extra turns and take another photo.",
    )
    table = play("Ana discards", "Ben spreads 4S 5S 6S", "Ben discards", "Ana discards 9H", "Ben discards")
    too_many = (MISMATCH + "With those answers, someone laid down more cards than they had.",)
    assert problems_of(table, nines, "Yes", "Ben") == too_many
    table = play(*A_ROUND, *A_ROUND[1:], players=THREE)
    assert problems_of(table, photo("3S 4S 5S 6S 7S", "9H 9C 9D"), "Yes", "Ben", "Ben", "Ben") == too_many


def test_a_count_that_the_players_corrected_is_not_lowered_twice():
    table = play(*ROUND_OF_TWO, CorrectTracking(card_counts=(5, 2)), *ROUND_OF_TWO)
    assert caught_up(table, photo("9H 9C 9D"), "Ben")[0].seat("Ben").count == 2


def test_a_spread_may_come_from_a_turn_that_a_correction_skipped():
    after, _ = caught_up(play(CorrectTracking(turn=2), players=THREE), photo("9H 9C 9D"), "Ben")
    assert (after.turn, after.hand.drawn, after.seat("Ben").count) == ("Cy", False, 2)


def test_a_photo_that_ends_the_hand_names_the_winner():
    done, _ = answered(play(*A_ROUND, players=THREE), photo("4S 5S 6S", "9H 9C 9D"), "Yes", "Ana")
    assert done.ending == "Ana wins"


def test_cards_that_only_look_like_a_spread_or_a_hit_can_be_left_out():
    table, reading = play(*A_ROUND, players=THREE), photo("4S 5S 6S 7S", "9H 9C 9D")
    assert problems_of(table, reading, "Yes", "Nobody, it's not a hit", "Nobody, it's not a spread") == ()


def test_a_hand_in_the_photo_is_left_out_and_not_named():
    assert problems_of(play(*A_ROUND, players=THREE), photo("9H 9C 9D KS 2C", "AS 3D")) == (
        "5 cards next to each other were skipped, because they don't make a spread.",
    )


def test_spreads_that_touch_are_told_apart():
    table = play(*A_ROUND, players=THREE)
    for reading in photo("4S 5S 6S 7S 7H 7D", "9H 9C 9D"), photo("7S 7H 7D 9H 9C 9D"):
        after, _ = caught_up(table, reading, "Ben", "Cy")
        assert sorted(laid.owner for laid in after.hand.spreads) == [0, 1, 2]


def test_a_hit_that_fits_two_touching_spreads_is_not_guessed():
    table = play("Ana spreads 4S 5S 6S", "Ana discards", "Ben spreads 7H 7C 7D")
    (problem,) = problems_of(table, photo("4S 5S 6S 7S 7H 7C 7D"))
    assert problem.startswith("It isn't clear which spread was hit.")


def test_a_card_that_was_entered_elsewhere_is_reported():
    buried = play("Ana discards 9H", "Ben draws stock", "Ben discards")
    assert problems_of(buried, photo("9H 9C 9D")) == (
        "9♥ is in a spread, but the app has it in the discard pile. Fix that move first.",
    )
    hit = play("Ana spreads 4S 5S 6S", "Ana discards", "Ben spreads 7H 7C 7D", "Ben hits 7S")
    assert problems_of(hit, photo("4S 5S 6S", "7H 7C 7D 7S")) == (
        "7♠ is on another spread, but the app has it in Ana's 4♠ 5♠ 6♠ 7♠. Fix that move first.",
    )


def test_a_search_that_is_too_large_stops_with_a_message(monkeypatch):
    monkeypatch.setattr(play_timing, "MAX_STATES", 3)
    (problem,) = problems_of(play(*ROUND_OF_TWO), photo("9H 9C 9D"), "Yes", "Ben")
    assert problem.startswith("That's too many new plays for one photo.")


def test_a_doubtful_card_takes_the_name_that_fits():
    table = play(*A_ROUND, players=THREE)
    reading = photo("4S 5S 6S 7C", doubtful={"7C": ("7H", "7S")})
    assert read_groups(reading, table.match) == (("4S", "5S", "6S", "7S"),)


def test_a_card_that_does_not_fit_is_named_and_not_entered():
    table = play(*A_ROUND, players=THREE)
    done = reconcile_photo(table.match, read_groups(photo("4S 5S 6S 8S"), table.match))
    assert (done.step, done.problems) == ((), ("You can't hit Ana's 4♠ 5♠ 6♠ with 8♠. Only 3♠ or 7♠ fits.",))


def test_an_answer_that_was_not_offered_and_a_photo_with_no_hand_in_play_are_refused():
    table = play(*A_ROUND, players=THREE)
    with pytest.raises(Invalid, match="has no answer 7"):
        reconcile_photo(table.match, read_groups(photo("9H 9C 9D"), table.match), [7])
    with pytest.raises(WrongPhase, match="Deal first"):
        read_groups(photo("9H 9C 9D"), seated().match)


def test_a_doubtful_card_is_never_one_that_the_deck_lacks():
    table = play(*A_ROUND, players=THREE, deck=40)
    reading = photo("9H 9C 6D", "QH QC QD", doubtful={"9H": ("6H",), "9C": ("6C",), "6D": ("9D",)})
    assert read_groups(reading, table.match) == (("6H", "6C", "6D"), ("QH", "QC", "QD"))


def test_a_spread_of_cards_that_the_deck_lacks_is_refused_with_a_reason():
    table = play(*A_ROUND, players=THREE, deck=40)
    done = reconcile_photo(table.match, read_groups(photo("9H 9C 9D"), table.match))
    assert (done.step, done.problems) == ((), ("9♥ isn't in a 40-card deck.",))


def test_a_deuce_hits_the_spread_that_it_lies_on():
    table = play("Ana spreads 4S 5S 6S", "Ana discards", "Ben spreads 9H 9C 9D", wild_deuces=True)
    after, _ = caught_up(table, photo("4S 5S 6S", "9H 9C 9D 2H"), "Ben")
    assert [len(laid.spread.cards) for laid in after.hand.spreads] == [3, 4]


def test_a_hit_goes_on_the_right_spread_when_both_start_with_a_joker():
    table = play("Ana spreads JK QS KS", "Ana discards", "Ben spreads JK QH KH", jokers=True)
    after, _ = caught_up(table, photo("QS KS", "10H QH KH"), "Ben")
    assert [len(laid.spread.cards) for laid in after.hand.spreads] == [3, 4]


def test_a_joker_that_was_tapped_in_is_passed_over_and_a_new_one_needs_a_tap():
    table = play("Ana spreads 4S JK 6S", jokers=True)
    assert problems_of(table, photo("4S JK 6S")) == ()
    assert problems_of(table, photo("4S 6S", "9H 9S JK")) == (
        "The cards with a joker were skipped. If they were played, tap them in.",
    )
