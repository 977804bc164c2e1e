"""A faster `new_client` fixture, for tests that never reconfigure the app.

Building a Flask app costs more than most tests, so each app is kept and pointed at the next test's household.
"""

from itertools import count

import pytest

from referee.server.addresses import origin_for_phones
from referee.web.app import create_app
from support.client import Client
from support.server import KEY

_apps, _households = {}, {}


@pytest.fixture
def new_client():
    slots = count()

    def create(household):
        slot = next(slots)
        _households[slot] = household
        if slot not in _apps:
            _apps[slot] = create_app(lambda _: _households[slot], origin_for_phones)
        return Client(_apps[slot], KEY)

    yield create
    _households.clear()
