import pytest

from referee.history.standings import compute_standings
from referee.rules import Refusal
from support.client import status_and_code

AMEND_TO_REDEAL = {"type": "amend", "hand": 1, "ending": "redeal", "winners": []}


def shown(household):
    """Returns the ids of the current, the live and the just finished match."""
    matches = household.matches
    assert matches.live_id() == (matches.live() and matches.live().id)
    return [each and each.id for each in (matches.current(), matches.live(), matches.just_finished())]


def test_a_deleted_match_is_hidden_everywhere_until_it_is_restored(api, household):
    match = api.new_match("Ana Ben", "Ana wins drop")
    before = api.state(match)
    household.matches.set_deleted(match, True)
    assert (household.matches.live(), household.matches.page()[0], compute_standings(household)) == (
        None,
        [],
        [],
    )
    assert status_and_code(api.get(f"/matches/{match}")) == (404, "not_found")
    household.matches.set_deleted(match, False)
    assert api.state(match) == before


def test_a_note_that_is_too_long_is_refused_whole(api, household):
    with pytest.raises(Refusal, match=r"up to 500 characters\. This one has 501"):
        household.matches.set_note(api.new_match(), "x" * 501)


def test_a_match_that_is_won_stays_current_over_an_abandoned_rematch(api, household, clock):
    first = api.new_match("Ana Ben", "Ana wins drop", target=1)
    clock.advance(minutes=1)
    api.http.post(f"/matches/{first}/rematch")
    clock.advance(minutes=1)
    played = api.new_match("Ana Cy", target=1)
    assert shown(household) == [played, played, None]
    clock.advance(minutes=1)
    api.step(played, "Cy wins drop")
    assert shown(household) == [played, None, played]
    clock.advance(minutes=61)
    assert shown(household) == [played, None, None]


def test_an_old_match_reopened_by_an_amendment_is_not_current_until_it_is_played(
    api, household, clock, new_household
):
    old = api.new_match("Ana Ben", "Ana wins drop", target=1)
    clock.advance(days=1)
    tonight = api.new_match("Ana Cy")
    clock.advance(minutes=1)
    assert api.step(old, AMEND_TO_REDEAL)["phase"] == "between_hands"
    for change in ("undo", "redo"):
        assert shown(household) == [tonight, tonight, None]
        assert api.post(f"/matches/{old}/{change}").status_code == 200
    with household.database.transaction() as db:
        db.execute("UPDATE matches SET summary = NULL, played_at = '2026'")
    assert shown(new_household()) == [tonight, tonight, None]
    api.step(old, "deal")
    assert shown(household) == [old, old, None]


def test_an_unfinished_match_stops_being_live_after_an_hour_but_stays_current(api, household, clock):
    assert shown(household) == [None, None, None]
    match = api.new_match()
    clock.advance(minutes=61)
    assert shown(household) == [match, None, None]


def test_a_match_dated_far_ahead_does_not_outrank_the_one_being_played(api, household, clock):
    clock.advance(days=400)
    ahead = api.new_match()
    clock.advance(days=-400)
    assert shown(household) == [ahead, None, None]
    tonight = api.new_match()
    assert shown(household) == [tonight, tonight, None]
