"""The table page's buttons for when the camera has the wrong dealer or winner."""

import html
import json
import re

import pytest

from card_vision.video.hints import CameraHint
from referee.assist.camera.follower_output import ProposedEnding
from referee.matches.camera_sessions import CameraSessions
from referee.web.pages.camera_corrections import result_corrections
from support.simulated_table import SimulatedTable
from support.table import play

LOW, HIGH, HIGHER = "AS 2H 4C 6D 9S", "KH QC 9D 7H 3C", "JS JH 10C 8D 5D"


class CameraTablePage:
    """A table page with a camera on. Cy really deals, whatever `dealer` the match was started with."""

    def __init__(self, api, household, dealer=2, **rules):
        self.api, self.match_service, self.table = api, household.match_service, SimulatedTable(3)
        body = {"players": ["Ana", "Ben", "Cy"], "dealer": dealer, "rules": {"opening_wait": 0} | rules}
        self.id = api.post("/matches", body).json["id"]
        self.cameras = household.cameras = CameraSessions(
            household.match_service, household.clock, lambda _jokers: self
        )
        self.token = self.cameras.start(self.id)

    def see_photo(self, photo, at):
        return self.table.views.pop(0)

    @property
    def html(self):
        while self.table.views:
            self.cameras.frame(self.token, b"a frame")
        return self.api.page(f"/matches/{self.id}")

    @property
    def text(self):
        return re.sub("<.*?>", "", self.html)

    @property
    def choices(self):
        buttons = re.findall(r"data-tap='(.*?)'>(.*?)<", self.html)
        return {html.unescape(label): json.loads(tap) for tap, label in buttons}

    def tap(self, label):
        response = self.api.http.post(f"/matches/{self.id}/moves", json=self.choices[label])
        assert response.status_code == 200, response.text

    @property
    def results(self):
        assert self.html
        return [(each["ending"], each["winners"]) for each in self.api.state(self.id)["results"]]

    def first_player_tonks_out(self, dealer):
        first = (dealer + 1) % 3
        self.table.clears().discards(dealer, "2D").draws(first).lays(first, "4S 5S 6S").discards(first, "KD")
        self.table.turn((first + 1) % 3, "QH").turn(dealer, "JC").draws(first).lays(first, "9H 9C 9D").wait(2)


@pytest.fixture
def new_page(api, household):
    return lambda **settings: CameraTablePage(api, household, **settings)


@pytest.mark.parametrize("is_dealt", [False, True])
def test_the_page_says_who_deals_and_leads_and_one_tap_changes_it(new_page, is_dealt):
    page = new_page(dealer=0)
    if is_dealt:
        page.table.discards(2, "2D")
    assert "Ana deals and Ben plays first." in page.text
    page.tap("Cy deals")
    assert "Cy deals and Ana plays first." in page.text
    if not is_dealt:
        page.table.discards(2, "2D")
    page.table.turn(0, "KD").turn(1, "QH")
    assert ("Cy's turn" in html.unescape(page.text), "plays first" in page.text) == (True, False)


def test_with_the_wrong_dealer_nobody_scores_until_the_players_pick_the_winner(new_page):
    page = new_page(dealer=0, next_dealer="winner", target=9)
    page.first_player_tonks_out(dealer=2)
    assert ("Confirm: Ben wins" in page.text, page.results) == (True, [])
    page.tap("Ana tonked out")
    assert page.results == [("tonk_out", [0])]
    page.first_player_tonks_out(dealer=0)
    assert "Confirm: Ben wins" in page.text
    assert page.match_service.table(page.id).match.hand.turns_passed == 3


def test_a_warning_is_shown_and_spoken_while_it_applies(new_page):
    page = new_page()
    page.table.discards(2, "2D").turn(0, "KD").hints = (CameraHint.OUT_OF_FOCUS,)
    page.table.wait(2).hints = ()
    assert f'data-say="{CameraHint.OUT_OF_FOCUS.value}' in page.html
    page.table.wait(2)
    assert "data-say" not in page.html


def test_after_the_camera_rewrites_the_hand_the_page_names_the_newest_move(new_page):
    page = new_page()
    page.table.discards(2, "2D").turn(0, "KD").draws(1).lays(1, "4S 5S 6S").takes_back(1, 0, 3)
    assert "Ana discarded K♦ (and an earlier move changed)" in page.text


