"""Merges an export's players, saved rules and matches into a household, and reports every conflict."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from sqlite3 import Connection

from msgspec.structs import replace

from referee.errors import DamagedMatchError, StateConflict
from referee.history.export_parser import ValidatedMatch
from referee.history.import_report import ImportReport
from referee.history.json_export import ExportedMatch, read_match, without_shuffle
from referee.matches.carry_mirror import linked_ids, unpaired_records
from referee.matches.loaded_match import find_table
from referee.matches.match_service import added_players
from referee.matches.rule_books import have_same_settings
from referee.rules.grammar import pluralize
from referee.rules.model.currencies import CURRENCIES
from referee.store import codec, event_log, family_settings, match_queries, player_records, rule_books
from referee.store.database import Database
from referee.store.name_validation import lookalike_key
from referee.store.records import RuleBook, StoredPlayer

COPY_NOTE = "A copy from an import."


def adopt_currency(db: Connection, code: str | None, report: ImportReport) -> None:
    """Takes the file's currency, unless the family has chosen one or has games that are shown in dollars."""
    ours = family_settings.currency(db)
    if code is None or code == ours.code:
        return
    if family_settings.chosen_currency(db) or match_queries.real_ids(db):
        report.other_currency = (
            f"The file's money is in {CURRENCIES[code].name}, and shows here as {ours.name}."
        )
    else:
        family_settings.set_currency(db, CURRENCIES[code])


def add_players(db: Connection, players: Sequence[StoredPlayer], report: ImportReport) -> None:
    """Adds new players, repeats the file's merges, and merges a new player into a stored namesake."""
    new_records = {record.id: record for record in players if not player_records.get(db, record.id)}
    distinct_ids = {record.id for record in players if not record.merged_into}
    for record in sorted(new_records.values(), key=lambda record: record.merged_into is not None):
        player_records.add(db, record.name, record.id)
    for record in new_records.values():
        namesake = player_records.find_by_name(db, record.name)
        # A namesake whom the file lists as a separate player is somebody else.
        into = record.merged_into or (namesake and namesake.id not in distinct_ids and namesake.id)
        if into:
            with suppress(StateConflict):  # It is the same record, or the two have played each other.
                player_records.merge(db, record.id, into, name=record.name)

    # Merges from an earlier import are reported again, in case nobody saw that import's report.
    reported_ids = new_records.keys() | distinct_ids
    report.merged = list_merges(db, [each for each in players if each.id in reported_ids])
    names = {record.id: record.name for record in players}
    for record in players:
        ours = player_records.resolve(db, record.id)
        if record.merged_into:
            if ours != player_records.resolve(db, record.merged_into):
                report.unmerged_here.append(f"{record.name} and {names[record.merged_into]}")
        elif ours and ours.id == record.id and ours.name != record.name:
            report.other_names.append(f"the file's {record.name} is {ours.name}")


def list_merges(db: Connection, players: Iterable[StoredPlayer]) -> dict[StoredPlayer, str]:
    """Returns those of these players in the file who now count as another, with that one's name."""
    by_id = {record.id: record for record in players}
    return {by_id[record.id]: player.name for record, player in player_records.list_merged(db, by_id)}


def add_rule_books(db: Connection, books: Sequence[RuleBook]) -> list[str]:
    """Adds the saved rules, and returns the names of those skipped because other rules have the name."""
    for book in books:
        rule_books.save(db, book, replacing=False)
    saved = {lookalike_key(book.name): book.rules for book in rule_books.list_saved(db)}
    return [
        book.name
        for book in books
        if not ((rules := saved.get(lookalike_key(book.name))) and have_same_settings(rules, book.rules))
    ]


