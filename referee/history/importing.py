"""Bringing an export's matches into a household. Nothing that is here is overwritten or removed."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from sqlite3 import Connection

from msgspec.structs import replace

from referee.errors import Busy, CannotDo, StorageFailed
from referee.history.archive import Stored, stored, without_shuffle
from referee.history.archive_reading import CheckedMatch, read_archive
from referee.history.import_report import Report
from referee.matches.household import Household
from referee.matches.referee import joiners
from referee.rules.english import count
from referee.store import codec, log, members, rule_books
from referee.store.records import Member
from referee.store.unreadable import Unreadable, UnreadableMatch

BATCH_BYTES = 100_000
"""About how much of the file one transaction takes. Taps are answered between transactions."""
COPY_NOTE = "A copy from an import."

Arrival = tuple[Stored, CheckedMatch]


def import_archive(household: Household, content: bytes, *, keep_both: bool = False) -> Report:
    """Adds the matches that are new, and the later steps of those that are here. A bad file changes nothing.

    With `keep_both`, a match that went another way in the file is added as a copy.
    """
    archive, matches = read_archive(content)
    database, report = household.database, Report(left_out=len(archive.left_out))
    with database.writing() as db:
        _add_players(db, archive.players)
        for book in archive.rule_books:
            rule_books.save(db, book, replacing=False)
    try:
        for batch in _batches(matches):
            with database.writing() as db:
                intake = _Intake(db, database.unreadable, report, keep_both)
                for arrival in batch:
                    intake.take(*arrival)
    except (StorageFailed, Busy) as failure:
        raise type(failure)(
            f"The import stopped part way. {failure} Importing the same file again adds the rest."
        ) from failure
    return report


def _add_players(db: Connection, players: Sequence[Member]) -> None:
    """Repeats the file's merges, and merges a newcomer into a namesake who is here. Both can be undone."""
    newcomers = [member for member in players if not members.by_id(db, member.id)]
    for member in sorted(newcomers, key=lambda member: member.merged_into is not None):
        members.add(db, member.name, member.id)
    for member in newcomers:
        namesake = members.by_name(db, member.name)
        if into := member.merged_into or (namesake and namesake.id):
            with suppress(CannotDo):  # Themselves, or somebody they have played against.
                members.merge(db, member.id, into, keeping_name=member.name)


def _batches(matches: Iterable[CheckedMatch]) -> Iterator[list[Arrival]]:
    batch, size = [], 0
    for checked in matches:
        batch.append((checked.decoded(), checked))
        size += len(checked.raw)
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _Intake:
    """Takes matches within one transaction."""

    def __init__(self, db: Connection, unreadable: Unreadable, report: Report, keep_both: bool) -> None:
        self._db, self._unreadable, self._report, self._keep_both = db, unreadable, report, keep_both

    def take(self, theirs: Stored, checked: CheckedMatch) -> None:
        match_id = theirs.header.id
        while log.exists(self._db, match_id):
            ours = self._ours(match_id)
            fork = _fork(ours, theirs) if ours else b""
            if ours and fork is None:
                return self._update(ours, theirs, checked)
            # The same fork gives the same id, so importing it again finds the copy and makes no second.
            match_id = hashlib.sha256(match_id.encode() + (fork or b"")).hexdigest()[:16]
        if match_id == theirs.header.id:
            self._add(theirs, checked)
            self._report.added += 1
        elif self._keep_both:
            header = replace(theirs.header, id=match_id, note=theirs.header.note or COPY_NOTE)
            self._add(replace(theirs, header=header), checked)
            self._report.copied.append(_title(theirs, checked))
        else:
            self._report.differing.append(_title(theirs, checked))
        return None

    def _ours(self, match_id: str) -> Stored | None:
        with suppress(UnreadableMatch), self._unreadable.noting(match_id):
            return stored(self._db, match_id)
        return None

    def _add(self, theirs: Stored, checked: CheckedMatch) -> None:
        header = theirs.header
        if log.started_by(self._db, header.request_id):
            header = replace(header, request_id=None, digest=None)
        log.create(self._db, header, checked.summary)
        self._extend(Stored(header, ()), theirs, checked)

    def _update(self, ours: Stored, theirs: Stored, checked: CheckedMatch) -> None:
        match_id, note = ours.header.id, theirs.header.note
        is_behind = len(ours.entries) < len(theirs.entries)
        lacks_note = bool(note) and ours.header.note in ("", COPY_NOTE) and note != ours.header.note
        if is_behind:
            self._extend(ours, theirs, checked)
            log.set_summary(self._db, match_id, checked.summary)
            log.set_timer(self._db, match_id, theirs.header.timer)
        if lacks_note:
            log.set_note(self._db, match_id, note)
        elif note not in ("", ours.header.note):
            self._report.other_notes.append(_title(theirs, checked))
        if is_behind or lacks_note:
            self._report.updated += 1
        else:
            self._report.same += 1

    def _extend(self, ours: Stored, theirs: Stored, checked: CheckedMatch) -> None:
        header = ours.header
        log.append(self._db, header.id, theirs.entries[len(ours.entries) :], checked.played_at)
        if header.kind != "real":
            return
        later = [player for entry in theirs.entries for player in joiners(entry.facts)]
        members.note_appearances(self._db, header.id, [*header.setup.players, *later])
        while not header.deleted_at and (pair := members.merged_rivals(self._db, header.id)):
            members.unmerge(self._db, pair[0].id)
            self._report.separated.append(f"{pair[0].name} from {pair[1].name}")


def _fork(ours: Stored, theirs: Stored) -> bytes | None:
    """The first thing in their copy that ours contradicts. None if one is only further along."""
    our_start, their_start = ((each.header.kind, each.header.setup) for each in (ours, theirs))
    if our_start != their_start:
        return codec.encode(their_start)
    for our_entry, their_entry in zip(ours.entries, theirs.entries, strict=False):
        # A hand that was exported in play lacks its shuffle in one copy for good.
        if our_entry != their_entry and without_shuffle(our_entry) != without_shuffle(their_entry):
            return codec.encode(without_shuffle(their_entry))
    return None


def _title(match: Stored, checked: CheckedMatch) -> str:
    names = ", ".join(player.name for player in checked.summary.players)
    day, hands = match.header.created_at.astimezone(), count(checked.summary.hands, "hand")
    return f"{names} on {day:%Y-%m-%d}, {hands} ({match.header.id})"
