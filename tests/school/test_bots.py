from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from support.family import house_rules
from support.table import play
from tonk_school import bots, coach, odds, simulate
from tonk_school.dealer import Sight
from tonk_school.play import dealt, next_move


def sight(cards, *lines, **settings):
    """Ben's view, with these cards in his hand."""
    table = play(*lines, **settings)
    return Sight(table.match, table.hand, 1, table.moves(f"Ben spreads {cards}")[0].cards)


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


def chance(total, *lines, **settings):
    return odds.chance(odds.Outlook(play(*lines, **settings).match, 0, total, ()))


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
