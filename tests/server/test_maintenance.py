from contextlib import contextmanager

import pytest

from referee.server.maintenance import Maintenance, staying_awake


def test_the_laptop_is_kept_awake_only_while_a_match_is_live(api, household, clock):
    events = []

    @contextmanager
    def stay_awake():
        events.append("awake")
        yield
        events.append("may sleep")

    keeper = Maintenance(household, stay_awake)
    keeper.do_round()
    api.new_match()
    keeper.do_round()
    keeper.do_round()
    assert events == ["awake"]
    clock.advance(minutes=61)
    keeper.do_round()
    assert events == ["awake", "may sleep"]


@pytest.mark.parametrize(
    ("platform", "mode"),
    [("win32", "keep.presenting"), ("darwin", "keep.running"), ("linux", "keep.running")],
)
def test_on_windows_alone_the_display_is_kept_on_too(platform, mode):
    assert staying_awake(platform).name == mode
