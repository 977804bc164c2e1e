"""A phone that is signed out stays signed out."""

import errno
import hashlib
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from referee.matches.household import Household
from referee.server.addresses import origin_for_phones
from referee.store import backups, data_folder, phones
from referee.web.app import create_app
from support.client import Client


class Laptop:
    """A server that can be restarted, with the same phones on its network."""

    def __init__(self, data, clock):
        self.folder, self.clock = data, clock
        self.household = Household(data, None, clock)
        self.app = create_app(lambda _: self.household, origin_for_phones)
        self.api = Client(self.app, self.household.keys.household)
        self.api.new_match()

    def restart(self, key=None, backup=None):
        self.household.close()
        if backup:
            shutil.copy(backup, self.household.database.path)
        self.household = Household(self.folder, key, self.clock)

    def back_up(self):
        self.clock.advance(days=1)
        self.household.database.back_up(self.clock().date())
        return backups.list_daily(self.folder)[-1]

    def phone_joined_under_release_1_1(self, name):
        with self.household.database.transaction() as db:
            row = (name, hashlib.sha256(name.encode()).hexdigest(), "2026-01-01T00:00:00.000000+00:00")
            db.execute("INSERT INTO phones VALUES (?, ?, 'player', 'iPhone', ?)", row)
        phone = Client(self.app)
        phone.http.set_cookie("tonk_referee", name)
        return phone


@pytest.fixture
def laptop(tmp_path, clock):
    laptop = Laptop(tmp_path / "data", clock)
    yield laptop
    laptop.household.close()


def are_joined(*phones):
    return [{200: True, 401: False}[phone.http.get("/watch").status_code] for phone in phones]


def remove_the_other(owner):
    (action,) = re.findall(r'data-post="(/phones/\w+/remove)"', owner.page("/phones"))
    return owner.http.post(action).json


def test_changing_the_link_signs_out_every_other_phone_until_it_scans_the_new_one(laptop):
    owner, player, watcher = laptop.api.phone(), laptop.api.phone(), laptop.api.phone("watcher")
    owner.http.post("/phones/key")
    assert are_joined(owner, player, watcher) == [True, False, False]
    assert laptop.household.keys.household not in player.http.get("/phones").text
    player.join(laptop.household.keys.household)
    assert are_joined(owner, player, watcher) == [True, True, False]


@pytest.mark.parametrize("writes_that_fit", range(3))
def test_a_disk_that_fills_during_a_change_of_link_never_locks_its_owner_out(
    laptop, monkeypatch, writes_that_fit
):
    owner, write, room = laptop.api.phone(), data_folder.write_atomically, [True] * writes_that_fit

    def write_while_there_is_room(path, content):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()
        write(path, content)

    monkeypatch.setattr(data_folder, "write_atomically", write_while_there_is_room)
    assert owner.http.post("/phones/key").status_code == 503
    assert are_joined(owner) == [True]


def test_a_scoreboard_that_is_polling_is_signed_out_at_its_next_poll(laptop):
    watcher = laptop.api.phone("watcher")
    seen = {"If-None-Match": watcher.http.get("/watch/now").headers["ETag"]}
    assert [watcher.http.get("/watch/now", headers=seen).status_code for _ in range(2)] == [304, 304]
    laptop.api.http.post("/phones/key")
    assert watcher.http.get("/watch/now", headers=seen).status_code == 401


def test_a_key_changed_in_the_environment_signs_out_the_phones(laptop):
    laptop.restart(key="first")
    phone = laptop.api.phone()
    laptop.restart(key="first")
    assert are_joined(phone) == [True]
    laptop.restart(key="second")
    assert are_joined(phone) == [False]


def test_removing_a_phone_says_that_its_link_still_works_and_first_offers_to_change_it(laptop):
    owner, _ = laptop.api.phone(), laptop.api.phone()
    response = remove_the_other(owner)
    page = owner.page(response["next"])
    assert page.index("old link still works") < page.index("Change the link") < page.index("Point the other")


@pytest.mark.parametrize("sign_out", [remove_the_other, lambda owner: owner.http.post("/phones/key")])
@pytest.mark.parametrize("release", ["1.1", "this"])
def test_a_phone_stays_out_after_an_older_backup_is_restored(laptop, sign_out, release):
    join = laptop.phone_joined_under_release_1_1 if release == "1.1" else lambda _: laptop.api.phone()
    owner, guest = join("owner"), join("guest")
    backup = laptop.back_up()
    laptop.restart()
    assert are_joined(owner, guest) == [True, True]
    sign_out(owner)
    laptop.restart(backup=backup)
    assert are_joined(owner, guest) == [True, False]


def test_a_phone_removed_before_the_upgrade_stays_out_too(laptop):
    owner, guest = map(laptop.phone_joined_under_release_1_1, ("owner", "guest"))
    backup = laptop.back_up()
    with laptop.household.database.transaction() as db:
        db.execute("DELETE FROM phones WHERE id = 'guest'")
    assert are_joined(owner, guest) == [True, False]
    laptop.restart(backup=backup)
    assert are_joined(owner, guest) == [True, False]


def test_a_phone_that_joined_after_the_backup_stays_joined(laptop):
    backup, phone = laptop.back_up(), laptop.api.phone()
    laptop.restart(backup=backup)
    assert are_joined(phone) == [True]


@pytest.mark.parametrize("content", [b"", b"[{", b'[{"id": "\xff"}]', b"7"])
def test_a_damaged_phone_list_lets_nobody_in_and_the_link_still_joins(laptop, content):
    phone = laptop.api.phone()
    (laptop.folder / "phones.json").write_bytes(content)
    assert are_joined(phone, laptop.api.phone()) == [False, True]


def test_phones_that_join_at_once_all_stay_joined(laptop):
    with ThreadPoolExecutor(6) as pool:
        joined = list(pool.map(lambda _: laptop.api.phone(), range(6)))
    assert are_joined(*joined) == [True] * 6


def test_the_list_is_bounded_and_watchers_never_push_out_a_player(laptop, monkeypatch):
    monkeypatch.setattr(phones, "MAX_PHONES_PER_ROLE", 2)
    joined = [laptop.api.phone(role) for role in ("player", "watcher", "watcher", "watcher")]
    assert are_joined(*joined) == [True, False, True, True]
