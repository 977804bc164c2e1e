"""What the table page shows between hands and when the game is over."""

import json
import re

import pytest

from support.page_text import text_of

FOUR, SIX = "Ana Ben Cy Dee", "Ana Ben Cy Dee Eli Flo"
MONEY = {"stake": 25, "stake_unit": "cents", "target": None}
FINISH = {"type": "finish"}


def parts(api, match, opening, tag):
    """Returns the HTML of each element on the table page whose start tag contains `opening`."""
    return re.findall(rf"<{tag} [^>]*{opening}.*?</{tag}>", api.page(f"/matches/{match}"), re.DOTALL)


def banner(api, match):
    return text_of(parts(api, match, 'class="banner"', "section")[0])


def tiles(api, match):
    return [text_of(tile) for tile in parts(api, match, 'class="tile"', "button")]


def sheet_taps(api, match, sheet):
    (html,) = parts(api, match, f'id="{sheet}"', "template")
    return {text_of(label): json.loads(tap) for tap, label in re.findall(r"data-tap='(.*?)'>(.*?)</b", html)}


def script_state(api, match):
    return json.loads(re.search(r'id="state">(.*?)</script>', api.page(f"/matches/{match}"))[1])


def catch(winner, dropper, *also_lower):
    move = {"type": "result", "ending": "caught", "winners": [winner], "dropper": dropper}
    return move | {"also_lower": list(also_lower)}


def test_a_tile_shows_wins_and_with_a_stake_the_balance_first(api):
    assert tiles(api, api.new_match("Ana Ben", "Ben wins tonk_out")) == ["Ana Dealer 0", "Ben 2"]
    for_money = api.new_match("Ana Ben", "Ben wins tonk_out", **MONEY)
    assert tiles(api, for_money) == [
        "Ana Dealer \N{MINUS SIGN}50¢ \N{MINUS SIGN}50¢ last hand 0 wins",
        "Ben +50¢ +50¢ last hand 2 wins",
    ]


def test_each_tile_shows_its_change_in_the_last_hand(api):
    match = api.new_match(FOUR, "Ana wins tonk_out", catch(2, 1, 3), catch_pays="each_lower", **MONEY)
    changes = [re.search(r"(\S+) last hand", tile)[1] for tile in tiles(api, match)]
    assert changes == ["\N{MINUS SIGN}25¢", "\N{MINUS SIGN}$1.00", "+$1.00", "+25¢"]


@pytest.mark.parametrize(
    ("hands", "crowns"),
    [
        ([], [0, 0]),
        (["Ana wins drop"], [1, 0]),
        (["Ben wins drop"], [0, 1]),
        (["Ana wins drop", "Ben wins drop"], [0, 0]),
    ],
)
def test_only_a_sole_leader_has_the_crown(api, hands, crowns):
    shown = parts(api, api.new_match("Ana Ben", *hands), 'class="tile"', "button")
    assert [tile.count("in the lead") for tile in shown] == crowns


def test_a_player_who_sits_out_has_no_tile_and_keeps_their_score(api):
    match = api.new_match("Ana Ben Cy", "Ben wins tonk_out", {"type": "seat", "order": [0, 2]})
    assert [tile.split()[0] for tile in tiles(api, match)] == ["Ana", "Cy"]
    assert "Not playing: Ben 2" in text_of(api.page(f"/matches/{match}"))


@pytest.mark.parametrize(
    ("step", "headline"),
    [
        ("Ana wins drop", "Ana won hand 1"),
        ({"type": "seat", "order": [0, 2]}, "Ben left"),
        ({"type": "seat", "order": [0, 1, 3], "add": ["Dee"]}, "Dee joined, Cy left"),
        ({"type": "seat", "order": [0, 1, 2], "dealer": 1}, "Ben deals"),
        ({"type": "seat", "order": [2, 1, 0]}, "The seats changed"),
    ],
)
def test_the_banner_says_what_just_happened(api, step, headline):
    assert banner(api, api.new_match("Ana Ben Cy", step)).startswith(headline)


def test_after_a_showdown_each_tile_shows_its_total_and_the_banner_leads_to_the_ruling(api):
    match = api.new_match("Ana Ben", "deal", "Ana drops", "Ana shows 13", "Ben shows 9", opening_wait=0)
    assert [tile.split()[-2:] for tile in tiles(api, match)] == [["Had", "13"], ["Had", "9"]]
    assert banner(api, match).startswith(
        "Ana's caught! Ben won hand 1. Ana dropped with 13, but Ben has only 9."
    )
    assert "Tap who won hand 2" in text_of(api.page(f"/matches/{match}"))
    assert f'href="/matches/{match}/hands/1"' in parts(api, match, 'class="banner"', "section")[0]


