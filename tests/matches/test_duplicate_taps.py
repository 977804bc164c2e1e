"""Users tap moves that the camera has just entered."""

import pytest

from referee.assist.tap_moves import Tap
from referee.matches.steps import RequestedStep, Submission
from referee.matches.submit_tap import TapRejected, enter_tap
from referee.rules import HouseRules
from referee.rules.model.moves import RewriteHand
from support.table import Position

SPREAD = ("deal", "Ana spreads 4S 5S 6S", "Ana discards KD")


class Game:
    def __init__(self, household, players="Ana Ben Cy", **settings):
        self.household, rules = household, HouseRules.of(opening_wait=0, **settings)
        self.id = household.match_service.start(players.split(), rules, None, Submission("phone"))[0].id

    @property
    def table(self):
        return self.household.match_service.table(self.id)

    @property
    def now(self):
        return Position(self.table.match)

    def camera_enters(self, *lines):
        for line in lines:
            self.household.match_service.step(
                self.id, RequestedStep(self.now.moves(line)), Submission("camera")
            )
        return self

    def taps(self, *lines, tap=None, versions_behind=0):
        tap = tap or Tap(self.now.moves(*lines))
        enter_tap(self.household, self.id, tap, Submission("phone", self.table.version - versions_behind))

    def rejects_as_duplicate(self, *lines, versions_behind=0):
        before = self.table.version
        with pytest.raises(TapRejected, match=r"The camera saw it|the camera already started") as caught:
            self.taps(*lines, versions_behind=versions_behind)
        assert (self.table.version, caught.value.refusal) == (before, None)
        return caught.value.prompt


@pytest.fixture
def game(household):
    return Game(household)


@pytest.mark.parametrize("players", ["Ana Ben", "Ana Ben Cy"])
def test_end_turn_just_after_the_camera_saw_the_discard_ends_one_turn(household, clock, players):
    game = Game(household, players).camera_enters("deal", "Ana discards KD")
    clock.advance(seconds=1.6)
    prompt = game.rejects_as_duplicate("Ben discards")
    assert (prompt.title, prompt.message) == (
        "Has Ben played already?",
        "Ana discarded K♦, and the camera already started Ben's turn.",
    )
    game.taps(tap=prompt.options[0].tap)
    assert game.now.hand.turns_passed == 2


def test_end_turn_that_was_meant_for_the_deal_button_ends_no_turn(game):
    assert "Cards dealt" in game.camera_enters("deal").rejects_as_duplicate("Ana discards").message


def test_end_turn_after_a_discard_that_came_in_a_rewrite_ends_one_turn(game, clock):
    game.camera_enters("deal")
    clock.advance(seconds=30)
    game.household.match_service.step(
        game.id, RequestedStep([RewriteHand(game.now.moves(*SPREAD))]), Submission("camera")
    )
    game.rejects_as_duplicate("Ben discards")


def test_end_turn_for_the_next_player_is_entered_later_on(game, clock):
    game.camera_enters("deal", "Ana discards KD")
    clock.advance(seconds=9)
    game.camera_enters("Ben spreads 4S 5S 6S").taps("Ben discards")
    game.taps("Cy discards")
    assert game.now.hand.turns_passed == 3


@pytest.mark.parametrize("versions_behind", [0, 1], ids=["redrawn", "not yet redrawn"])
@pytest.mark.parametrize(
    ("seen", "tapped"),
    [
        (["deal"], "deal"),
        (["deal", "Ana discards KD"], "Ana discards"),
        (["deal", "Ana discards KD"], "Ana discards KD"),
        (SPREAD[:2], "Ana spreads 6S 4S 5S"),
        (SPREAD, "Ana spreads 4S 5S 6S"),
        ([*SPREAD[:2], "Ana hits 7S"], "Ana spreads 4S 5S 6S 7S"),
        ([*SPREAD, "Ben hits 7S"], "Ben hits 7S"),
        ([*SPREAD, "Ben hits 7S", "Ben discards QH"], "Ben hits 7S"),
        (["deal", "Ana drops"], "Ana drops"),
    ],
)
def test_a_move_that_the_camera_entered_says_so_and_is_no_error(game, seen, tapped, versions_behind):
    assert game.camera_enters(*seen).rejects_as_duplicate(tapped, versions_behind=versions_behind).is_notice


def test_of_two_hits_the_one_that_the_camera_missed_can_still_be_entered(game):
    prompt = game.camera_enters(*SPREAD, "Ben hits 7S").rejects_as_duplicate("Ben hits 7S", "Ben hits 8S")
    game.taps(tap=prompt.options[0].tap)
    assert game.now.wait("Ana") == 2


def test_a_hit_by_another_player_or_one_that_a_user_entered_is_still_refused(game):
    game.camera_enters(*SPREAD, "Ben hits 7S").taps("Ben hits 8S")
    for line in ("Cy hits 7S", "Ben hits 8S"):
        with pytest.raises(TapRejected) as caught:
            game.taps(line)
        assert caught.value.refusal
