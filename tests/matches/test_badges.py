import pytest

from referee.matches.badges import COLOR_COUNT, assign_badges
from referee.matches.steps import Submission
from referee.rules.model.base_types import Player
from referee.rules.model.house_rules import DEFAULT_RULES


def start(household, *names):
    table, _ = household.match_service.start(names, DEFAULT_RULES, None, Submission("test"))
    badges = assign_badges(table.match.players, household.players.join_order())
    return {badge.name: badge.color for badge in badges}


def test_a_player_keeps_their_color_in_any_seat_of_any_game(household):
    first, second = start(household, "Pearl", "Ray", "Keisha"), start(household, "Dre", "Keisha", "Pearl")
    assert first == {"Pearl": 0, "Ray": 1, "Keisha": 2}
    assert second == {"Dre": 3, "Keisha": 2, "Pearl": 0}


def test_a_newer_player_borrows_a_color_that_nobody_at_the_table_has():
    players = [Player(name, name) for name in ("New", "Old", "Other")]
    badges = assign_badges(players, {"Old": 0, "Other": 1, "New": COLOR_COUNT})
    assert [badge.color for badge in badges] == [2, 0, 1]


@pytest.mark.parametrize(
    ("names", "initials"),
    [
        (["Pearl", "ray"], ["P", "R"]),
        (["Ray", "Ruth", "Rachel", "Dre"], ["Ra", "Ru", "Rc", "D"]),
        (["Player 1", "Player 2"], ["P1", "P2"]),
        (["Aunt Mae", "Aunt Jo"], ["AM", "AJ"]),
        (["“Slim”", "🎲"], ["S", "🎲"]),
    ],
)
def test_players_at_one_table_have_different_initials(names, initials):
    assert [badge.initial for badge in assign_badges([Player(name, name) for name in names], {})] == initials