@pytest.mark.parametrize(
    ("players", "move", "expected"),
    [
        (FOUR, catch(2, 1), "Ben's caught! Ben owes Cy 50¢. Ana and Dee each owe Cy 25¢."),
        (SIX, catch(2, 1), "Ben's caught! Ben owes Cy 50¢. Everyone else owes Cy 25¢."),
        (SIX, "Ana wins tonk_out", "TONK! Everyone owes Ana 50¢."),
        (SIX, catch(2, 1, 3), "Ben's caught! Ben owes Cy and Dee 50¢ each. Everyone else owes Cy 25¢."),
        (
            "Ana Ben Cyrus Deirdre Eli Florence",
            catch(2, 1, 3, 4, 5),
            "Ben's caught! Tap here to see who owes what.",
        ),
    ],
)
def test_the_banner_gives_the_payments_and_never_cuts_them_off(api, players, move, expected):
    match = api.new_match(players, move, catch_pays="each_lower", **MONEY)
    assert banner(api, match) == f"{expected} Undo"


def test_the_banner_always_shows_what_undo_would_take_back(api):
    edit = {"type": "amend", "hand": 1, "ending": "drop", "winners": [1]}
    match = api.new_match("Ana Ben", "Ana wins tonk_out", edit, {"type": "adjust", "points": [1, 0]})
    for expected in (
        "The score was changed Undo",
        "Hand 1 edited Ben dropped and won. Undo Redo",
        "TONK! Ana tonked out. 2 wins. Undo Redo",
        "Ready to play Redo",
    ):
        assert banner(api, match) == expected
        api.post(f"/matches/{match}/undo")


@pytest.mark.parametrize(
    ("move", "event"),
    [
        ("Ana wins drop", "hand"),
        ("Ana wins tonk_out", "tonk"),
        (catch(0, 1), "catch"),
        ({"type": "adjust", "points": [5, 0]}, "win"),
        ({"type": "result", "ending": "redeal", "winners": []}, ""),
    ],
)
def test_a_result_is_celebrated_when_it_is_scored_and_not_when_an_undo_uncovers_it(api, move, event):
    assert script_state(api, api.new_match("Ana Ben", move))["lastEntry"]["event"] == event
    match = api.new_match("Ana Ben", "Ana wins tonk_out", move)
    api.post(f"/matches/{match}/undo")
    assert script_state(api, match)["lastEntry"]["event"] == ""


def test_players_who_are_tied_at_the_target_are_told_to_play_on(api):
    match = api.new_match("Ana Ben", {"type": "adjust", "points": [5, 5]})
    assert "Tied, so play on." in api.page(f"/matches/{match}")


def test_an_older_game_links_to_the_one_in_progress(api, clock):
    older = api.new_match("Ana Ben")
    clock.advance(days=1)
    newer = api.new_match("Cy Dee")
    assert [newer in link for link in parts(api, older, "data-other-game", "a")] == [True]
    assert parts(api, newer, "data-other-game", "a") == []


@pytest.mark.parametrize(
    ("moves", "items"),
    [
        ([], "House rules|Players|Fix the score|Change the dealer|Tie or redeal|Settings|End game"),
        (["deal"], "House rules|Players|History|Fix this hand|Stop refereeing|Settings|End game"),
        (["Ana wins drop"], "House rules|History|Keep playing|Undo|New game|Settings"),
        ([FINISH], "House rules|History|Keep playing|Undo|New game|Settings"),
    ],
)
def test_the_menu_has_only_what_applies_and_every_link_opens(api, moves, items):
    (menu,) = parts(api, api.new_match("Ana Ben", *moves, target=1), 'id="menu"', "template")
    assert re.findall(r'<span class="grow"><bdi>(.*?)</bdi>', menu) == items.split("|")
    for link in re.findall(r'<a [^>]*href="(.*?)"', menu):
        assert '<p class="empty">' not in api.page(link)


@pytest.mark.parametrize("in_play", [[], ["deal"]], ids=["between hands", "during a hand"])
@pytest.mark.parametrize(
    ("hands", "answer", "outcome"),
    [
        (["Ben wins drop"], "End it: Ben wins", "Ben wins!"),
        (["Ben wins drop"], "End with no winner", "No winner The game ended early."),
        (["Ben wins drop", "Ana wins drop"], "Call it a tie", "It's a tie!"),
        ([], "End with no winner", "No winner The game ended early."),
    ],
)
def test_end_game_takes_one_answer(api, in_play, hands, answer, outcome):
    match = api.new_match("Ana Ben", *hands, *in_play)
    api.http.post(f"/matches/{match}/moves", json=sheet_taps(api, match, "end-game")[answer])
    assert text_of(parts(api, match, 'class="outcome"', "header")[0]) == outcome


