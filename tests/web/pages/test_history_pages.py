"""History, past games and the scoreboard, as the server renders them."""

import re

import pytest

from referee.matches.match_list import PAGE_SIZE
from support.client import status_and_code
from support.page_text import main_text


def back_link(page):
    link = re.search(r'href="([^"]*)" aria-label="Back"', page)
    return link and link[1]


def edit(hand, ending, winners):
    return {"type": "amend", "hand": hand, "ending": ending, "winners": winners}


def test_money_shows_only_where_there_is_a_stake(api):
    def pages(match):
        return [
            main_text(api.page(path))
            for path in (f"/matches/{match}/record", "/matches", "/watch", "/standings")
        ]

    for page in pages(api.new_match("Ana Ben", "Ana wins drop")):
        assert not re.search(r"[$¢]|Money|Chips|Settle up", page)
    for page in pages(api.new_match("Ana Ben", "Ana wins tonk_out", stake=25, stake_unit="cents")):
        assert "+50¢" in page


def test_a_hands_page_has_its_moves_and_keeps_its_cards_after_an_edit(api):
    played = ("deal", "Ana drops", "Ana shows 7C 7D 7H AS 2S", "Ben shows 9")
    match = api.new_match("Ana Ben", *played, edit(1, "drop", [0]), opening_wait=0)
    page = api.page(f"/matches/{match}/hands/1")
    assert "The moves Ana dropped" in main_text(page).replace("Cards dealt ", "")
    assert "Ana: 7♣ 7♦ 7♥ A♠ 2♠ = 24" in page
    assert f'href="/matches/{match}/hands/1/review"' in page


def test_a_hand_as_text_ends_with_the_wins_and_balances_after_it(api):
    match = api.new_match("Ana Ben", "Ana wins drop", "Ben wins drop", stake=25, stake_unit="cents")
    assert 'Wins: Ana 1, Ben 0\nBalances: Ana +25¢, Ben \N{MINUS SIGN}25¢"' in api.page(
        f"/matches/{match}/hands/1"
    )


@pytest.mark.parametrize("number", [0, 2])
def test_a_hand_that_was_not_played_is_not_found(api, number):
    response = api.http.get(f"/matches/{api.new_match('Ana Ben', 'Ana wins drop')}/hands/{number}")
    assert status_and_code(response) == (404, "not_found")


def test_an_edit_offers_and_takes_only_those_who_played_the_hand(api):
    match = api.new_match("Ana Ben", "Ana wins drop", {"type": "seat", "order": [0, 2], "add": ["Dee"]})
    path = f"/matches/{match}/hands/1/amend"
    assert re.findall(r'name="winners" value="(\d)"', api.page(path)) == ["0", "1"]
    assert api.http.post(path, data={"ending": "drop", "winners": "2"}).json["error"]["field"] == "winners"


def test_every_step_includes_what_was_undone(api):
    match = api.new_match("Ana Ben", "Ana wins tonk_out")
    api.post(f"/matches/{match}/undo", {})
    assert re.fullmatch(r"Ana tonked out .* Undo .*", main_text(api.page(f"/matches/{match}/steps")))


def test_back_from_history_leads_to_tonights_game_or_to_past_games(api, clock):
    match = api.new_match("Ana Ben", "Ana wins drop", target=1)
    assert back_link(api.page(f"/matches/{match}/record")) == f"/matches/{match}"
    clock.advance(days=1)
    page = api.page(f"/matches/{match}/record")
    assert (back_link(page), f'href="/matches/{match}"' in page) == ("/matches", True)


def test_past_games_show_each_outcome_with_the_leader_first(api, clock):
    for moves in (["Ben wins tonk_out"], [{"type": "finish"}], [{"type": "end"}], ["Ben wins drop"]):
        clock.advance(minutes=1)
        api.new_match("Ana Ben", *moves, target=2)
    assert re.findall(
        r"In progress|No winner|A tie|Ben won|(?<=B )Ben \d A Ana", main_text(api.page("/matches"))
    ) == [
        *("In progress", "Ben 1 A Ana"),
        "No winner",
        "A tie",
        *("Ben won", "Ben 2 A Ana"),
    ]


def test_older_games_are_on_the_next_page(api, clock):
    for players in ["Old Timer", *["Ana Ben"] * PAGE_SIZE]:
        clock.advance(minutes=1)
        api.new_match(players)
    first = api.page("/matches")
    older = api.page(re.search(r'href="([^"]*)">Older games', first)[1])
    assert ("Timer" in first, "Timer" in older, back_link(older)) == (False, True, "/matches")


def test_after_an_edit_changes_the_winner_the_scoreboard_drops_the_old_results_sentence(api):
    hands = ("Ana wins drop", "Ben wins drop", "Cy wins drop", "Ben wins drop")
    api.step(api.new_match("Ana Ben Cy", *hands, target=2), edit(3, "drop", [0]))
    assert main_text(api.page("/watch")).startswith("Ana wins! Ana got there first. Ana 2")


def test_between_hands_the_scoreboard_shows_the_last_result_or_edit(api):
    match = api.new_match("Ana Ben", "Ana wins tonk_out")
    assert main_text(api.page("/watch")).startswith("TONK! Ana tonked out.")
    api.step(match, edit(1, "tonk_out", [1]))
    assert main_text(api.page("/watch")).startswith("Hand 1 edited Ben tonked out.")


def test_during_a_hand_the_scoreboard_shows_the_turn_and_the_waits(api):
    api.new_match("Ana Ben", "deal", "Ana spreads 4S 5S 6S", "Ana discards", "Ben hits 7S", opening_wait=0)
    page = main_text(api.page("/watch"))
    assert page.startswith("Ben's turn Ben hit 7♠ Ana 0 2 cards Wait 1 turn")


def test_in_a_showdown_the_scoreboard_shows_the_totals_given_so_far(api):
    show = {"type": "reveal", "player": 0, "total": 12}
    api.new_match("Ana Ben", "deal", "Ana drops", show, opening_wait=0, stake=25, stake_unit="cents")
    assert main_text(api.page("/watch")).endswith("Ana 12 in 5 cards Dropped Ben ? in 5 cards")


def test_editing_an_old_game_does_not_bring_it_to_the_scoreboard(api, clock):
    old = api.new_match("Cy Dee", "Cy wins drop", target=1)
    clock.advance(days=1)
    api.new_match("Ana Ben", "Ben wins drop", target=1)
    clock.advance(minutes=1)
    api.step(old, edit(1, "redeal", []))
    assert main_text(api.page("/watch")).startswith("Ben wins!")


def test_the_scoreboard_shows_a_player_who_is_sitting_out_with_wins(api):
    api.new_match("Ana Ben Cy Dee", "Ana wins tonk_out", {"type": "seat", "order": [1, 2]})
    assert main_text(api.page("/watch")).endswith("Not playing: Ana 2")


def test_only_a_phone_that_plays_can_leave_the_scoreboard(api):
    api.new_match("Ana Ben")
    player, watcher = api.phone(), api.phone("watcher")
    assert [back_link(phone.page("/watch/now")) for phone in (player, watcher, player)] == ["/", None, "/"]


def test_a_watcher_that_plays_in_another_family_can_switch_back(new_family, host):
    phone, cousins = new_family().phone(), new_family("The Roes")
    cousins.new_match("Cy Dee")
    phone.join(host.household_of(cousins.key).keys.watch)
    for path in ("/watch", "/watch/now"):
        board = phone.page(path)
        assert ("Cy" in main_text(board), "New game" in phone.page(back_link(board))) == (True, True)
        phone.join(host.household_of(cousins.key).keys.watch)
