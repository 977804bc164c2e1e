"""The videos' scripts cover every kind of play, and their labels match what lies on the table."""

from itertools import islice
from typing import get_args

import pytest

from referee.rules import HouseRules, parse_cards
from referee.rules.model.spreads import find_spreads
from tools.video_generator.labels import FoulKind, IncidentKind
from tools.video_generator.scoring.comparing import compare
from tools.video_generator.scoring.lines import Line
from tools.video_generator.script.timeline import CARRIED
from tools.video_generator.script.writing import rough_plan, write_script

INDEX_WIDTH = 0.13


@pytest.fixture(scope="module")
def scripts():
    return [write_script(rough_plan(1, number), INDEX_WIDTH) for number in (0, 1, 2, 3, 4, 5, 8, 16)]


def lying(script, moment):
    sprites = script.timeline.sprites(moment)
    return {s.look.cards[0]: s.pose for s in sprites if s.look.kind == "card" and s.layer < CARRIED}


def test_a_seed_generates_the_same_video_again_and_another_seed_does_not(scripts):
    assert write_script(rough_plan(1, 0), INDEX_WIDTH).film == scripts[0].film
    assert write_script(rough_plan(0, 1), INDEX_WIDTH).film.moves != scripts[0].film.moves


def test_eight_videos_cover_every_kind_of_table_ending_foul_and_incident(scripts):
    films = [script.film for script in scripts]
    hands = [hand for film in films for hand in film.hands]
    assert {film.players for film in films} == {2, 3, 4, 5, 6}
    assert {film.preset for film in films} == {"pull-up", "playmore"}
    assert {hand.ending for hand in hands} == {"drop", "caught", "tonk_out", "last_card"}
    assert {foul.type for hand in hands for foul in hand.fouls} == set(get_args(FoulKind))
    assert {incident.type for film in films for incident in film.incidents} == set(get_args(IncidentKind))


def test_the_labeled_moves_replay_through_the_rules_to_the_labeled_waits(scripts):
    for film in (script.film for script in scripts):
        lines = [Line(move.type, move.at, move.player, move.cards, move.owner) for move in film.moves]
        lines += [Line("foul", foul.at, cards=foul.cards) for hand in film.hands for foul in hand.fouls]
        assert [score.faults() for score in compare(film, lines)] == [[]] * len(film.hands), film.file


def is_clear(script, card, pose, moment):
    arms = [sprite.pose for sprite in script.timeline.sprites(moment) if sprite.look.kind == "arm"]
    covered = any(abs(arm.point(along / 2 * 1j) - pose.at) < 0.6 for arm in arms for along in range(20))
    return lying(script, moment).get(card) == pose and not covered


def test_each_played_card_lies_in_view_with_no_arm_over_it_for_half_a_second(scripts):
    for script in scripts:
        for at, card in ((move.at, card) for move in script.film.moves for card in move.cards):
            pose = lying(script, at)[card]
            assert all(script.view.shows(corner) for corner in pose.box(0.7, 1))
            clear = (tenth for tenth in range(30) if is_clear(script, card, pose, at + tenth / 10))
            assert len(list(islice(clear, 5))) == 5, (script.film.file, card, at)


def test_a_fouls_cards_lie_until_they_are_taken_back(scripts):
    for script in scripts:
        for foul in (foul for hand in script.film.hands for foul in hand.fouls):
            assert set(foul.cards) <= lying(script, foul.at).keys() & lying(script, foul.until).keys()
            assert not set(foul.cards) & lying(script, foul.until + 1).keys()
            assert not find_spreads(parse_cards(foul.cards), HouseRules.of(script.film.preset))


def test_held_cards_show_in_fans_and_never_on_the_table_before_their_time(scripts):
    in_fans = 0
    for script in scripts:
        film = script.film
        for hand, end in zip(film.hands, [*(h.dealt_at for h in film.hands[1:]), film.seconds], strict=True):
            for moment in range(int(hand.dealt_at) + 1, int(end)):
                secret = {
                    *hand.held_only,
                    *(card for card, at in hand.held_until.items() if moment < at - 0.1),
                }
                seen = [(s.look.kind, c) for s in script.timeline.sprites(moment) for c in s.look.cards]
                assert {kind for kind, card in seen if card in secret} <= {"fan"}
                in_fans += any(card in secret for _, card in seen)
    assert in_fans > sum(script.film.seconds for script in scripts) / 2
