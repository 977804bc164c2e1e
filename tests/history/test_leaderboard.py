from datetime import date

import pytest

from referee.history.leaderboard import build_leaderboard, find_records, summarize_leaderboard
from referee.history.standings import compute_standings

BEN_CATCHES_ANA = {"type": "settle", "dropper": 0, "hands": [9, 5]}


def leaderboard(household, column=None):
    return build_leaderboard(compute_standings(household), column)


def ranking(household, column=None):
    board = leaderboard(household, column)
    return [(rank, row.player.name) for rank, row in zip(board.ranks, board.rows, strict=True)]


def records(household):
    board = leaderboard(household)
    return {
        record.title: (
            record.figure,
            {board.rows[index].player.name: night for index, night in record.holders},
        )
        for record in find_records(board.rows, board.columns)
    }


def test_playing_for_money_nobody_who_lost_it_outranks_someone_who_won_it(api, household):
    for _ in range(2):
        api.new_match("Ana Ben", "Ana wins drop", stake=5, stake_unit="cents", target=1)
    api.new_match("Ana Ben", "Ben wins drop", stake=100, stake_unit="cents", target=None)
    assert ranking(household) == [(1, "Ben"), (2, "Ana")]


def test_one_game_for_money_does_not_outweigh_several_played_for_wins(api, household):
    for _ in range(2):
        api.new_match("Ana Ben", "Ana wins drop", target=1)
    api.new_match("Ana Ben", "Ben wins drop", stake=100, stake_unit="cents", target=None)
    assert ranking(household) == [(1, "Ana"), (2, "Ben")]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("games", [(1, "Ana"), (2, "Ben"), (2, "Cy")]),
        ("tonks", [(1, "Ben"), (2, "Ana"), (2, "Cy")]),
        ("money", [(1, "Cy"), (2, "Ana"), (None, "Ben")]),
        ("chips", [(1, "Ben"), (2, "Cy"), (None, "Ana")]),
    ],
)
def test_players_are_ranked_by_the_chosen_column_and_a_tie_shares_a_rank(api, household, column, expected):
    api.new_match("Cy Ben Ana", "Ana wins drop", target=1)
    api.new_match("Cy Ben", "Ben wins tonk_out", stake=500, target=None)
    api.new_match("Cy Ana", "Cy wins drop", stake=5, stake_unit="cents", target=None)
    assert ranking(household, column) == expected


def test_the_rank_after_a_tie_is_skipped(api, household):
    for winner in ("Ben", "Cy"):
        api.new_match("Cy Ben Ana Dee", f"{winner} wins drop", target=1)
    assert ranking(household) == [(1, "Ben"), (1, "Cy"), (3, "Ana"), (3, "Dee")]


def test_a_column_that_is_not_shown_cannot_be_chosen(api, household):
    api.new_match("Ana Ben", "Ana wins drop")
    assert {leaderboard(household, column).ranked_by.key for column in ("money", "luck")} == {"games"}


def test_a_record_needs_more_than_one_win_and_is_shared_in_a_tie(api, household):
    api.new_match("Ana Ben", "Ana wins drop", target=1)
    assert records(household) == {}
    for players in ("Ana Ben", "Ana Cy"):
        api.new_match(players, BEN_CATCHES_ANA)
    assert records(household) == {
        "Most caught": ("2 times", {"Ana": None}),
        "Best catcher": ("1 catch", {"Ben": None, "Cy": None}),
    }


def test_a_night_nets_its_games_and_a_streak_runs_across_months(api, household, clock):
    def play(winner, days=0, **stake):
        clock.advance(days=days, minutes=1)
        api.new_match("Ana Ben", f"{winner} wins drop", target=1, **stake)

    play("Ben", stake=100, stake_unit="cents")
    play("Ana", stake=25, stake_unit="cents")
    play("Ana", days=30, stake=50, stake_unit="cents")
    play("Ana", stake=900)
    assert records(household) == {
        "Longest streak": ("3 wins in a row", {"Ana": None}),
        "Most wins in a night": ("2 games won", {"Ana": date(2026, 4, 13)}),
        "Biggest night": ("+75¢", {"Ben": date(2026, 3, 14)}),
        "Most chips in a night": ("+900 chips", {"Ana": date(2026, 4, 13)}),
    }


def test_a_shared_leaderboard_leads_with_the_figure_that_it_is_ranked_by(api, household):
    api.new_match("Ana Ben", "Ana wins tonk_out", stake=3, target=2)
    assert summarize_leaderboard(leaderboard(household), "Tonight").text.splitlines() == [
        "Tonk leaderboard: Tonight, by chips",
        "1. Ana: +6 chips (1 game won, 1 tonk)",
        "2. Ben: \N{MINUS SIGN}6 chips (0 games won, 0 tonks)",
    ]
