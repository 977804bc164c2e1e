"""The leaderboard and a player's page, as the server renders them."""

import json
import re

import pytest

from support.page_text import main_text


def test_the_leaderboard_covers_the_chosen_period_and_totals_each_unit_separately(api, clock):
    for hours, unit in ((0, "chips"), (24 * 365, "chips"), (24 * 40, "chips"), (72, "chips"), (9, "cents")):
        clock.advance(hours=hours)
        api.new_match("Ana Ben", "Ana wins drop", stake=1, stake_unit=unit)
    api.http.set_cookie("tonk_zone", "UTC")
    expected = {
        "tonight": ["+1¢", "+1"],
        "month": ["+1¢", "+2"],
        "year": ["+1¢", "+3"],
        "2026": ["+1"],
        "all": ["+1¢", "+4"],
    }
    tables = {span: main_text(api.page(f"/standings?span={span}"), "<ol>.*</ol>") for span in expected}
    assert {span: re.findall(r"\+\S+", table) for span, table in tables.items()} == expected


@pytest.mark.parametrize(("span", "name"), [("tonight", "tonight"), ("1066", "in 1066"), ("9998", "in 9998")])
def test_an_empty_period_is_named(api, clock, span, name):
    player = api.state(api.new_match("Ana Ben", "Ana wins drop", target=1))["players"][0]["id"]
    clock.advance(days=2)
    for path in ("/standings", f"/standings/{player}"):
        assert f"No games {name}" in api.page(f"{path}?span={span}")


@pytest.mark.parametrize("span", ["never", "0", "-5", "99999", "²"])
def test_an_unknown_period_is_all_time(api, span):
    api.new_match("Ana Ben", "Ana wins drop", target=1)
    assert "aria-current=page>All time" in api.page(f"/standings?span={span}")


def test_only_years_with_games_are_offered_and_the_chosen_one_is_always_in_view(api, clock):
    for years in (0, 2, 1, 1):
        clock.advance(days=365 * years)
        api.new_match("Ana Ben", "Ana wins drop")
    page = api.page("/standings")
    assert main_text(page, "<nav.*?</nav>") == "Tonight 2030 2029 All time"
    assert (
        main_text(page, "<div class=.periods.*?</div>") == "Tonight This month 2030 2029 2028 2026 All time"
    )
    assert main_text(api.page("/standings?span=2026"), "<nav.*?</nav>") == "Tonight 2030 2026 All time"


@pytest.mark.parametrize(("column", "order"), [("games", ["Ana", "Ben"]), ("tonks", ["Ben", "Ana"])])
def test_the_picture_is_in_the_order_shown(api, column, order):
    api.new_match("Ana Ben", "Ben wins tonk_out", *["Ana wins drop"] * 3, target=3)
    page = api.page(f"/standings?by={column}")
    shared = json.loads(re.search("data-share='(.*?)'", page)[1])
    assert [row["name"] for row in shared["rows"]] == order
    assert re.findall("Ana|Ben", main_text(page, "<ol>.*</ol>")) == order


def test_a_merged_players_page_is_that_of_the_player_they_became(api, household):
    for players, winner in (("Ana Ben", "Ana"), ("Anna Ben Cy", "Anna"), ("Anna Ben Cy", "Cy")):
        api.new_match(players, f"{winner} wins drop", target=1)
    anna = household.players.find_by_name("Anna").id
    household.players.merge(anna, household.players.find_by_name("Ana").id)
    page = api.page(f"/standings/{anna}")
    assert "Ana Won 2 of 3 games with a winner" in main_text(page, "<header.*</header>")
    assert "Head to head B Ben 2 won, 0 lost C Cy 1 won, 1 lost" in main_text(page)


def test_a_game_that_ended_with_no_winner_is_not_called_unfinished(api):
    player = api.state(api.new_match("Ana Ben", "Ana wins drop", {"type": "end"}))["players"][0]["id"]
    assert "No games with a winner yet" in api.page(f"/standings/{player}")


def test_an_unknown_player_has_no_page(api):
    assert api.http.get("/standings/nobody").status_code == 404


def test_a_name_stays_text(api):
    match = api.new_match(["<b>Al", "Ben"], {"type": "result", "ending": "drop", "winners": [0]}, target=1)
    for path in ("", *(f"/{player['id']}" for player in api.state(match)["players"])):
        page = api.page(f"/standings{path}")
        assert ("&lt;b&gt;Al" in page, "<b>Al" in page) == (True, False)
