import json
import os
import subprocess

from click.testing import CliRunner

from referee.server.cli import main
from support.phone import PHOTOS
from support.server import COMMAND, Server


def run(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


def test_serving_prints_a_code_and_a_link_whose_key_is_kept_and_never_logged(tmp_path):
    with (tmp_path / "log").open("w") as log, Server(tmp_path / "data", key=None, stderr=log) as server:
        key = server.bearer
        assert "█" in server.printed
        assert server.send("GET", f"/join?key={key}")[0] == 200
        server.kill()
        assert server.start().bearer == key
    assert key not in (tmp_path / "log").read_text()


def test_a_console_that_cannot_draw_the_code_still_gets_the_link(tmp_path):
    command = [*COMMAND, "serve", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path / "données"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    ) as server:
        printed = [server.stdout.readline() for _ in range(3)]
        server.kill()
    assert printed[0].startswith(b"Tonk Referee is ready")
    assert b"/join?key=" in printed[2]


def test_reading_gives_one_line_a_photo_in_order_and_fails_if_any_could_not_be_read(tmp_path):
    files = [str(tmp_path / "missing.jpg"), str(PHOTOS / "spread.jpg")]
    ended = run("read", "--json", *files)
    missing, spread = map(json.loads, ended.stdout.splitlines())
    assert (ended.exit_code, [missing["file"], spread["file"]], missing["error"]["code"]) == (
        1,
        files,
        "bad_photo",
    )
    assert {seen["card"] for seen in spread["cards"]} == {"4S", "5S", "6S"}


def test_reading_for_a_person_says_when_it_is_not_sure():
    ended = run("read", "--expect", 5, PHOTOS / "spread.jpg")
    assert (ended.exit_code, "5S" in ended.stdout, "not sure" in ended.stdout) == (0, True, True)


def test_matches_move_between_folders_while_both_servers_run(tmp_path):
    with Server(tmp_path / "old") as old, Server(tmp_path / "new") as new:
        match = old.new_match("Zoë Ben", "Ben wins drop")
        assert run("export", tmp_path / "all.json", "--data", old.data).exit_code == 0
        assert "Added 1 match;" in run("import", tmp_path / "all.json", "--data", new.data).stdout
        assert new.state(match) == old.state(match)
        assert '"Zoë"' in run("export", "--csv", "--data", new.data).stdout


def test_a_failed_export_or_import_names_its_cause(tmp_path, household):
    (tmp_path / "list.txt").write_text("eggs")
    data = household.database.folder
    for arguments, cause in [
        (("export", "--data", tmp_path / "typo"), "There are no matches in"),
        (("export", tmp_path / "no" / "such.json", "--data", data), "Cannot write"),
        (("export", household.database.path, "--data", data), "inside the data folder"),
        (("import", tmp_path / "list.txt", "--data", data), "Nothing was imported"),
        (
            ("serve", "--host", "127.0.0.1", "--data", tmp_path / "list.txt"),
            "Cannot write to the data folder",
        ),
    ]:
        ended = run(*arguments)
        assert (ended.exit_code, cause in ended.stderr) == (1, True), ended.stderr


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
    assert "Kept as a copy" in run("import", file, "--keep-both", "--data", household.database.folder).stdout
    assert {each.summary.points for each in household.matches.page()[0]} == {(1, 0), (0, 1)}
