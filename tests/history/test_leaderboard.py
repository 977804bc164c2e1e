from referee.history.leaderboard import build_leaderboard, summarize_leaderboard
from referee.history.standings import compute_standings

BEN_CATCHES_ANA = {"type": "settle", "dropper": 0, "hands": [9, 5]}


def leaderboard(household):
    return build_leaderboard(compute_standings(household))


def ranking(household):
    board = leaderboard(household)
    return [(rank, row.player.name) for rank, row in zip(board.ranks, board.rows, strict=True)]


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


def test_tied_players_share_a_rank(api, household):
    api.new_match("Cy Ben Ana Dee", "Ben wins drop", "Cy wins drop")
    assert ranking(household) == [(1, "Ben"), (1, "Cy"), (3, "Ana"), (3, "Dee")]


def test_a_record_needs_a_catch_and_is_shared_in_a_tie(api, household):
    api.new_match("Ana Ben", "Ana wins drop")
    assert leaderboard(household).records == []
    for players in ("Ana Ben", "Ana Cy"):
        api.new_match(players, BEN_CATCHES_ANA)
    board = leaderboard(household)
    assert [(r.title, [board.rows[i].player.name for i in r.holders], r.figure) for r in board.records] == [
        ("Most caught", ["Ana"], "2 times"),
        ("Best catcher", ["Ben", "Cy"], "1 catch"),
    ]


def test_a_shared_leaderboard_leads_with_the_figure_that_it_is_ranked_by(api, household):
    api.new_match("Ana Ben", "Ana wins tonk_out", stake=3, target=2)
    assert summarize_leaderboard(leaderboard(household), "Tonight").text.splitlines() == [
        "Tonk leaderboard: Tonight",
        "1. Ana: +6 chips (1 game, 1 tonk)",
        "2. Ben: \N{MINUS SIGN}6 chips (0 games, 0 tonks)",
    ]
