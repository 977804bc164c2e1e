"""The random walk's jargon detector. It needs no browser, so it is tested outside tests/walk."""

import pytest

from walk.jargon import find_jargon


@pytest.mark.parametrize(
    "message",
    [
        "moves.0.total: must be from 1 to 90",
        "rules.target: not a valid integer.",
        "players: takes from 2 to 6",
        "That request_id was already used",
        "Expected `object`",
        "Not a list of totals: ('5-13', 49, 50)",
        "Ana holds undefined",
    ],
)
def test_programmer_jargon_is_detected(message):
    assert find_jargon(f"Not entered\n{message}\nBack")


@pytest.mark.parametrize(
    "message",
    [
        "Ana dropped with 5, but Ben had 5 too: a tie is caught.",
        "Undone: Ben: tonked out",
        "Deleted games (2)",
        "http://table.local:8665/join?key=ab_cd",
    ],
)
def test_ordinary_messages_are_not_flagged(message):
    assert find_jargon(message) == []
