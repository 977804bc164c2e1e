import json
import os
import subprocess

from click.testing import CliRunner

from referee.server.cli import main
from referee.server.lifecycle import lock_data_folder
from support.phone import PHOTOS
from support.server import COMMAND, Server


def run(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


def test_serving_prints_a_code_and_a_link_whose_key_survives_a_restart(tmp_path):
    with Server(tmp_path, key=None).in_process() as first:
        assert "█" in first.printed
        assert first.send("GET", f"/join?key={first.bearer}")[0] == 200
    with Server(tmp_path, key=None).in_process() as second:
        assert second.bearer == first.bearer


def test_a_console_that_cannot_draw_the_code_still_gets_the_link(tmp_path):
    command = [*COMMAND, "serve", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path / "données"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    ) as server:
        printed = [server.stdout.readline() for _ in range(3)]
        server.kill()
    assert printed[0].startswith(b"Tonk Referee is ready")
    assert b"/join?key=" in printed[2]


def test_read_prints_one_line_per_photo_in_order_and_fails_if_any_is_unreadable(tmp_path):
    files = [str(tmp_path / "missing.jpg"), str(PHOTOS / "spread.jpg")]
    result = run("read", "--json", *files)
    missing, spread = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, missing["error"]["code"]) == (1, "bad_photo")
    assert [missing["file"], spread["file"]] == files
    assert {seen["card"] for seen in spread["cards"]} == {"4S", "5S", "6S"}


def test_read_says_when_it_is_not_sure():
    result = run("read", "--expect", 5, PHOTOS / "spread.jpg")
    assert (result.exit_code, "5S" in result.stdout, "not sure" in result.stdout) == (0, True, True)


def test_read_warns_of_a_joker_if_the_deck_has_them():
    assert "joker" not in run("read", PHOTOS / "spread.jpg").stdout.partition(".jpg")[2]
    assert "not sure. A joker is easy to miss" in run("read", "--jokers", PHOTOS / "spread.jpg").stdout


def test_matches_move_between_folders_that_are_in_use(tmp_path, api, household, new_household, new_client):
    match, there = api.new_match("Zoë Ben", "Ben wins drop"), new_household("there")
    old, new = household.database.folder, there.database.folder
    with lock_data_folder(old), lock_data_folder(new):
        assert run("export", tmp_path / "all.json", "--data", old).exit_code == 0
        assert "Added 1 game." in run("import", tmp_path / "all.json", "--data", new).stdout
        assert new_client(there).state(match) == api.state(match)
        assert '"Zoë"' in run("export", "--csv", "--data", new).stdout


def test_a_failed_export_or_import_names_its_cause(tmp_path, household):
    (tmp_path / "list.txt").write_text("eggs")
    data = household.database.folder
    for arguments, cause in [
        (("export", "--data", tmp_path / "typo"), "There are no games in"),
        (("export", tmp_path / "no" / "such.json", "--data", data), "Can't write"),
        (("export", household.database.path, "--data", data), "one of the app's own data files"),
        (("import", tmp_path / "list.txt", "--data", data), "Nothing was imported"),
        (
            ("serve", "--host", "127.0.0.1", "--data", tmp_path / "list.txt"),
            "Can't write to the data folder",
        ),
    ]:
        result = run(*arguments)
        assert (result.exit_code, cause in result.stderr) == (1, True), result.stderr


def test_a_match_that_has_diverged_is_kept_as_a_copy_by_the_flag_that_the_import_names(
    tmp_path, api, household, new_household, new_client
):
    match, file, there = api.new_match(), tmp_path / "all.json", new_household("there")
    run("export", file, "--data", household.database.folder)
    run("import", file, "--data", there.database.folder)
    api.step(match, "Ana wins drop")
    new_client(there).step(match, "Ben wins drop")
    run("export", file, "--data", there.database.folder)
    assert "again with --keep-both" in run("import", file, "--data", household.database.folder).stdout
    assert (
        "Added as a second copy"
        in run("import", file, "--keep-both", "--data", household.database.folder).stdout
    )
    assert {each.summary.points for each in household.matches.page()[0]} == {(1, 0), (0, 1)}


def test_a_tilde_in_the_data_folder_means_the_home_folder(api, household, monkeypatch):
    match, folder = api.new_match(), household.database.folder
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(folder.parent))
    assert match in run("export", f"--data=~/{folder.name}").stdout
