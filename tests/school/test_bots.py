from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.rules import Card, parse_cards
from referee.rules.model.moves import Draw, Drop
from referee.rules.play.decide import decide
from support.family import house_rules
from support.table import Position, play
from tonk_school import bots, coach, odds, simulate
from tonk_school.autoplay import dealt, next_move
from tonk_school.dealer import PlayerView


def sight(cards, *lines, **settings):
    """Ben's view, with these cards in his hand."""
    table = play(*lines, **settings)
    return PlayerView(table.match, table.hand, 1, table.moves(f"Ben spreads {cards}")[0].cards)


def test_the_bot_beats_the_baseline_in_seven_hands_of_ten():
    assert simulate.bot_win_rate(2000, seed=3) >= 0.7


@settings(max_examples=150)
@given(house_rules, st.integers(2, 4), st.integers(0, 2**32))
def test_under_any_rules_a_bot_sees_no_shuffle_and_makes_no_refused_move(rules, players, seed):
    def watched(view):
        assert view.hand.deck == view.match.hand.deck == ()
        assert len(view.cards) == view.hand.seats[view.player].count
        assert coach.advise(view).move == bots.choose(view)
        return bots.choose(view)

    dealer = dealt(simulate.table_of(players, rules), Random(seed))
    while move := next_move(dealer, dict.fromkeys(range(players), watched)):
        dealer.play(move)
    assert len(dealer.match.finished) == 1


def test_the_coach_adds_nothing_up_for_one_card():
    assert coach.advise(sight("4S", "Ana discards 6S")).points[0] == ("Count", "You hold 4.")


def test_the_coach_walks_through_a_turn():
    before = coach.advise(sight("4S 5S KD QC 9H", "Ana discards 6S"))
    assert before.points == [
        ("Count", "4 + 5 + 10 + 10 + 9 = 38."),
        ("Check the wait", "Ben must wait 2 more turns: nobody drops before round 3."),
        ("Draw", "Take the 6♠: it makes a spread."),
    ]
    after = coach.advise(sight("4S 2D KD QC 9H QH", "Ana discards", "Ben draws stock"))
    assert after.points[1:] == [
        ("Look for a spread or a hit", "There is none."),
        ("Discard high", "Throw the K♦."),
    ]
    assert (
        coach.advise(sight("AS AD 2C 2D 3H", "Ana discards", opening_wait=0)).points[1][1].endswith("Drop.")
    )


def coached(cards, *lines):
    """Ben's turn as the coach plays it, in a hand dealt so that he holds these cards."""
    table = play(*lines, opening_wait=0)
    held, said = list(parse_cards(cards)), []
    while table.hand and table.turn == "Ben":
        advice = coach.advise(PlayerView(table.match, table.hand, 1, tuple(held)))
        move = advice.move
        said += advice.points
        if isinstance(move, Draw):
            held.append(table.hand.top if move.source == "discard" else Card("QD"))
        else:
            held = [
                card for card in held if card not in getattr(move, "cards", [getattr(move, "card", None)])
            ]
        table = Position(decide(table.match, [move]).match)
    return table, said


def test_the_coach_lays_two_spreads_where_the_largest_would_spoil_the_second():
    table, _ = coached("7H 8H 9H 10H 10S 10D", "Ana discards", "Ben draws stock")
    assert (table.winners, table.result.ending) == (["Ben"], "tonk_out")


def test_the_coach_hits_first_where_a_spread_would_take_the_card_that_the_hit_needs():
    lines = ("Ana spreads 4S 5S 6S", "Ana discards", "Ben draws stock")
    table, _ = coached("7S 7H 7D 7C 8S 9S", *lines)
    assert (table.winners, table.result.ending) == (["Ben"], "tonk_out")


DOWN_TO_ONE = ("Ana spreads 2S 3S 4S", "Ana discards", "Ben spreads 9C 10C JC QC", "Ben discards")


@pytest.mark.parametrize(
    ("card", "top", "ending"),
    [("AS", "KH", "last_card"), ("AS", "5S", "tonk_out"), ("AH", "5S", "last_card")],
)
def test_with_a_sure_way_out_the_coach_draws_hits_and_goes_out_rather_than_drop(card, top, ending):
    table, said = coached(card, *DOWN_TO_ONE, f"Ana discards {top}")
    assert (table.winners, table.result.ending, said[1][0]) == (["Ben"], ending, "Go out")


def test_with_no_way_out_the_coach_still_drops_on_a_low_card():
    table = play(*DOWN_TO_ONE, "Ana discards KH", opening_wait=0)
    assert coach.advise(PlayerView(table.match, table.hand, 1, (Card("AH"),))).move == Drop(1)


def chance(total, *lines, **settings):
    return odds.chance(odds.DropSituation(play(*lines, **settings).match, 0, total, ()))


def test_a_drop_is_a_worse_bet_when_higher_later_or_against_fewer_cards():
    rounds = ["Ana discards", "Ben discards"] * 6
    assert (
        chance(10)
        > chance(20)
        > chance(20, *rounds)
        > chance(20, *rounds, "Ana discards", "Ben spreads 4S 5S 6S", "Ben discards")
    )


def test_what_is_certain_is_called_certain():
    assert (chance(4), chance(50)) == (1, 0)
    assert chance(4, final_turns=True) < 1
    assert odds.in_words(0.72) == "likely to win (it wins about 7 times in 10)"


def test_the_odds_hold_on_fresh_games():
    """A quick run. The figures in the docs come from a long one."""
    tenths = simulate.calibration(2500, seed=11)
    assert len(tenths) == 10
    assert all(abs(predicted - won) < 2 / drops**0.5 for drops, predicted, won in tenths.values())


def test_fitting_gives_one_weight_for_each_input():
    assert len(simulate.fit_weights(60, seed=1)) == len(odds._weights())
