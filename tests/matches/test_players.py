import pytest

from referee.history.standings import compute_standings
from referee.rules import Refusal
from support.client import status_and_code


def ids(household):
    return {record.name: record.id for record in household.players.all()}


def standings_by_name(household):
    return {row.player.name: row for row in compute_standings(household)}


def test_a_rename_applies_to_old_rulings_and_cannot_take_another_players_name(api, household):
    match = api.new_match("Ana Ben", "Ana wins tonk_out")
    household.players.rename(ids(household)["Ana"], "Nana")
    assert api.state(match)["results"][0]["reason"] == "Nana tonked out. 2 wins."
    with pytest.raises(Refusal, match="already a player called Ben"):
        household.players.rename(ids(household)["Nana"], "BEN")


def test_a_merge_joins_two_records_and_can_be_reversed(api, household):
    api.new_match("Ana Ben", "Ana wins drop", target=1)
    second = api.new_match("Anna Ben", "Anna wins drop", target=1)
    player_ids = ids(household)
    household.players.merge(player_ids["Anna"], player_ids["Ana"])
    assert (standings_by_name(household)["Ana"].won, api.names(second)) == (2, ["Ana", "Ben"])
    household.players.rename(player_ids["Ben"], "Anna")
    household.players.unmerge(player_ids["Anna"])
    assert (standings_by_name(household)["Ana"].won, api.names(second)) == (1, ["Anna (2)", "Anna"])


def test_players_who_shared_a_match_cannot_be_merged_even_by_way_of_a_third(api, household):
    api.new_match("Ana Ben", {"type": "seat", "order": [0, 2], "add": ["Dee"]})
    api.new_match("Anna Cy")
    player_ids = ids(household)
    household.players.merge(player_ids["Ana"], player_ids["Anna"])
    for opponent in ("Ben", "Dee", "Cy"):
        with pytest.raises(Refusal, match="played in the same game"):
            household.players.merge(player_ids[opponent], player_ids["Anna"])
    with pytest.raises(Refusal, match="two different players"):
        household.players.merge(player_ids["Anna"], player_ids["Ana"])


@pytest.fixture
def merged(api, household):
    """Benny, merged into Ben."""
    api.new_match("Ana Ben")
    api.new_match("Ana Benny")
    player_ids = ids(household)
    household.players.merge(player_ids["Benny"], player_ids["Ben"])
    return player_ids


def test_a_name_that_was_merged_away_means_the_player_it_was_merged_into(api, household, merged):
    assert api.state(api.new_match("benny Ana"))["players"][0]["id"] == merged["Ben"]
    joined = api.new_match("Ana Cy", {"type": "seat", "order": [0, 1, 2], "add": ["Benny"]})
    assert api.names(joined) == ["Ana", "Cy", "Ben"]
    assert household.players.find_by_name("Benny").id == merged["Ben"]
    assert len(household.players.all()) == 4


def test_seating_both_names_of_a_merged_player_says_how_to_separate_them(api, merged):
    answer = api.post("/matches", {"players": ["Ben", "Benny"]})
    assert status_and_code(answer) == (422, "invalid")
    assert "Ben and Benny were merged into one player" in answer.json["error"]["message"]


def test_a_deleted_match_blocks_no_merge_and_comes_back_once_its_players_are_separated(api, household):
    mistake = api.new_match("Ben Benny")
    household.matches.set_deleted(mistake, True)
    player_ids = ids(household)
    household.players.merge(player_ids["Benny"], player_ids["Ben"])
    with pytest.raises(Refusal, match=r"Benny and Ben both played .* Separate them"):
        household.matches.set_deleted(mistake, False)
    household.players.unmerge(player_ids["Benny"])
    household.matches.set_deleted(mistake, False)
    assert api.names(mistake) == ["Ben", "Benny"]


@pytest.mark.parametrize(("chosen", "field"), [((), "player"), (("into",), "player"), (("player",), "into")])
def test_merging_nobody_asks_for_a_player_at_the_field(api, household, chosen, field):
    api.new_match()
    answer = api.http.post("/players/merge", data=dict.fromkeys(chosen, ids(household)["Ana"]))
    assert answer.json["error"]["field"] == field
    assert "Choose the player to merge" in answer.json["error"]["message"]
