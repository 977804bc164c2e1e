import gzip
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from referee.assist.camera import recording_follower
from referee.assist.camera.recording import RecordedFrame
from referee.assist.camera.recording_follower import RecordingFollower
from referee.server.cli import main
from referee.server.recording_files import read_recording, record
from support.camera_game import CameraGame
from support.simulated_table import CameraErrors, SimulatedTable

ANA, BEN = "AS 2H 3C 4D 6S", "KS QH 9C 8D 7S"


def replay(*arguments):
    return CliRunner().invoke(main, ["follow", "--json", "--replay", *map(str, arguments)])


def messages(result, *types):
    lines = map(json.loads, result.stdout.splitlines())
    return [line["message"] for line in lines if not types or line["type"] in types]


def write(table, path):
    return list(record(map(RecordedFrame, table.views), path))


@pytest.fixture
def hand(tmp_path):
    """A recording in which the first player drops at once, which only some rules allow."""
    write(SimulatedTable().discards(1, "2D").lays(0, ANA, lies_for=3).lays(1, BEN), tmp_path / "hand.jsonl")
    return tmp_path / "hand.jsonl"


def recorded_game(**how):
    game = CameraGame(opening_wait=0, **how)
    game.follower = RecordingFollower()
    return game


def save(game, folder):
    (folder / "saved.jsonl.gz").write_bytes(game.update().follower.recording())
    return folder / "saved.jsonl.gz"


@pytest.mark.parametrize("name", ["hand.jsonl", "hand.jsonl.gz", "hand.jsonl.xz"])
def test_a_recording_gives_back_the_snapshots(tmp_path, name):
    frames = write(SimulatedTable().discards(1, "2D").lays(0, "5S 5H 5D"), tmp_path / name)
    assert [frame.snapshot for frame in read_recording(tmp_path / name)] == [each.snapshot for each in frames]


def test_a_recording_lists_under_cards_only_those_believed_to_be_on_the_table(tmp_path):
    table = SimulatedTable().discards(1, "2D").lays(0, "5S 5H")
    write(table.reads_as(table.rows[0], {"5H": 0.9}, confidence=0.3).wait(1), tmp_path / "hand.jsonl")
    last = json.loads((tmp_path / "hand.jsonl").read_text().splitlines()[-1])
    assert (last["at"], [card["card"] for card in last["cards"]]) == (table.views[-1].timestamp, ["2D", "5S"])


def test_a_replay_needs_no_opencv(hand):
    program = "import sys; sys.modules['cv2'] = None; from referee.server.cli import main; main()"
    arguments = ["follow", "--replay", hand, "--players", "2", "--preset", "classic"]
    ran = subprocess.run([sys.executable, "-X", "utf8", "-c", program, *arguments], capture_output=True)
    assert b"Player 1 wins" in ran.stdout, ran.stderr


def test_a_house_rule_changes_the_ruling_and_is_kept_in_the_recording(hand, tmp_path):
    assert "Too early to drop" in messages(replay(hand, "--players", 2), "foul")[0]
    replay(hand, "--players", 2, "--rule", "opening_wait=0", "--record", tmp_path / "again.jsonl")
    assert messages(replay(tmp_path / "again.jsonl"), "foul", "drop") == ["Player 1 dropped."]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Missing option '--players'"),
        (["--players", 2, "--rule", "jokers"], "NAME=VALUE"),
        (["--players", 2, "--rule", "jokers=maybe"], "jokers: must be false or true"),
        (["--players", 2, "--rule", "preset=classic"], "there is no house rule"),
        (["--players", 2, "--record", "no/such/folder.jsonl"], "Can't write"),
        (["--players", 2, "--overlay", "drawn.mp4"], "--overlay needs the VIDEO"),
        (["--players", 2, "hand.mp4"], "Give a VIDEO or --replay"),
    ],
)
def test_a_bad_option_gets_a_clear_error(hand, options, message):
    result = replay(hand, *options)
    assert (result.exit_code > 0, message in result.stderr) == (True, True), result.output


