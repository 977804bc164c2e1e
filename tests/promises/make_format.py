"""Regenerates the current format's fixtures: `PYTHONPATH=tests python -m promises.make_format`."""

import json
import shutil
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import get_args

from promises.stored_schema import stored_schema
from referee.history.json_export import export_json
from referee.matches.household import Household
from referee.matches.steps import Submission
from referee.rules.model.currencies import CURRENCIES
from referee.rules.model.facts import Fact
from referee.rules.model.moves import Deal, Move
from referee.server.addresses import origin_for_phones
from referee.store.migrations import FORMAT_VERSION
from referee.web.app import create_app
from support.client import Client
from support.server import KEY
from tonk_school import bots, practice
from tonk_school.dealer import Dealer

LAST_RELEASED = 3
"""Raise this at each release. A released format's folder is never regenerated."""

EVERY_MOVE = (
    {"type": "deal", "upcard": "KD"},
    *("Ana draws discard", "Ana spreads 4S 5S 6S", "Ana discards KD", "Ben hits 7S", "Cy is up"),
    {"type": "correct", "waits": [0, 0, 0]},
    *("Cy drops", "Ana shows 2C 3D", "Ben shows 30", "Cy shows 20"),
    *("deal", "Ben discards", {"type": "rewrite", "moves": [{"type": "deal"}]}, "Ben finds no stock"),
    {"type": "result", "ending": "stock_out", "winners": [1]},
    *("deal", {"type": "abandon"}, "deal", "Cy claims KS KH QS QD 10C"),
    {"type": "settle", "dropper": 0, "hands": ["AC 4D", 9, 12]},
    {"type": "seat", "order": [0, 3, 1], "add": ["Dee \U0001fa77"]},
    {"type": "set_rules", "rules": {"preset": "playmore", "target": 3}},
    "Ana wins drop",
    {"type": "amend", "hand": 5, "ending": "redeal", "winners": []},
    {"type": "end"},
)
FOR_CHIPS = (
    {"type": "adjust", "points": [3, 2, 2], "chips": [50, -25, -25]},
    {"type": "result", "ending": "caught", "winners": [1], "dropper": 0, "also_lower": [2]},
    {"type": "pay", "from": 2, "to": 1, "chips": 10},
    {"type": "pay", "from": 0, "to": 1, "chips": 5},
    {"type": "unpay", "payment": 0},
    {"type": "finish"},
)


def missing_tags(content):
    """Returns the tags of the moves and facts that do not occur in an export."""
    entries = [entry for match in json.loads(content)["matches"] for entry in match["entries"]]
    items = [each for entry in entries for each in (*entry.get("moves", ()), *entry.get("facts", ()))]
    tags = (shape.__struct_config__ for shape in (*get_args(Move), *get_args(Fact)))
    return [tag.tag for tag in tags if not any(each.get(tag.tag_field) == tag.tag for each in items)]


def play(household):
    """Fills the household with matches, and returns what a later release must find in it."""
    api = Client(create_app(lambda _: household, origin_for_phones), KEY)
    every_move = api.new_match("Ana Ben Cy", *EVERY_MOVE, opening_wait=0)
    for change in ("undo", "redo"):
        api.post(f"/matches/{every_move}/{change}")
    household.matches.set_note(every_move, "Christmas <b>\n“eve”")
    for_chips = api.new_match("Ana Ben Cy", *FOR_CHIPS, preset="classic", stake=25, stake_unit="cents")
    household.rule_books.save("Ours", household.match_service.table(for_chips).match.rules)
    carried = (
        api.http.post(f"/matches/{for_chips}/rematch-with-debts", json={}).json["next"].rpartition("/")[2]
    )
    household.set_currency(CURRENCIES["EUR"])
    synced = api.new_match("Ana Ben", "Ana wins drop", {"type": "set_rules", "rules": {"stake": 5}})
    hand = {"id": "offline", "ending": "drop", "winner": api.state(synced)["players"][1]}
    api.http.post(
        f"/matches/{synced}/queued", json={"seen": 0, "hands": [hand], "theirs": "undo", "decided_at": 2}
    )
    rematch = api.http.post(f"/matches/{synced}/rematch").json["next"].rpartition("/")[2]
    api.step(rematch, "deal")
    reopened = api.new_match(
        "Ben Cy", "Ben wins drop", {"type": "finish"}, {"type": "set_rules", "rules": {}}
    )
    timed = api.new_match("Anna Ben", "deal", turn_seconds=15)
    household.match_service.pause(timed, True)
    household.players.merge(
        household.players.find_by_name("Anna").id, household.players.find_by_name("Ana").id
    )
    deleted = api.new_match("Ben Cy", "Cy wins tonk_out")
    practice._random = Random(1)
    school = practice.start(household, "Kit", 1, Submission("phone")).id
    while not (match := household.match_service.table(school).match).finished or not match.hand:
        move = bots.choose_move(Dealer(match).view_for(practice.HUMAN)) if match.hand else Deal()
        practice.play(household, school, [move], Submission("phone"))
    table, _ = household.match_service.start(["Ana", "Ben"], match.rules, None, Submission("phone"), "sample")
    sample = table.id
    api.step(sample, "deal")
    matches = {
        each: {"state": api.state(each), "log": api.get(f"/matches/{each}/log").json}
        for each in (
            every_move,
            for_chips,
            carried,
            synced,
            rematch,
            reopened,
            timed,
            deleted,
            sample,
            school,
        )
    }
    household.matches.set_deleted(deleted, True)
    token = api.phone().http.get_cookie("tonk_referee").value
    return {"deleted": deleted, "practice": school, "phone": token, "matches": matches}


def main():
    if FORMAT_VERSION <= LAST_RELEASED:
        sys.exit(f"Format {FORMAT_VERSION} is released. Add a script to referee/store/migrations.py first.")
    folder, ticks = Path(__file__).with_name(f"format-{FORMAT_VERSION}"), count()
    start = datetime(2026, 3, 14, 18, 0, tzinfo=UTC)
    with (
        TemporaryDirectory() as data,
        closing(Household(Path(data), KEY, lambda: start + timedelta(seconds=next(ticks)))) as household,
    ):
        expected, content = play(household), export_json(household)
        if missing := missing_tags(content):
            sys.exit(f"Add to EVERY_MOVE, so that the files hold: {', '.join(missing)}.")
        folder.mkdir(exist_ok=True)
        shutil.copyfile(household.database.path, folder / "tonk.sqlite3")
        shutil.copyfile(Path(data) / "phones.json", folder / "phones.json")
    (folder / "export.json").write_bytes(content)
    (folder / "expected.json").write_bytes(f"{json.dumps(expected, ensure_ascii=False)}\n".encode())
    (folder / "schema.txt").write_bytes("".join(f"{line}\n" for line in stored_schema()).encode())


if __name__ == "__main__":
    main()
