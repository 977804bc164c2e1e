import gc
import os
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from hypothesis import HealthCheck, settings
from werkzeug.local import LocalProxy

from referee.hosting.host import Host
from referee.matches.household import Household
from referee.server.addresses import origin_for_phones
from referee.web.app import create_app
from support.client import Client
from support.samples import IS_QUICK
from support.server import KEY

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")  # The other cores are running other tests.


def pytest_collection_modifyitems(items):
    """In a quick run, keeps every fourth case of each test that is marked `sampled`."""
    cases = defaultdict(count)
    items[:] = [
        item
        for item in items
        if not (
            IS_QUICK and item.get_closest_marker("sampled") and next(cases[item.path, item.originalname]) % 4
        )
    ]


def pytest_collection_finish():
    """Stops the garbage collector from scanning the imported modules again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


class Clock:
    def __init__(self):
        self.now = datetime(2026, 3, 14, 19, 0, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def new_household(tmp_path, clock):
    """Opens a data folder by name. Opening one again stands for a restart."""
    opened = []

    def make(name="data"):
        opened.append(Household(tmp_path / name, KEY, clock))
        return opened[-1]

    yield make
    for household in opened:
        household.close()


@pytest.fixture
def household(new_household):
    return new_household()


@pytest.fixture(scope="session")
def reused_apps():
    """Building a Flask app costs more than most tests, so apps are kept and given new households."""
    return {}, {}


@pytest.fixture
def new_client(reused_apps):
    (apps, households), slots = reused_apps, count()

    def create(household):
        slot = next(slots)
        households[slot] = household
        if slot not in apps:
            apps[slot] = create_app(lambda _: households[slot], origin_for_phones)
        return Client(apps[slot], KEY)

    yield create
    for slot in range(next(slots)):
        del households[slot]


@pytest.fixture
def api(new_client, household):
    return new_client(household)


@pytest.fixture
def host(tmp_path, clock):
    return Host(tmp_path / "host", clock=clock)


@pytest.fixture
def visitor(host, reused_apps):
    apps, owners = reused_apps
    owners["host"] = host
    if "host" not in apps:
        current, url = LocalProxy(lambda: owners["host"]), "https://localhost"
        apps["host"] = create_app(
            lambda key: current.household_of(key), lambda _: url, public_url=url, host=current
        )
    yield Client(apps["host"])
    del owners["host"]


@pytest.fixture
def new_family(visitor):
    """Creates an API client with the key of a new household on the host."""

    def start(name="The Does"):
        return Client(visitor.app, visitor.post("/households", {"name": name}).json["key"])

    return start