def test_a_player_who_is_not_out_yet_plays_on(new_page):
    page = new_page()
    page.first_player_tonks_out(dealer=2)
    page.tap("Nobody is out yet")
    page.table.wait(3)
    assert ("Confirm" in page.text, "nine of hearts" in page.html, page.results) == (False, True, [])


@pytest.mark.parametrize("hands", [[LOW], [LOW, HIGH, HIGHER]])
def test_a_drop_that_nobody_made_is_taken_back_and_play_goes_on(new_page, hands):
    page = new_page()
    page.table.discards(2, "2D")
    for player, cards in enumerate(hands):
        page.table.lays(player, cards, lies_for=8)
    page.tap("Nobody dropped")
    assert "Confirm" not in page.text
    for player in range(len(hands)):
        page.table.takes_back(player, player, 5)
    page.table.turn(0, "KD")
    assert (page.results, "Ana discarded K♦" in page.text, "Confirm" in page.text) == ([], True, False)


def test_a_deck_that_did_not_run_out_is_played_on():
    match = play({"type": "stock_out", "player": 0}).match
    (button,) = result_corrections(match, ProposedEnding(1, "showdown", (), None, ()))
    assert (button["label"], button["tap"]["moves"][0]["moves"][1:]) == ("The deck didn't run out", ())


def test_taking_back_a_drop_keeps_the_last_turns_that_followed_it():
    match = play("Ana drops", "Ben discards KD", "Ben shows 9", preset="playmore").match
    offer = ProposedEnding(1, "showdown", (), None, ())
    (button,) = result_corrections(match, offer)
    assert (button["label"], button["tap"]["moves"][0]["moves"][1:]) == (
        "Nobody dropped",
        ({"type": "discard", "player": 0}, {"type": "discard", "player": 1, "card": "KD"}),
    )


@pytest.mark.parametrize(
    ("hands", "confirm", "label", "result"),
    [
        ([LOW, HIGH, HIGHER], "Ana wins", "Ben dropped and won", ("drop", [1])),
        ([LOW, HIGH, HIGHER], "Ana wins", "Ben caught Ana", ("caught", [1])),
        ([HIGH, LOW, HIGHER], "Ben wins", "Ana dropped and won", ("drop", [0])),
        ([HIGH, LOW, HIGHER], "Ben wins", "Cy caught Ben", ("caught", [2])),
        ([HIGH, LOW, HIGHER], "Ben wins", "The deck ran out: Ben wins", ("stock_out", [1])),
        (["KS QH JC 10D KD"], "Ana wins", "Cy tonked on the deal", ("opening_tonk", [2])),
    ],
)
def test_someone_else_can_be_picked_with_the_right_ending(new_page, hands, confirm, label, result):
    page = new_page()
    page.table.discards(2, "2D")
    for player, cards in enumerate(hands):
        page.table.lays(player, cards, lies_for=2)
    assert f"Confirm: {confirm}" in page.text
    page.tap(label)
    page.table.clears().discards(0, "3S").turn(1, "JD")
    assert (page.results, "Ben discarded J♦" in page.text) == ([result], True)


@pytest.mark.parametrize(
    ("second_hand", "label"), [(LOW, "The deck ran out: Ben wins"), ("KS QH 9C 7D 3S", "The deck ran out")]
)
def test_undoing_another_result_brings_the_ruling_back(new_page, second_hand, label):
    page = new_page()
    page.table.discards(2, "2D")
    for player, cards in enumerate([HIGH, second_hand, HIGHER]):
        page.table.lays(player, cards, lies_for=2)
    page.tap(next(each for each in page.choices if each.startswith(label)))
    page.table.wait(1)
    assert len(page.results) == 1
    page.api.post(f"/matches/{page.id}/undo", {})
    page.table.wait(3)
    assert (page.results, "Confirm: " in page.text) == ([], True)


def test_confirm_names_the_winner_of_a_catch_and_fixing_a_card_starts_from_what_the_camera_saw(new_page):
    page = new_page()
    page.table.discards(2, "2D")
    for player, cards in enumerate([HIGH, LOW, HIGHER]):
        page.table.lays(player, cards, lies_for=2)
    assert "Ana's caught!" in html.unescape(page.text) and "Confirm: Ben wins" in page.text
    form = page.api.page(f"/dispute/drop?match={page.id}&hand=1")
    assert set(re.search(r'name="hand1" value="(.*?)"', form)[1].split()) == set(LOW.split())
    assert 'aria-label="Ana dropped" checked' in form
