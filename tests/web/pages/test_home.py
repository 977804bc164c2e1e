"""What the home screen shows."""

import re

from referee.history.periods import ALL_TIME
from referee.history.standings import compute_standings
from referee.history.top_winners import top_winners
from support.page_text import text_of


def main_buttons(page):
    return [text_of(label) for label in re.findall(r'class="button primary".*?>(.*?)</a>', page, re.DOTALL)]


def test_a_new_family_gets_one_main_button_the_sample_and_a_way_to_learn(api):
    page = api.page("/")
    assert main_buttons(page) == ["New game"]
    assert "Try a sample game How to play Settle a dispute" in text_of(page)


def test_the_game_in_progress_shows_the_seated_players_and_their_wins(api):
    api.new_match("Ana Ben Cy", "Ana wins tonk_out", {"type": "seat", "order": [1, 0]})
    page = api.page("/")
    assert "Game in progress · Hand 2 B Ben 0 A Ana 2 Keep playing" in text_of(page)
    assert main_buttons(page) == ["Keep playing"]


def test_a_money_game_shows_money_before_wins(api):
    api.new_match("Ana Ben", "Ana wins tonk_out", stake=25, stake_unit="cents")
    assert "Ana +50¢ 2 wins B Ben \N{MINUS SIGN}50¢ 0 wins" in text_of(api.page("/"))


def test_a_game_left_unfinished_can_be_continued_but_new_game_is_the_main_button(api, clock):
    api.new_match("Ana Ben", "Ana wins drop")
    clock.advance(hours=30)
    page = api.page("/")
    assert "Unfinished game · Hand 2 A Ana 1 B Ben 0 Keep playing" in text_of(page)
    assert main_buttons(page) == ["New game"]


def test_home_shows_who_won_the_last_game_played_even_after_an_older_one_is_edited(api, clock):
    old = api.new_match("Cy Dee", "Cy wins drop", target=1)
    clock.advance(days=1)
    api.new_match("Ana Ben", "Ben wins drop", target=1)
    clock.advance(minutes=1)
    api.step(old, {"type": "amend", "hand": 1, "ending": "redeal", "winners": []})
    text = text_of(api.page("/"))
    assert ("Ben wins the game!" in text, "Keep playing" in text) == (True, False)


def test_home_ranks_the_top_three_of_this_year(api, clock):
    api.new_match("Eli Dee", "Eli wins drop", target=1)
    clock.advance(days=400)
    for winner in ("Dee", "Cy", "Ben", "Ana", "Cy", "Dee", "Cy"):
        api.new_match("Ana Ben Cy Dee Eli", f"{winner} wins drop", target=1)
    assert "Games won this year C Cy 3 D Dee 2 A Ana 1 Your games" in text_of(api.page("/"))


def test_the_top_winners_agree_with_the_standings_after_a_merge_a_deletion_and_damage(api, household):
    games = [
        api.new_match(f"{name} Cy", f"{name} wins drop", target=1) for name in ("Ana", "Anna", "Ben", "Dee")
    ]
    api.new_match("Ana Cy", "Cy wins drop")
    household.players.merge(
        household.players.find_by_name("Anna").id, household.players.find_by_name("Ana").id
    )
    household.matches.set_deleted(games[2], True)
    with household.database.transaction() as db:
        db.execute("UPDATE matches SET summary = '{' WHERE id = ?", (games[3],))
    winners = top_winners(household, ALL_TIME, 3)
    assert [(player.name, wins) for player, wins in winners] == [("Ana", 2)]
    assert winners == [(row.player, row.won) for row in compute_standings(household) if row.won]


def test_the_sample_is_never_live_listed_or_in_the_standings(api, household):
    sample = api.http.post("/sample").json["next"]
    assert api.http.post("/sample").json["next"] == sample
    assert "Sample · Hand 4" in api.page(sample)
    assert (household.matches.tables.overview().default, household.players.all()) == (None, [])
    assert api.get("/matches").json["matches"] == []
    api.post(f"{sample}/undo")
    assert api.http.post("/sample").json["next"] != sample


def test_home_reminds_the_family_to_save_a_copy_after_a_month(api, clock):
    api.new_match("Ana Ben", "Ana wins drop")
    assert "Save a copy" not in api.page("/")
    clock.advance(days=31)
    assert "Save a copy" in api.page("/")


def test_the_top_winners_follow_an_edit_an_undo_a_deletion_and_a_rename(api, household):
    def winners():
        return [player.name for player, _ in top_winners(household, ALL_TIME, 3)]

    match = api.new_match("Ana Ben", "Ana wins drop", target=1)
    assert winners() == ["Ana"]
    api.step(match, {"type": "amend", "hand": 1, "ending": "drop", "winners": [1]})
    assert winners() == ["Ben"]
    api.post(f"/matches/{match}/undo")
    household.players.rename(household.players.find_by_name("Ana").id, "Anna")
    assert winners() == ["Anna"]
    household.matches.set_deleted(match, True)
    assert winners() == []
