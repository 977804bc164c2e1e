"""Bringing an export's matches into a household. Nothing that is here is overwritten or removed."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from sqlite3 import Connection

from msgspec.structs import replace

from referee.errors import Busy, CannotDo, StorageFailed, TooLarge
from referee.history.export_parser import ExportFile, ValidatedMatch, read_archive
from referee.history.import_players import add_players, merges
from referee.history.import_report import ImportReport, count_matches
from referee.history.json_export import ExportedMatch, stored, without_shuffle
from referee.matches.household import Household
from referee.matches.referee import joiners
from referee.matches.rule_books import are_alike
from referee.rules.text_format import count
from referee.store import codec, event_log, player_records, rule_books
from referee.store.damaged_matches import DamagedMatchError, DamagedMatches
from referee.store.database import Database, used_bytes
from referee.store.names import likeness
from referee.store.records import RuleBook

BATCH_BYTES = 100_000
"""About how much of the file one transaction takes. Taps are answered between transactions."""
MAX_SHARE_OF_LIMIT = 0.9
"""How much of a hosted household's storage an import may fill. The rest is left for play."""
MIN_FREE_DISK_BYTES = 5_000_000
"""An import stops before it takes the disk's last room for play."""
COPY_NOTE = "A copy from an import."

Arrival = tuple[ExportedMatch, ValidatedMatch]

_STOP_CAUSES: dict[type, str] = {
    Busy: "Another program is using the database.",
    TooLarge: "This household is full.",
    CannotDo: "The disk is nearly full.",
    KeyboardInterrupt: "It was interrupted.",
}


class ImportStopped(StorageFailed):
    """An import that failed after storing part of the file. The report covers exactly that part."""

    def __init__(self, cause: str, remaining: int, report: ImportReport) -> None:
        super().__init__(
            f"The import stopped part way, with {count_matches(remaining)} of the file still to go. {cause} "
            "Importing the same file again adds the rest."
        )
        self.report = report


def import_archive(household: Household, content: bytes, *, keep_both: bool = False) -> ImportReport:
    """Adds the matches that are new, and the later steps of those that are here.

    With `keep_both`, a match that went another way in the file is added as a copy.
    Any refusal other than `ImportStopped` means that nothing was changed.
    """
    archive, matches = read_archive(content)
    database = household.database
    _require_room(database, archive, matches, keep_both)
    report: ImportReport | None = None
    remaining = len(matches)
    try:
        for batch in _batches(matches):
            if database.free_disk_bytes() < MIN_FREE_DISK_BYTES:
                raise CannotDo(
                    "Nothing was imported: the disk is nearly full. Free some space, then try again."
                )
            with database.transaction() as db:
                updated = _store_batch(db, database.unreadable, archive, batch, report, keep_both)
            report, remaining = updated, remaining - len(batch)  # Only now that the commit has held.
    except (StorageFailed, Busy, TooLarge, CannotDo, KeyboardInterrupt) as failure:
        if report is None:
            raise
        cause = _STOP_CAUSES.get(type(failure), "The database could not be written: the disk may be full.")
        raise ImportStopped(cause, remaining, report) from failure
    assert report is not None
    return report


def _require_room(
    database: Database, archive: ExportFile, matches: Sequence[ValidatedMatch], keep_both: bool
) -> None:
    """Under a size limit, tries the import on a copy first. A file's size does not tell what it will add."""
    if not database.max_bytes:
        return
    allowed_bytes = database.max_bytes * MAX_SHARE_OF_LIMIT
    with database.scratch_copy() as db:
        bytes_before, report = used_bytes(db), None
        for batch in _batches(matches):
            report = _store_batch(db, database.unreadable, archive, batch, report, keep_both)
        bytes_after = used_bytes(db)
    if bytes_after > max(allowed_bytes, bytes_before):
        raise TooLarge(
            f"Nothing was imported: that export would bring this household to {bytes_after / 1e6:.1f} MB. "
            f"An import may fill {allowed_bytes / 1e6:g} MB of its {database.max_bytes / 1e6:g} MB, "
            "which leaves room to play. Delete and erase some matches, here or where the export was made, "
            "then try again.",
            field="file",
        )


def _store_batch(
    db: Connection,
    unreadable: DamagedMatches,
    archive: ExportFile,
    batch: Sequence[Arrival],
    earlier: ImportReport | None,
    keep_both: bool,
) -> ImportReport:
    """Returns a new report, so that `earlier` still holds if the transaction is rolled back."""
    if earlier:
        report = earlier.copy()
    else:
        report = ImportReport(left_out=len(archive.left_out))
        add_players(db, archive.players, report)
        report.other_rule_books = _add_rule_books(db, archive.rule_books)
    intake = _Intake(db, unreadable, report, keep_both)
    for arrival in batch:
        intake.take(*arrival)
    if len(report.separated) > (len(earlier.separated) if earlier else 0):
        report.merged = merges(db, [merge.member for merge in report.merged])
    return report