@pytest.mark.parametrize(("answer", "target"), [("7 wins", 7), ("No limit", None)])
def test_a_won_game_goes_on_to_a_higher_target_in_one_tap(api, answer, target):
    match = api.new_match("Ana Ben", {"type": "adjust", "points": [5, 3]}, hand_size=7)
    before = api.state(match)
    api.http.post(f"/matches/{match}/moves", json=sheet_taps(api, match, "keep-playing")[answer])
    after = api.state(match)
    assert (after["phase"], after["rules"]) == ("between_hands", before["rules"] | {"target": target})
    assert [player["points"] for player in after["players"]] == [5, 3]
    assert banner(api, match) == ("Playing to 7 Undo" if target else "Playing with no limit Undo")


def test_game_over_lists_the_winner_first_and_says_why_if_they_are_not_ahead(api):
    hands = ("Ana wins drop", "Ben wins drop", "Cy wins drop", "Ben wins drop")
    match = api.new_match("Cy Ben Ana", *hands, target=2)
    assert text_of(parts(api, match, 'class="outcome"', "header")[0]) == "Ben wins!"
    api.step(match, {"type": "amend", "hand": 3, "ending": "drop", "winners": [2]})
    assert text_of(parts(api, match, 'class="outcome"', "header")[0]) == "Ana wins! Ana got there first."
    assert [text_of(row) for row in parts(api, match, "data-player", "li")] == [
        "A Ana 2",
        "B Ben 2",
        "C Cy 0",
    ]
    assert banner(api, match) == "Hand 3 edited Ana dropped and won. Undo"


def test_a_tied_game_has_nothing_to_settle(api):
    tied = api.new_match("Ana Ben", FINISH, stake=3, target=1)
    assert text_of(parts(api, tied, 'class="outcome"', "header")[0]) == "It's a tie!"
    assert text_of(parts(api, tied, "settle-up", "ul")[0]) == "Nobody owes anything."


def test_a_game_with_no_stake_has_nothing_to_settle(api):
    assert "Settle up" not in api.page(f"/matches/{api.new_match('Ana Ben', 'Ana wins drop', target=1)}")


def test_a_second_phone_is_asked_before_it_scores_within_the_minute(api, clock):
    match, first, second = api.new_match(), api.phone(), api.phone()
    first.tap(match, "Ana wins drop", version=0)
    for version in (0, 1):
        error = second.tap(match, "Ana wins drop", version=version).json["error"]
        assert error["message"] == "That hand was just scored for Ana. You tapped Ana too."
        clock.advance(seconds=10)
    assert api.state(match)["hand"] == 2
    second.http.post(f"/matches/{match}/moves", json=error["prompt"]["options"][0]["tap"])
    second.tap(match, "Ben wins drop")
    clock.advance(seconds=61)
    first.tap(match, "Ben wins drop")
    assert api.state(match)["hand"] == 5


def test_a_result_that_was_undone_raises_no_question(api):
    match = api.new_match("Ana Ben", "Ana wins drop")
    api.post(f"/matches/{match}/undo")
    assert api.phone().tap(match, "Ben wins drop").status_code == 200


def test_a_stale_tap_says_what_happened_first_and_offers_no_options(api):
    error = api.tap(api.new_match("Ana Ben", "deal", "Ana discards"), "Ana discards", version=1).json["error"]
    assert (error["code"], error["prompt"]["options"]) == ("stale", [])
    assert error["message"].endswith("Ana's turn ended.")


def test_two_phones_that_play_again_get_the_same_game(api):
    match = api.new_match("Ana Ben Cy", {"type": "seat", "order": [2, 0]}, "Ana wins drop", target=1)
    first, second = (api.http.post(f"/matches/{match}/rematch").json["next"] for _ in range(2))
    state = api.get(first).json
    assert first == second != f"/matches/{match}"
    assert [each["name"] for each in state["players"]] == ["Cy", "Ana"]
    assert (state["dealer"], state["rules"]["target"]) == (1, 1)


def test_play_again_never_reuses_an_earlier_abandoned_game(api, clock):
    abandoned = api.new_match("Ana Ben", "deal")
    clock.advance(minutes=5)
    match = api.new_match("Ana Ben", "Ana wins drop", target=1)
    assert abandoned not in api.http.post(f"/matches/{match}/rematch").json["next"]


def test_settings_that_were_opened_from_a_game_lead_back_to_it(api):
    game = f"/matches/{api.new_match()}"
    settings = re.search(r'href="(/settings[^"]*)"', api.page(game))[1]
    assert f'href="{game}" aria-label="Back"' in api.page(settings)
    pages = re.findall(r'<a class="row" href="([^"]+)"', api.page(settings))
    assert [f'href="{settings}" aria-label="Back"' in api.page(page) for page in pages] == [True] * 5
