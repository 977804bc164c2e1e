import pytest

from referee.errors import StorageFailed
from referee.store import event_log
from referee.store.records import MAX_REQUEST_ID_LENGTH, LogEntry


def test_an_entry_that_could_not_be_read_back_is_not_stored(api, household, clock):
    match = api.new_match()
    entry = LogEntry(1, "undo", clock(), device="x" * (MAX_REQUEST_ID_LENGTH + 1))
    with (
        pytest.raises(StorageFailed, match="couldn't have read it back"),
        household.database.transaction() as db,
    ):
        event_log.append(db, match, [entry], clock())
    assert api.state(match)["version"] == 0
