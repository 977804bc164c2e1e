from datetime import datetime

import pytest

from referee.history.standings import compute_standings, period_start
from referee.store.summary import PlayerStats


def by_name(household):
    return {row.player.name: row for row in compute_standings(household)}


def test_the_standings_count_matches_hands_drops_tonks_streaks_and_opponents(api, household, clock):
    caught = {"type": "settle", "dropper": 0, "hands": [9, 5]}
    for hands in (
        ["Ana wins tonk_out"],
        ["Ana wins drop", caught, "Ana wins last_card"],
        ["Ben wins opening_tonk"],
        [],
    ):
        clock.advance(hours=1)
        api.new_match("Ana Ben", *hands, target=2)
    ana, ben = by_name(household).values()
    assert (ana.played, ana.won, ana.streak, ana.best_streak, ben.streak) == (3, 2, 0, 2, 1)
    assert ana.stats == PlayerStats(hands_won=3, drops=2, drops_caught=1, catches=0, tonks=1)
    assert ben.stats == PlayerStats(hands_won=2, drops=0, drops_caught=0, catches=1, tonks=1)
    assert ana.head_to_head() == [(ben.player, 2, 1)]


@pytest.mark.parametrize(("ending", "winners"), [("tonk_out", [1]), ("redeal", []), ("stock_out", [1])])
def test_only_the_ending_caught_is_a_catch(api, household, ending, winners):
    match = api.new_match("Ana Ben", {"type": "settle", "dropper": 0, "hands": [9, 5]})
    assert (by_name(household)["Ana"].stats.drops_caught, by_name(household)["Ben"].stats.catches) == (1, 1)
    api.step(match, {"type": "amend", "hand": 1, "ending": ending, "winners": winners, "dropper": 0})
    assert (by_name(household)["Ana"].stats.drops_caught, by_name(household)["Ben"].stats.catches) == (0, 0)


@pytest.mark.parametrize(
    ("period", "start"),
    [
        ("tonight", "2025-12-31 06:00"),
        ("month", "2025-12-01 06:00"),
        ("year", "2025-01-01 06:00"),
        ("all", None),
    ],
)
def test_play_after_midnight_counts_as_the_day_before(period, start):
    assert period_start(period, datetime(2026, 1, 1, 2, 30)) == (start and datetime.fromisoformat(start))
