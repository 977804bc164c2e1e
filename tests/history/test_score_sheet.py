from itertools import pairwise

import pytest

from referee.history.score_chart import MARKER_GAP, build_score_chart
from referee.history.score_sheet import build_score_sheet

BEN_CATCHES_ANA = {"type": "settle", "dropper": 0, "hands": [9, 5]}


@pytest.fixture
def play(api, household):
    return lambda *moves, **rules: household.match_service.table(api.new_match(*moves, **rules)).match


def rows(match):
    """Returns each line as its label and cells. A dot is no score, and an empty string is no seat."""
    sheet = build_score_sheet(match)
    return [
        [line.label, *(f"{c.figure} {c.detail}".strip() or "·" * c.is_seated for c in line.cells)]
        for line in (*sheet.lines, sheet.totals)
    ]


def test_each_hand_shows_its_wins_in_the_winners_column(play):
    assert rows(play("Ana Ben", "Ana wins tonk_out", BEN_CATCHES_ANA)) == [
        ["Tonk!", "2", "·"],
        ["Caught Ana", "·", "1"],
        ["Total", "2", "1"],
    ]


def test_a_game_with_a_stake_shows_what_each_player_won_or_paid(play):
    assert rows(play("Ana Ben Cy", "Ana wins tonk_out", stake=25, stake_unit="cents")) == [
        ["Tonk!", "+$1.00", "\N{MINUS SIGN}50¢", "\N{MINUS SIGN}50¢"],
        ["Total", "+$1.00 2 wins", "\N{MINUS SIGN}50¢ 0 wins", "\N{MINUS SIGN}50¢ 0 wins"],
    ]


def test_adjustments_have_lines_of_their_own_so_that_the_columns_add_up(play):
    carried, fixed = {"type": "adjust", "points": [0, 3]}, {"type": "adjust", "points": [1, -1]}
    assert rows(play("Ana Ben", carried, "Ana wins drop", fixed)) == [
        ["To start", "·", "+3"],
        ["Drop", "1", "·"],
        ["Score fixed", "+1", "\N{MINUS SIGN}1"],
        ["Total", "2", "2"],
    ]


def test_a_player_has_cells_only_in_the_hands_that_they_played(play):
    swap = {"type": "seat", "order": [0, 2], "add": ["Cy"]}
    assert rows(play("Ana Ben", "Ben wins drop", swap, "Ana wins drop")) == [
        ["Drop", "·", "1", ""],
        ["Ben left"],
        ["Cy joined"],
        ["Drop", "1", "", "·"],
        ["Total", "1", "1", "0"],
    ]


def test_someone_who_left_before_playing_has_no_column(play):
    match = play("Ana Ben Cy", {"type": "seat", "order": [0, 2]}, "Ana wins drop")
    assert build_score_sheet(match).players == [0, 2]


@pytest.mark.parametrize(("winner", "dropper"), [(2, 0), (0, 2)])
def test_someone_who_sat_out_but_is_named_by_an_edit_has_a_column(play, winner, dropper):
    edit = {"type": "amend", "hand": 1, "ending": "caught", "winners": [winner], "dropper": dropper}
    sits_out = {"type": "seat", "order": [0, 1]}
    match = play("Ana Ben Cy", sits_out, "Ana wins drop", edit, stake=25, catch_pays="double")
    assert build_score_sheet(match).players == [0, 1, 2]


def test_a_screen_reader_gets_each_line_in_words(play):
    sheet = build_score_sheet(play("Ana Ben", BEN_CATCHES_ANA))
    assert sheet.lines[0].description == "Hand 1: Ben caught Ana. Ben 1"
    assert sheet.totals.description == "Total: Ana 0, Ben 1"


def test_the_chart_ends_at_the_current_score_after_an_adjustment(play):
    chart = build_score_chart(play("Ana Ben", "Ana wins drop", {"type": "adjust", "points": [0, 3]}))
    assert chart.lines[1].end_y == pytest.approx(dict(chart.scores)["3"], abs=2)


def test_the_chart_of_a_game_for_money_shows_losses_below_zero(play):
    chart = build_score_chart(play("Ana Ben", "Ana wins drop", stake=100, stake_unit="cents"))
    heights = dict(chart.scores)
    assert [line.end_y for line in chart.lines] == pytest.approx(
        [heights["+$1.00"], heights["\N{MINUS SIGN}$1.00"]], abs=2
    )
    assert heights["+$1.00"] < heights["$0"] < heights["\N{MINUS SIGN}$1.00"]


def test_the_initials_of_tied_players_stay_apart_and_inside_the_chart(play):
    chart = build_score_chart(play("Ana Ben Cy Dee Eli Flo", "Ana wins drop"))
    edges = [-MARKER_GAP / 2, *sorted(line.marker_y for line in chart.lines), chart.height + MARKER_GAP / 2]
    assert min(lower - upper for upper, lower in pairwise(edges)) >= MARKER_GAP - 0.1
