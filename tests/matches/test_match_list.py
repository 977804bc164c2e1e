import pytest

from referee.history.standings import compute_standings
from referee.rules import Refusal
from support.client import status_and_code


def test_a_deleted_match_is_hidden_everywhere_until_it_is_restored(api, household):
    match = api.new_match("Ana Ben", "Ana wins drop")
    before = api.state(match)
    household.matches.set_deleted(match, True)
    assert household.matches.tables.overview().default is None
    assert household.matches.page()[0] == compute_standings(household) == []
    assert status_and_code(api.get(f"/matches/{match}")) == (404, "not_found")
    household.matches.set_deleted(match, False)
    assert api.state(match) == before


def test_a_note_that_is_too_long_is_refused_whole(api, household):
    with pytest.raises(Refusal, match=r"up to 500 characters\. This one has 501"):
        household.matches.set_note(api.new_match(), "x" * 501)
