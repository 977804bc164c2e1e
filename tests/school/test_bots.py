import json
from random import Random

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.rules import Card, parse_cards
from referee.rules.model.moves import Draw, Drop, Hit
from referee.rules.play.decide import decide
from support.random_matches import house_rules
from support.samples import sample_size
from support.table import Position, play
from tonk_school import bots, coach, odds, simulate
from tonk_school.autoplay import deal_hand, next_move
from tonk_school.dealer import PlayerView


def bens_view(cards, *lines, **settings):
    """Returns Ben's view with these cards in his hand."""
    table = play(*lines, **settings)
    return PlayerView(table.match, table.hand, 1, table.moves(f"Ben spreads {cards}")[0].cards)


def test_the_bot_beats_the_baseline_in_seven_hands_of_ten():
    assert simulate.bot_win_rate(200, seed=3) >= 0.7


@settings(max_examples=sample_size(30))
@given(house_rules, st.integers(2, 4), st.integers(0, 2**32))
def test_under_any_rules_a_bot_sees_no_shuffle_and_makes_no_refused_move(rules, players, seed):
    def checked_bot(view):
        assert view.hand.deck == view.match.hand.deck == ()
        assert len(view.cards) == view.hand.seats[view.player].count
        move = bots.choose_move(view)
        assert coach.advise(view).move == move
        return move

    dealer = deal_hand(simulate.new_bot_match(players, rules), Random(seed))
    while move := next_move(dealer, dict.fromkeys(range(players), checked_bot)):
        dealer.play(move)
    assert len(dealer.match.finished) == 1


@pytest.mark.parametrize(
    ("cards", "lines", "advice"),
    [
        ("4S 5S KD QC 9H", ["Ana discards 6S"], "Take the 6♠. It makes a spread."),
        ("4S 2D KD QC 9H QH", ["Ana discards", "Ben draws stock"], "Discard the K♦. It's your highest card"),
        (
            "AS AD 2C 2D 3H",
            ["Ana discards"],
            "Drop. Your 9 wins about 95% of the time, even against Ana's 5 cards.",
        ),
        (
            "4S 2D KD QC 9H",
            ["Ana discards 8C"],
            "The 8♣ is no help. Don't drop yet. A count of 35 is too high.",
        ),
    ],
)
def test_the_coach_says_what_to_do_and_why(cards, lines, advice):
    given = coach.advise(bens_view(cards, *lines, opening_wait=0))
    assert advice in f"{given.action} {given.reason}"


def play_as_coached(cards, *lines):
    """Plays Ben's turn from these cards as the coach advises. Returns the position and the advice."""
    table = play(*lines, opening_wait=0)
    held, said = list(parse_cards(cards)), []
    while table.hand and table.turn == "Ben":
        advice = coach.advise(PlayerView(table.match, table.hand, 1, tuple(held)))
        move = advice.move
        said.append(f"{advice.action} {advice.reason}")
        if isinstance(move, Draw):
            held.append(table.hand.top if move.source == "discard" else Card("QD"))
        else:
            held = [
                card for card in held if card not in getattr(move, "cards", [getattr(move, "card", None)])
            ]
        table = Position(decide(table.match, [move]).match)
    return table, said


def test_the_coach_lays_two_spreads_where_the_largest_would_spoil_the_second():
    table, _ = play_as_coached("7H 8H 9H 10H 10S 10D", "Ana discards", "Ben draws stock")
    assert (table.winners, table.result.ending) == (["Ben"], "tonk_out")


def test_the_coach_hits_first_where_a_spread_would_take_the_card_that_the_hit_needs():
    lines = ("Ana spreads 4S 5S 6S", "Ana discards", "Ben draws stock")
    table, _ = play_as_coached("7S 7H 7D 7C 8S 9S", *lines)
    assert (table.winners, table.result.ending) == (["Ben"], "tonk_out")


DOWN_TO_ONE = ("Ana spreads 2S 3S 4S", "Ana discards", "Ben spreads 9C 10C JC QC", "Ben discards")


