"""The scripts cover every kind of play, and their labels match where the cards are."""

import math
from collections import Counter
from typing import get_args

import numpy as np
import pytest

from referee.rules import HouseRules, parse_cards
from referee.rules.model.spreads import find_spreads
from tools.video_generator.camera import PLACEMENTS
from tools.video_generator.labels import FoulKind, IncidentKind
from tools.video_generator.plans import STANDARD_COUNT, make_plan
from tools.video_generator.script.layout import CardShape
from tools.video_generator.script.video_script import write_script

SHAPE = CardShape(63, 14)
PLANS = [
    make_plan(1, 4, "books", 6, ["fouls", "busy"]),
    make_plan(1, 1, "tripod", 3, ["fouls", "busy", "two-hands", "lost-focus", "frozen"]),
    make_plan(1, 2, "upright", 2, ["late-start", "wild-deuces"]),
    make_plan(1, 3, "box", 4, ["jokers", "busy", "fouls"]),
    make_plan(1, 1, "box", 4, ["jokers", "busy", "fouls"]),
]


@pytest.fixture(scope="module")
def scripts():
    return [write_script(plan, SHAPE) for plan in PLANS]


def test_a_seed_gives_the_same_video_again_and_another_seed_does_not():
    first, again, other = (write_script(make_plan(seed, 0, players=2), SHAPE).label for seed in (1, 1, 2))
    assert (first == again, first.moves == other.moves) == (True, False)


def test_the_standard_set_gives_each_placement_every_table_size_and_every_mix_of_scenarios():
    plans = [make_plan(7, number) for number in range(STANDARD_COUNT)]
    assert Counter(plan.placement for plan in plans) == dict.fromkeys(PLACEMENTS, 6)
    assert len({(plan.placement, plan.scenarios) for plan in plans}) == 36
    assert {(plan.placement, plan.players) for plan in plans} == {
        (placement, players) for placement in PLACEMENTS for players in range(2, 7)
    }


def test_the_scenarios_bring_every_kind_of_foul_and_incident(scripts):
    videos = [script.label for script in scripts]
    assert {foul.type for video in videos for hand in video.hands for foul in hand.fouls} == set(
        get_args(FoulKind)
    )
    assert {incident.type for video in videos for incident in video.incidents} == set(get_args(IncidentKind))


def test_a_late_start_misses_a_discard_and_wild_cards_are_laid(scripts):
    deuces, jokers = (
        [card for move in script.label.moves if move.type in ("spread", "hit") for card in move.cards]
        for script in scripts[2:4]
    )
    assert 1 <= sum(move.at < 0 and move.type == "discard" for move in scripts[2].label.moves) <= 3
    assert (any(card[0] == "2" for card in deuces), "JK" in jokers) == (True, True)


def test_a_card_is_flat_face_up_and_in_view_where_it_is_labeled_lying_and_otherwise_near_its_holder(scripts):
    for script in scripts:
        periods = [(card, label) for card in script.table.cards for label in card.labels]
        for card, label in periods:
            at = (label.at + label.until) / 2
            pose = card.trajectory.pose(at)
            if label.center:
                assert (pose[2, 2], pose[2, 3] < 16) == (pytest.approx(1), True), label
                assert math.dist(label.center, pose[:2, 3]) < 1, label
                assert script.camera_at(max(0, at - script.start)).extent(pose[:3, 3]) < 1, label
            elif label.until - label.at > 2:
                assert math.dist(pose[:3, 3], script.table.players[label.player].grip[:3, 3]) < 65, label


def test_each_move_and_foul_goes_from_the_players_hand_to_its_place_at_its_time(scripts):
    places = {"discard": "pile", "spread": "spread", "hit": "spread", "reveal": "shown"}
    for video in (script.label for script in scripts):
        plays = [(video.hands[move.hand], move) for move in video.moves]
        plays += [(hand, foul) for hand in video.hands for foul in hand.fouls]
        cards = [(hand, play, card) for hand, play in plays for card in play.cards]
        for hand, play, card in cards:
            labels = [label for label in hand.cards if label.card == card]
            assert any((each.place, each.at) == (places.get(play.type, "foul"), play.at) for each in labels)
            assert any(
                (each.place, each.player) == ("held", play.player) and 0 < play.at - each.until < 1
                for each in labels
            )


def test_a_fouls_cards_make_no_spread(scripts):
    for video in (script.label for script in scripts):
        rules = HouseRules.of(video.preset, **video.rules)
        for foul in (foul for hand in video.hands for foul in hand.fouls):
            assert not find_spreads(parse_cards(foul.cards, jokers=True), rules)


def test_seats_go_clockwise_and_cards_lie_on_their_owners_side(scripts):
    for video in (script.label for script in scripts):
        seats = np.array([complex(*seat.table) for seat in video.seats])
        assert (np.angle(seats / np.roll(seats, -1)) % math.tau).sum() == pytest.approx(math.tau)
        for label in (label for label in video.hands[0].cards if label.place in ("spread", "shown")):
            assert abs(np.angle(complex(*label.center) / seats[label.player], deg=True)) < 70
