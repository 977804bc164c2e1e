"""The scorer catches each kind of error that a follower can make."""

import json
import subprocess

import msgspec
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from tools.video_generator.__main__ import main
from tools.video_generator.labels import Film, FoulLabel, HandLabel, MoveLabel, add_labels
from tools.video_generator.scoring.comparing import compare
from tools.video_generator.scoring.figures import figures
from tools.video_generator.scoring.following import FollowerFailed, follow
from tools.video_generator.scoring.lines import Line
from tools.video_generator.scoring.waits import final_waits

MOVES = (
    MoveLabel("spread", 0, ("4S", "5S", "6S"), 5, 0),
    MoveLabel("discard", 0, ("KH",), 8, 0),
    MoveLabel("hit", 1, ("7S",), 12, 0, owner=0),
    MoveLabel("hit", 1, ("3S",), 14, 0, owner=0),
    MoveLabel("discard", 1, ("QD",), 16, 0),
    MoveLabel("discard", 0, ("JC",), 26, 0),
    MoveLabel("discard", 1, ("10C",), 30, 0),
    MoveLabel("discard", 0, ("9D",), 34, 0),
    MoveLabel("drop", 1, (), 38, 0),
    MoveLabel("reveal", 1, ("AC", "2D", "2H"), 38, 0),
    MoveLabel("reveal", 0, ("8C", "3D"), 41, 0),
)
HAND = HandLabel(
    dealer=1,
    upcard="KD",
    dealt_at=0,
    ending="drop",
    waits=(1, 0),
    fouls=(FoulLabel("bad_hit", 0, ("8C",), 20, 23),),
    held_only=("8S",),
    held_until={"8C": 19, "AC": 37},
)
FILM = Film("hand.mp4", 2, "pull-up", "rough", 45, MOVES, (HAND,), ())
CALL = Line("foul", 21, message="You can't hit Ana's 3♠ 4♠ 5♠ 6♠ 7♠ with 8♣. Only 2♠ or 8♠ fits.")


def printed(moves=MOVES, late=1.0):
    return [Line(move.type, move.at + late, move.player, move.cards, move.owner) for move in moves]


def changed(number, **changes):
    return printed([replace(move, **changes) if at == number else move for at, move in enumerate(MOVES)])


def missed_limits(lines, film=FILM):
    return [figure.name for figure in figures(compare(film, lines)) if not figure.within_limit]


def test_a_perfect_follower_has_no_errors_and_meets_every_limit():
    [score] = compare(FILM, [*printed(), CALL])
    assert (score.exact, score.waits, score.faults(), set(score.delays)) == (True, (1, 0), [], {1})
    assert missed_limits([*printed(), CALL]) == []


def test_cards_of_one_turn_and_shown_hands_may_come_in_any_order():
    order = (0, 1, 3, 2, 4, 5, 6, 7, 8, 10, 9)
    assert compare(FILM, printed([MOVES[number] for number in order]))[0].exact


@pytest.mark.parametrize(
    ("lines", "fault", "waits_right"),
    [
        (changed(1, cards=("KS",)), "extra 0 KS discarded", True),
        (changed(1, cards=()), "missed 0 KH discarded", True),
        (changed(1, cards=("joker",)), "extra 0 joker discarded", False),
        (changed(5, player=1), "extra 1 JC discarded", False),
        (changed(5, player=None), "missed 0 JC discarded", False),
        (changed(2, owner=1), "extra 1 7S laid on 1", False),
        (changed(10, cards=("8C", "3H")), "missed 0 3D shown", True),
        (printed(MOVES[:3] + MOVES[4:]), "waits (0, 0), not (1, 0)", False),
        (printed(MOVES[:5] + MOVES[7:]), "missed 1 10C discarded", False),
        (printed(MOVES[:8]), "missed 1 drop", False),
    ],
)
def test_a_wrong_move_is_not_exact_and_may_spoil_the_waits(lines, fault, waits_right):
    [score] = compare(FILM, [*lines, CALL])
    assert (score.exact, score.waits_right) == (False, waits_right)
    assert fault in score.faults()
    assert missed_limits([*lines, CALL]) == ([] if waits_right else ["Hands ending with every wait right"])


def test_silence_does_not_pass_where_every_wait_is_zero():
    film = replace(FILM, preset="playmore", hands=(replace(HAND, waits=(0, 0), fouls=()),))
    assert missed_limits([], film) == ["Hands ending with every wait right", "Median delay"]