@pytest.mark.parametrize(
    ("card", "top", "ending"),
    [("AS", "KH", "last_card"), ("AS", "5S", "tonk_out"), ("AH", "5S", "last_card")],
)
def test_with_a_sure_way_out_the_coach_draws_hits_and_goes_out_rather_than_drop(card, top, ending):
    table, said = play_as_coached(card, *DOWN_TO_ONE, f"Ana discards {top}")
    assert (table.winners, table.result.ending, "get rid of every card" in said[0]) == (["Ben"], ending, True)


def test_with_no_way_out_the_coach_still_drops_on_a_low_card():
    table = play(*DOWN_TO_ONE, "Ana discards KH", opening_wait=0)
    assert coach.advise(PlayerView(table.match, table.hand, 1, (Card("AH"),))).move == Drop(1)


def drop_probability(total, *lines, **settings):
    return odds.win_probability(odds.DropSituation(play(*lines, **settings).match, 0, total, ()))


def test_a_drop_is_a_worse_bet_when_higher_later_or_against_fewer_cards():
    rounds = ["Ana discards", "Ben discards"] * 6
    assert (
        drop_probability(10)
        > drop_probability(20)
        > drop_probability(20, *rounds)
        > drop_probability(20, *rounds, "Ana discards", "Ben spreads 4S 5S 6S", "Ben discards")
    )


def test_a_certain_drop_has_probability_zero_or_one():
    assert (drop_probability(4), drop_probability(50)) == (1, 0)
    assert drop_probability(4, final_turns=True) < 1
    assert odds.describe_probability(0.72) == "likely to win (it wins about 7 times in 10)"


def test_the_odds_are_calibrated_on_games_that_they_were_not_fitted_to():
    """A small sample. The figures in the docs come from `python -m tonk_school.simulate odds`."""
    deciles = simulate.calibration(300, seed=11)
    assert len(deciles) == 10
    # Each decile is within three standard errors.
    for drops, predicted, won in deciles.values():
        assert abs(predicted - won) < 3 * (predicted * (1 - predicted) / drops) ** 0.5


@pytest.mark.parametrize(("job", "printed"), [("bot", "The bot won"), ("odds", "| 0–10% |"), ("fit", "")])
def test_each_simulate_command_runs(job, printed, monkeypatch, tmp_path):
    weights = odds._weights()
    monkeypatch.setattr(odds, "WEIGHTS_FILE", tmp_path / "odds.json")
    monkeypatch.setattr(simulate, "ODDS_HANDS", 20)
    monkeypatch.setattr(simulate, "BOT_HANDS", 5)
    result = CliRunner().invoke(simulate.main, [job], catch_exceptions=False)
    assert result.exit_code == 0
    assert printed in result.output
    if job == "fit":
        assert len(json.loads(odds.WEIGHTS_FILE.read_text())) == len(weights)


def test_the_bot_hits_an_opponents_spread_before_its_own():
    spreads = ("Ana discards", "Ben spreads 4S 5S 6S", "Ben discards", "Ana spreads 7H 7C 7D", "Ana discards")
    assert bots.choose_move(bens_view("7S KD", *spreads, "Ben draws stock")) == Hit(1, 1, Card("7S"))


@pytest.mark.parametrize(
    ("cards", "lines", "value", "advice"),
    [
        ("4S 2D KD QC 9H", ["Ana discards JK"], 0, "Take the Joker."),
        ("4S 2D KD 7C 9H", ["Ana discards JK"], 25, "Draw from the deck."),
        ("JK 4S KD 7C 9H 2H", ["Ana discards", "Ben draws stock"], 25, "Discard the Joker."),
        ("JK 4S KD 7C 9H 2H", ["Ana discards", "Ben draws stock"], 10, "Discard the K♦."),
        ("JK JK 4S 7S KD KC", ["Ana discards", "Ben draws stock"], 0, "Spread"),
    ],
)
def test_the_coach_weighs_a_joker_by_what_it_counts(cards, lines, value, advice):
    view = bens_view(cards, *lines, jokers=True, joker_value=value)
    assert coach.advise(view).action.startswith(advice)


def test_the_coach_gives_no_odds_with_jokers_since_they_were_not_fitted():
    advice = coach.advise(bens_view("JK JK AC AD 2H", "Ana discards", jokers=True, opening_wait=0))
    assert "%" not in advice.reason
