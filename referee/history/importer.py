"""Imports an export in batches, within the storage limits. Nothing stored is overwritten or removed."""

from collections.abc import Iterator, Sequence
from sqlite3 import Connection

from referee.errors import Busy, StateConflict, StorageFailed, TooLarge
from referee.history.export_parser import ExportFile, ValidatedMatch, parse_export
from referee.history.import_merge import MatchMerger, add_players, add_rule_books, adopt_currency, list_merges
from referee.history.import_report import ImportReport
from referee.history.json_export import ExportedMatch
from referee.matches.household import Household
from referee.rules.grammar import pluralize
from referee.store.database import Database, used_bytes

BATCH_BYTES = 100_000
"""Roughly how much of the file one transaction stores. Other requests run between transactions."""
MAX_SHARE_OF_LIMIT = 0.9
"""How much of a hosted household's storage an import may fill. The rest is left for play."""
MIN_FREE_DISK_BYTES = 5_000_000
"""An import stops below this, to leave disk space for play."""

Batch = Sequence[tuple[ExportedMatch, ValidatedMatch]]

_STOP_CAUSES: dict[type, str] = {
    Busy: "Another program is using the database.",
    TooLarge: "Your family's storage is full.",
    StateConflict: "The disk is nearly full.",
    KeyboardInterrupt: "It was interrupted.",
}


class ImportStopped(StorageFailed):
    """An import that failed after storing part of the file. The report covers exactly that part."""

    title = "Import not finished"

    def __init__(self, cause: str, remaining: int, report: ImportReport) -> None:
        super().__init__(
            f"The import stopped with {pluralize(remaining, 'game')} still to go. {cause} "
            "Import the same file again to add the rest."
        )
        self.report = report


def import_json(household: Household, content: bytes, *, keep_both: bool = False) -> ImportReport:
    """Adds new matches, and the later steps of matches that are already here.

    With `keep_both`, a match that has diverged is added as a copy. Any refusal other than `ImportStopped`
    means that nothing was changed.
    """
    file, matches = parse_export(content)
    database = household.database
    _require_room(database, file, matches, keep_both)
    report: ImportReport | None = None
    remaining = len(matches)
    try:
        for batch in _batches(matches):
            if database.free_disk_bytes() < MIN_FREE_DISK_BYTES:
                raise StateConflict(
                    "Nothing was imported, because the disk is nearly full. Free up some space and try again."
                )
            with database.transaction() as db:
                updated = _store_batch(db, database, file, batch, report, keep_both)
            report, remaining = updated, remaining - len(batch)  # Only after the commit succeeds.
    except (StorageFailed, Busy, TooLarge, StateConflict, KeyboardInterrupt) as error:
        if report is None:
            raise
        cause = _STOP_CAUSES.get(type(error), "The app couldn't save. The disk may be full.")
        raise ImportStopped(cause, remaining, report) from error
    assert report is not None
    return report


def _require_room(
    database: Database, file: ExportFile, matches: Sequence[ValidatedMatch], keep_both: bool
) -> None:
    """Checks the size limit with a dry run, because a file's size does not tell how much it will add."""
    if not database.max_bytes:
        return
    allowed_bytes = database.max_bytes * MAX_SHARE_OF_LIMIT
    with database.scratch_copy() as db:
        bytes_before, report = used_bytes(db), None
        for batch in _batches(matches):
            report = _store_batch(db, database, file, batch, report, keep_both)
        bytes_after = used_bytes(db)
    if bytes_after > max(allowed_bytes, bytes_before):
        raise TooLarge(
            f"Nothing was imported. That file would bring your family to {bytes_after / 1e6:.1f} MB. "
            f"An import can fill {allowed_bytes / 1e6:g} MB of your {database.max_bytes / 1e6:g} MB, "
            "which leaves room to play. Delete and erase some games, here or where the export was made, "
            "then try again.",
            field="file",
        )


def _store_batch(
    db: Connection,
    database: Database,
    file: ExportFile,
    batch: Batch,
    previous: ImportReport | None,
    keep_both: bool,
) -> ImportReport:
    """Returns a new report, so that `previous` stays accurate if the transaction is rolled back."""
    if previous:
        report = previous.copy()
    else:
        report = ImportReport(left_out=len(file.left_out))
        adopt_currency(db, file.currency, report)
        add_players(db, file.players, report)
        report.other_rule_books = add_rule_books(db, file.rule_books)
    merger = MatchMerger(db, database, report, keep_both)
    for match, validated in batch:
        merger.merge(match, validated)
    if len(report.separated) > (len(previous.separated) if previous else 0):
        report.merged = list_merges(db, report.merged)
    return report


def _batches(matches: Sequence[ValidatedMatch]) -> Iterator[Batch]:
    """Yields at least one batch, since the first also carries the players and the saved rules."""
    batch, size = [], 0
    for validated in matches:
        batch.append((validated.decode(), validated))
        size += len(validated.raw)
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch or not matches:
        yield batch
