import pytest

from referee.errors import RateLimited
from referee.hosting import limits
from support.client import Client, status_and_code


def use_up(host, rate, who):
    for _ in range(rate.times):
        host.rate_limiter.charge(rate, who)


def assert_too_many(answer, words):
    assert (status_and_code(answer), words in answer.json["error"]["message"]) == ((429, "too_many"), True)
    assert int(answer.headers["Retry-After"]) > 0


def test_new_households_are_limited_by_address_and_come_back_with_time(visitor, host, clock):
    def start(address):
        return visitor.post("/households", {"name": "Us"}, environ_base={"REMOTE_ADDR": address})

    use_up(host, limits.NEW_HOUSEHOLD_RATE, "2001:db8::/64")
    refused = start("2001:db8::7")
    assert_too_many(refused, "Try again in 3 minutes.")
    assert (start("192.0.2.1").status_code, len(host.folders.ids())) == (201, 1)
    clock.advance(seconds=int(refused.headers["Retry-After"]))
    assert [start("2001:db8::8").status_code for _ in range(2)] == [201, 429]


def test_the_rate_limiter_forgets_the_least_recently_seen_client_first(clock, monkeypatch):
    monkeypatch.setattr(limits, "_MAX_BUCKETS", 2)
    limiter, twice = limits.RateLimiter(clock), limits.RateLimit("tries", 2, limits.HOUR)
    for client in ("Ana", "Ben", "Ben", "Ana", "Cy"):
        limiter.charge(twice, client)
    with pytest.raises(RateLimited):
        limiter.charge(twice, "Ana")
    limiter.charge(twice, "Ben")


def test_setting_the_clock_back_does_not_lengthen_the_stated_wait(host, clock):
    use_up(host, limits.VISITOR_RATE, "address")
    clock.advance(days=-1)
    with pytest.raises(RateLimited, match="Try again in 1 second"):
        host.rate_limiter.charge(limits.VISITOR_RATE, "address")


def test_wrong_keys_are_limited_by_address_and_a_right_one_still_works(new_family):
    family = new_family()
    guesser = Client(family.app, "wrong")
    assert {guesser.get("/matches").status_code for _ in range(limits.WRONG_KEY_RATE.times)} == {401}
    assert_too_many(guesser.http.get("/join?key=guess"), "wrong links")
    assert family.get("/matches").status_code == 200


@pytest.mark.parametrize(
    ("rate", "method", "path"),
    [
        (limits.PHOTO_RATE, "POST", "/api/v1/photos"),
        (limits.PHOTO_RATE, "POST", "/matches/m/camera/photo"),
        (limits.FRAME_RATE, "POST", "/matches/m/camera/frames"),
        (limits.TRANSFER_RATE, "POST", "/data/import"),
        (limits.TRANSFER_RATE, "GET", "/data/export.json"),
    ],
)
def test_costly_work_is_limited_by_household_and_taps_go_on(new_family, host, rate, method, path):
    family, other = new_family(), new_family()
    use_up(host, rate, family.household_id)
    assert_too_many(family.http.open(path, method=method), rate.what)
    assert other.http.open(path, method=method).status_code != 429
    assert family.step(family.new_match(), "deal")["phase"] == "playing"


def test_a_visitor_is_limited_by_address(visitor, host):
    use_up(host, limits.VISITOR_RATE, "127.0.0.1")
    assert_too_many(visitor.http.post("/dispute/count"), "page loads")


def test_one_household_cannot_take_all_the_threads_or_start_a_second_import(new_family, host):
    family, other = new_family(), new_family()
    with host.rate_limiter.hold_slot(limits.TRANSFERS_AT_ONCE, family.household_id):
        assert_too_many(family.http.post("/data/import"), "going at once")
        assert status_and_code(other.http.post("/data/import")) == (503, "busy")
    held = [
        host.rate_limiter.hold_slot(limits.REQUESTS_AT_ONCE, family.household_id)
        for _ in range(limits.REQUESTS_AT_ONCE.max_per_household)
    ]
    for each in held:
        each.__enter__()
    assert_too_many(family.get("/matches"), "going at once")
    assert (other.get("/matches").status_code, other.http.get("/data/export.json").status_code) == (200, 200)


def test_a_full_household_says_so_and_keeps_what_it_has(new_family, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STORED_BYTES", 100_000)
    family = new_family()
    answers = (family.post("/matches", {"players": ["Ana", "Ben"]}) for _ in range(200))
    refused = next(answer for answer in answers if answer.status_code != 201)
    assert (status_and_code(refused), "can store 0.1 MB" in refused.text) == ((413, "too_large"), True)
    assert family.http.get("/data/export.json").json["matches"]


def test_too_large_an_import_is_refused(new_family, monkeypatch):
    monkeypatch.setattr(limits, "MAX_IMPORT_BYTES", limits.MB)
    refused = new_family().import_file(bytes(2 * limits.MB))
    assert (status_and_code(refused), "at most 1 MB." in refused.text) == ((413, "too_large"), True)


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [("MAX_HOUSEHOLDS", 1, "is full"), ("MIN_FREE_DISK_BYTES", 2**62, "low on disk space")],
)
def test_a_full_server_starts_no_household_and_those_on_it_play_on(
    new_family, visitor, monkeypatch, limit, value, words
):
    family = new_family()
    monkeypatch.setattr(limits, limit, value)
    assert words in visitor.post("/households", {"name": "Us"}).json["error"]["message"]
    assert family.step(family.new_match(), "deal")["phase"] == "playing"


def test_only_so_many_cameras_follow_at_once_and_a_quiet_one_gives_up_its_place(
    new_family, clock, monkeypatch
):
    monkeypatch.setattr(limits, "MAX_CAMERAS", 1)
    first, second = new_family(), new_family()
    one, other = (f"/matches/{family.new_match()}/camera" for family in (first, second))
    token = first.http.post(f"{one}/start").json["token"]
    assert "Too many cameras" in second.http.post(f"{other}/start").json["not_yet"]
    clock.advance(seconds=20)
    assert second.http.post(f"{other}/start").json["token"]
    assert first.http.post(f"{one}/frames?token={token}").json == {"is_stopped": True}


def test_a_family_gets_two_cameras_and_one_that_stops_frees_its_place_at_once(new_family, clock):
    family, neighbors = new_family(), new_family()
    first, second, third = (f"/matches/{family.new_match()}/camera" for _ in range(3))
    tokens = [family.http.post(f"{camera}/start").json["token"] for camera in (first, second)]
    assert "Only 2 tables can use a camera at once" in family.http.post(f"{third}/start").json["not_yet"]
    assert neighbors.http.post(f"/matches/{neighbors.new_match()}/camera/start").json["token"]
    family.http.post(f"{first}/stop?token={tokens[0]}")
    assert family.http.post(f"{third}/start").json["token"]
    assert "is_stopped" not in family.http.post(f"{second}/frames?token={tokens[1]}").json
