from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, settings

from referee.hosting.host import Host
from referee.matches.household import Household
from referee.server.addresses import origin_for_phones
from referee.web.app import create_app, create_host_app
from support.client import Client
from support.server import KEY

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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


@pytest.fixture
def new_client():
    return lambda household: Client(create_app(lambda _: household, origin_for_phones), KEY)


@pytest.fixture
def api(new_client, household):
    return new_client(household)


@pytest.fixture
def host(tmp_path, clock):
    return Host(tmp_path / "host", clock=clock)


@pytest.fixture
def visitor(host):
    return Client(create_host_app(host, "https://localhost"))


@pytest.fixture
def new_family(visitor):
    """A script with the key of a new household on the host."""

    def start(name="The Does"):
        return Client(visitor.app, visitor.post("/households", {"name": name}).json["key"])

    return start