def test_a_hand_that_someone_goes_out_of_keeps_its_last_waits():
    lines = [
        Line("spread", 1, 0, ("7C", "7D", "7H")),
        Line("discard", 2, 0, ("KH",)),
        Line("discard", 3, 1, ("KD",)),
        Line("spread", 4, 0, ("4S", "5S", "6S")),
    ]
    assert (final_waits(lines, 2, "pull-up", 1), final_waits(lines[:3], 2, "pull-up", 1)) == ((0, 1), None)


@pytest.mark.parametrize(
    ("others", "limits"),
    [
        ([], ["Fouls called"]),
        ([replace(CALL, at=28)], ["Fouls called", "False fouls in ten hands"]),
        ([CALL, Line("foul", 9, message="Too early.")], ["False fouls in ten hands"]),
        ([CALL, Line("question", 9, message="Who?")], []),
        ([CALL, *[Line("question", 9, message="Who?")] * 2], ["Questions a hand"]),
        ([CALL, Line("question", 40, message="Was it 8♠?")], ["Held cards entered or named"]),
        ([CALL, Line("question", 40, message="The eight of spades?")], ["Held cards entered or named"]),
        ([CALL, Line("question", 30, message="Was it AC?")], ["Held cards entered or named"]),
        ([CALL, Line("question", 39, message="Was it AC?")], []),
        ([CALL, Line("draw", 9, 1, ("8S",))], ["Held cards entered or named"]),
    ],
)
def test_fouls_questions_and_held_cards_each_have_their_limit(others, limits):
    assert missed_limits([*printed(), *others]) == limits


def test_one_call_does_not_answer_for_two_fouls():
    fouls = (*HAND.fouls, FoulLabel("bad_hit", 0, ("3D",), 21.5, 24))
    assert compare(replace(FILM, hands=(replace(HAND, fouls=fouls),)), [CALL])[0].uncalled == fouls[1:]


def test_a_slow_follower_misses_the_delay():
    assert missed_limits([*printed(late=1.6), CALL]) == ["Median delay"]


def test_each_hand_of_a_video_is_scored_alone_with_its_own_dealer():
    second = [
        replace(
            move, player=1 - move.player, at=move.at + 50, hand=1, owner=1 if move.type == "hit" else None
        )
        for move in MOVES
    ]
    hands = (HAND, replace(HAND, dealer=0, dealt_at=50, waits=(0, 1), fouls=()))
    film = replace(FILM, moves=(*MOVES, *second), hands=hands)
    scores = compare(film, printed([*MOVES[:4], *second]))
    assert [(score.exact, score.waits_right) for score in scores] == [(False, False), (True, True)]


@pytest.mark.parametrize(
    ("calls", "status", "row"), [([CALL], 0, "| 1 of 1 |"), ([], 1, "MISSED | 0 of 1 |")]
)
def test_the_command_scores_cached_output_and_fails_on_a_missed_limit(tmp_path, calls, status, row):
    add_labels(tmp_path, [FILM])
    (tmp_path / "hand.mp4.jsonl").write_bytes(msgspec.json.Encoder().encode_lines([*printed(), *calls]))
    result = CliRunner().invoke(main, ["score", str(tmp_path), "--cache", str(tmp_path)])
    [fouls] = [line for line in result.output.splitlines() if "Fouls called" in line]
    assert (result.exit_code, row in fouls) == (status, True)


def test_a_folder_with_no_labels_is_refused(tmp_path):
    result = CliRunner().invoke(main, ["score", str(tmp_path)])
    assert (result.exit_code, "has no labels" in result.output) == (1, True)


def test_the_follower_is_told_the_players_and_preset_and_is_run_once_for_a_cache(tmp_path, monkeypatch):
    commands = []

    def run(command, **_):
        commands.append(" ".join(command))
        return subprocess.CompletedProcess(command, 0, json.dumps({"type": "deal", "at": 1, "dealer": 1}))

    monkeypatch.setattr(subprocess, "run", run)
    assert [follow(tmp_path, FILM, tmp_path / "cache") for _ in range(2)] == [[Line("deal", 1)]] * 2
    [command] = commands
    assert command.endswith(f"-m referee follow {tmp_path / 'hand.mp4'} --players 2 --preset pull-up --json")


def test_a_follower_that_fails_is_reported_and_not_cached(tmp_path):
    with pytest.raises(FollowerFailed, match=r"failed on hand\.mp4"):
        follow(tmp_path, FILM, tmp_path)
    assert list(tmp_path.iterdir()) == []