def _add_rule_books(db: Connection, books: Sequence[RuleBook]) -> list[str]:
    """Returns the names of those that were not taken, because other rules have the name."""
    for book in books:
        rule_books.save(db, book, replacing=False)
    saved = {likeness(book.name): book.rules for book in rule_books.saved(db)}
    return [
        book.name
        for book in books
        if not ((rules := saved.get(likeness(book.name))) and are_alike(rules, book.rules))
    ]


def _batches(matches: Sequence[ValidatedMatch]) -> Iterator[list[Arrival]]:
    """Yields at least one batch, since the first also carries the players and the saved rules."""
    batch, size = [], 0
    for checked in matches:
        batch.append((checked.decoded(), checked))
        size += len(checked.raw)
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch or not matches:
        yield batch


class _Intake:
    """Takes matches within one transaction."""

    def __init__(
        self, db: Connection, unreadable: DamagedMatches, report: ImportReport, keep_both: bool
    ) -> None:
        self._db, self._unreadable, self._report, self._keep_both = db, unreadable, report, keep_both

    def take(self, theirs: ExportedMatch, checked: ValidatedMatch) -> None:
        match_id = theirs.header.id
        while event_log.exists(self._db, match_id):
            ours = self._ours(match_id)
            fork = _fork(ours, theirs) if ours else b""
            if ours and fork is None:
                return self._update(ours, theirs, checked)
            # The same fork gives the same id, so importing it again finds the copy and makes no second.
            match_id = hashlib.sha256(match_id.encode() + (fork or b"")).hexdigest()[:16]
        if match_id == theirs.header.id:
            self._add(theirs, checked)
            self._report.added += 1
            self._report.added_deleted += theirs.header.deleted_at is not None
            self._report.added_unlisted += theirs.header.kind != "real" and not theirs.header.deleted_at
        elif self._keep_both:
            header = replace(theirs.header, id=match_id, note=theirs.header.note or COPY_NOTE)
            self._add(replace(theirs, header=header), checked)
            self._report.copied.append(_title(theirs, checked))
        else:
            self._report.differing.append(_title(theirs, checked))
        return None

    def _ours(self, match_id: str) -> ExportedMatch | None:
        with suppress(DamagedMatchError), self._unreadable.noting(match_id):
            return stored(self._db, match_id)
        return None

    def _add(self, theirs: ExportedMatch, checked: ValidatedMatch) -> None:
        header = theirs.header
        if event_log.started_by(self._db, header.request_id):
            header = replace(header, request_id=None, digest=None)
        event_log.create(self._db, header, checked.summary)
        self._extend(ExportedMatch(header, ()), theirs, checked)

    def _update(self, ours: ExportedMatch, theirs: ExportedMatch, checked: ValidatedMatch) -> None:
        match_id, note = ours.header.id, theirs.header.note
        is_behind = len(ours.entries) < len(theirs.entries)
        lacks_note = bool(note) and ours.header.note in ("", COPY_NOTE) and note != ours.header.note
        if is_behind:
            self._extend(ours, theirs, checked)
            event_log.set_summary(self._db, match_id, checked.summary)
            event_log.set_timer(self._db, match_id, theirs.header.timer)
        if lacks_note:
            event_log.set_note(self._db, match_id, note)
        elif note not in ("", ours.header.note):
            self._report.other_notes.append(_title(theirs, checked))
        if ours.header.deleted_at and not theirs.header.deleted_at:
            self._report.deleted_here.append(_title(theirs, checked))
        elif theirs.header.deleted_at and not ours.header.deleted_at:
            self._report.deleted_in_file.append(_title(theirs, checked))
        if is_behind or lacks_note:
            self._report.updated += 1
        else:
            self._report.same += 1

    def _extend(self, ours: ExportedMatch, theirs: ExportedMatch, checked: ValidatedMatch) -> None:
        header = ours.header
        event_log.append(self._db, header.id, theirs.entries[len(ours.entries) :], checked.played_at)
        if header.kind != "real":
            return
        later = [player for entry in theirs.entries for player in joiners(entry.facts)]
        player_records.note_appearances(self._db, header.id, [*header.setup.players, *later])
        while not header.deleted_at and (pair := player_records.merged_rivals(self._db, header.id)):
            player_records.unmerge(self._db, pair[0].id)
            self._report.separated.append(f"{pair[0].name} from {pair[1].name}")


def _fork(ours: ExportedMatch, theirs: ExportedMatch) -> bytes | None:
    """The first thing in their copy that ours contradicts. None if one is only further along."""
    our_start, their_start = ((each.header.kind, each.header.setup) for each in (ours, theirs))
    if our_start != their_start:
        return codec.encode(their_start)
    for our_entry, their_entry in zip(ours.entries, theirs.entries, strict=False):
        # A hand that was exported in play lacks its shuffle in one copy for good.
        if our_entry != their_entry and without_shuffle(our_entry) != without_shuffle(their_entry):
            return codec.encode(without_shuffle(their_entry))
    return None


def _title(match: ExportedMatch, checked: ValidatedMatch) -> str:
    names = ", ".join(player.name for player in checked.summary.players)
    day, hands = match.header.created_at.astimezone(), count(checked.summary.hands, "hand")
    return f"{names} on {day:%Y-%m-%d}, {hands} ({match.header.id})"
