from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, settings

from referee.household import Household
from referee.service import Referee
from referee.store.database import Database
from referee.store.keys import Keys
from referee.web.app import create_app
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
def new_referee(tmp_path, clock):
    """Opens a data folder by name. Opening one again stands for a restart."""
    opened = []

    def make(name="data"):
        opened.append(Database(tmp_path / name))
        return Referee(opened[-1], clock)

    yield make
    for database in opened:
        database.close()


@pytest.fixture
def referee(new_referee):
    return new_referee()


@pytest.fixture
def household(referee):
    return Household(referee)


@pytest.fixture
def new_client():
    return lambda referee: Client(create_app(referee, Keys(referee.database.folder, KEY)), KEY)


@pytest.fixture
def api(new_client, referee):
    return new_client(referee)
