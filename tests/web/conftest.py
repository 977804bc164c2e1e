from types import SimpleNamespace

import pytest

from referee.web.app import create_app
from support.client import Client
from support.server import KEY


@pytest.fixture(scope="session")
def shared():
    """One app for all these tests, because building an app costs more than most of them do."""
    shared = SimpleNamespace(household=None)
    shared.app = create_app(lambda _: shared.household, lambda address: address.rstrip("/"))
    return shared


@pytest.fixture
def api(shared, household):
    shared.household = household
    return Client(shared.app, KEY)