def test_an_output_may_not_overwrite_the_input_under_any_name(hand):
    before, link = hand.read_bytes(), hand.with_name("link.jsonl")
    link.hardlink_to(hand)
    result = replay(hand, "--players", 2, "--record", link)
    assert (result.exit_code, "would overwrite" in result.stderr, hand.read_bytes()) == (2, True, before)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "has no frames"),
        (lambda text: "Dear Ana,\n", "Line 1"),
        (lambda text: '{"at": 0}\n', "`cards`"),
        (lambda text: text.replace('["2D",', '["2X",'), "2X"),
        (lambda text: text.replace("0.999", "0"), "probabilities"),
        (lambda text: text + text, "goes back in time"),
    ],
)
def test_a_bad_recording_gets_a_clear_error(hand, damage, message):
    hand.write_text(damage(hand.read_text()))
    result = replay(hand, "--players", 2)
    assert (result.exit_code, message in result.stderr, hand.name in result.stderr) == (1, True, True)


@pytest.mark.parametrize(
    ("name", "cut"),
    [
        ("in-a-line.jsonl", lambda content: content[:-50]),
        ("between-lines.jsonl", lambda content: b"".join(content.splitlines(keepends=True)[:-1])),
        ("compressed.jsonl.gz", lambda content: gzip.compress(content)[:-30]),
    ],
)
def test_a_recording_that_is_cut_off_gives_its_moves_so_far_and_fails(hand, name, cut):
    hand.with_name(name).write_bytes(cut(hand.read_bytes()))
    result = replay(hand.with_name(name), "--players", 2)
    assert (result.exit_code, messages(result, "deal")) == (1, ["Cards dealt, with 2♦ turned up."])
    assert "is cut off" in messages(result, "warning")[-1]


def test_a_saved_hand_replays_with_its_taps_and_without_the_names(tmp_path):
    game = recorded_game()
    game.table.draws(0).lays(0, "5S 5H 5D")
    game.undoes()
    game.table.takes_back(0, 0, 3).discards(0, "KD", seen=False)
    game.taps("Ana discards 9H")
    game.table.turn(1, "8C")
    assert game.log == ["Ana discarded 9♥", "Ben discarded 8♣"]
    saved = save(game, tmp_path)
    assert messages(replay(saved), "spread", "discard") == [
        "Player 1 discarded 9♥.",
        "Player 2 discarded 8♣.",
    ]
    assert b"Ana" not in gzip.decompress(saved.read_bytes())
    assert "its own players and rules" in replay(saved, "--players", 3).stderr


def test_a_saved_hand_replays_with_its_answers(tmp_path):
    game = recorded_game(table=SimulatedTable(2, CameraErrors(arms_missed=1)))
    game.table.turn(0, "KD").draws(1).discards(1, "9H", lies_for=1).draws(0, "discard").discards(0, "4C")
    game.table.wait(8)
    before = game.log
    game.answers(game.output.question.answers[1])
    game.table.wait(1)
    assert game.log != before
    expected = [f"{line}.".replace("Ana", "Player 1").replace("Ben", "Player 2") for line in game.log]
    assert messages(replay(save(game, tmp_path)), "discard") == expected


def test_only_the_last_finished_hand_and_the_one_in_play_are_kept(tmp_path):
    game = recorded_game()
    for dealer, upcard in (0, "3H"), (1, "4H"):
        game.table.lays(dealer, ANA).lays(1 - dealer, BEN)
        game.confirms()
        game.table.clears().discards(dealer, upcard)
    assert messages(replay(save(game, tmp_path)), "deal", "result") == [
        "Cards dealt, with 3♥ turned up.",
        "Player 2 wins! Player 2 dropped with 16, the lowest hand.",
        "Cards dealt, with 4♥ turned up.",
    ]


def test_a_hand_that_never_ends_keeps_only_its_latest_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(recording_follower, "_MAX_CHUNKS", 2)
    game = recorded_game()
    game.table.wait(120).turn(0, "KD")
    saved = save(game, tmp_path)
    assert len(list(read_recording(saved))) < len(game.table.wait(60).views)
    assert messages(replay(saved), "deal", "discard")[1:] == ["Player 1 discarded K♦."]