class MatchMerger:
    """Merges imported matches ("theirs") into the stored ones ("ours"), within one transaction."""

    def __init__(self, db: Connection, database: Database, report: ImportReport, keep_both: bool) -> None:
        self._db, self._database, self._report, self._keep_both = db, database, report, keep_both

    def merge(self, theirs: ExportedMatch, validated: ValidatedMatch) -> None:
        match_id = theirs.header.id
        while event_log.exists(self._db, match_id):
            ours = self._read_ours(match_id)
            difference = _first_difference(ours, theirs) if ours else b""
            if ours and difference is None:
                self._update(ours, theirs, validated)
                return
            # A copy's id is derived from the difference, so a repeated import finds the same copy.
            match_id = hashlib.sha256(match_id.encode() + (difference or b"")).hexdigest()[:16]
        if match_id == theirs.header.id:
            self._add(theirs, validated)
            self._report.added += 1
            self._report.added_deleted += theirs.header.deleted_at is not None
            self._report.added_unlisted += theirs.header.kind != "real" and not theirs.header.deleted_at
        elif self._keep_both:
            header = replace(theirs.header, id=match_id, note=theirs.header.note or COPY_NOTE)
            self._add(replace(theirs, header=header), validated)
            self._report.copied.append(_describe_match(theirs, validated))
        else:
            self._report.differing.append(_describe_match(theirs, validated))

    def _read_ours(self, match_id: str) -> ExportedMatch | None:
        with suppress(DamagedMatchError), self._database.detect_damage(match_id):
            return read_match(self._db, match_id)
        return None

    def _add(self, theirs: ExportedMatch, validated: ValidatedMatch) -> None:
        header = theirs.header
        if event_log.find_by_request_id(self._db, header.request_id):
            header = replace(header, request_id=None, digest=None)
        event_log.create(self._db, header, validated.summary)
        self._extend(ExportedMatch(header, ()), theirs, validated)

    def _update(self, ours: ExportedMatch, theirs: ExportedMatch, validated: ValidatedMatch) -> None:
        match_id, note = ours.header.id, theirs.header.note
        is_behind = len(ours.entries) < len(theirs.entries)
        lacks_note = bool(note) and ours.header.note in ("", COPY_NOTE) and note != ours.header.note
        if is_behind:
            self._extend(ours, theirs, validated)
            event_log.set_summary(self._db, match_id, validated.summary)
            event_log.set_timer(self._db, match_id, theirs.header.timer)
        if lacks_note:
            event_log.set_note(self._db, match_id, note)
        elif note not in ("", ours.header.note):
            self._report.other_notes.append(_describe_match(theirs, validated))
        if ours.header.deleted_at and not theirs.header.deleted_at:
            self._report.deleted_here.append(_describe_match(theirs, validated))
        elif theirs.header.deleted_at and not ours.header.deleted_at:
            self._report.deleted_in_file.append(_describe_match(theirs, validated))
        if is_behind or lacks_note:
            self._report.updated += 1
        else:
            self._report.unchanged += 1

    def _extend(self, ours: ExportedMatch, theirs: ExportedMatch, validated: ValidatedMatch) -> None:
        header = ours.header
        event_log.append(self._db, header.id, theirs.entries[len(ours.entries) :], validated.played_at)
        if header.kind != "real":
            return
        self._check_carries(header.id, theirs, validated)
        later = [player for entry in theirs.entries for player in added_players(entry.facts)]
        player_records.add_appearances(self._db, header.id, [*header.setup.players, *later])
        while not header.deleted_at and (pair := player_records.find_merged_opponents(self._db, header.id)):
            player_records.unmerge(self._db, pair[0].id)
            self._report.separated.append(f"{pair[0].name} from {pair[1].name}")

    def _check_carries(self, match_id: str, theirs: ExportedMatch, validated: ValidatedMatch) -> None:
        """Compares the debts carried to or from a match just stored with their other sides."""
        report = self._report
        other_ids = linked_ids(theirs.entries) | report.awaited_by.pop(match_id, frozenset())
        table = find_table(self._db, self._database, match_id) if other_ids else None
        if table is None:
            return
        for other_id in sorted(other_ids):
            pair, other = frozenset((match_id, other_id)), find_table(self._db, self._database, other_id)
            if other and any(unpaired_records(table, other)):
                report.uneven_carries[pair] = _describe_match(theirs, validated)
            else:
                report.uneven_carries.pop(pair, None)
            report.awaited_by[other_id] = report.awaited_by.get(other_id, frozenset()) | {match_id}


def _first_difference(ours: ExportedMatch, theirs: ExportedMatch) -> bytes | None:
    """Returns the first part of their match that conflicts with ours, or None if one is a prefix."""
    our_start, their_start = ((each.header.kind, each.header.setup) for each in (ours, theirs))
    if our_start != their_start:
        return codec.encode(their_start)
    for our_entry, their_entry in zip(ours.entries, theirs.entries, strict=False):
        # A hand that was exported while unfinished never gets its shuffle back.
        if our_entry != their_entry and without_shuffle(our_entry) != without_shuffle(their_entry):
            return codec.encode(without_shuffle(their_entry))
    return None


def _describe_match(match: ExportedMatch, validated: ValidatedMatch) -> str:
    names = ", ".join(player.name for player in validated.summary.players)
    day, hands = match.header.created_at.astimezone(), pluralize(validated.summary.hands, "hand")
    return f"{names} on {day:%Y-%m-%d}, {hands} ({match.header.id})"
