"""Exports a household's data as one JSON file, which contains no keys or tokens."""

from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from referee.errors import DamagedMatchError, NotFound
from referee.matches import timeline
from referee.matches.household import Household
from referee.rules.model.facts import Shuffled
from referee.store import codec, event_log, family_settings, match_queries, player_records, rule_books
from referee.store.migrations import FORMAT_VERSION
from referee.store.records import LogEntry, MatchHeader

FORMAT = "tonk-referee"
MAX_EXPORT_BYTES = 200_000_000


class ExportedMatch(Struct, frozen=True):
    header: MatchHeader
    entries: tuple[LogEntry, ...]


def export_json(household: Household) -> bytes:
    """Returns the file, one match per line. Releases the lock between matches, so that play goes on."""
    database = household.database
    with database.locked() as db:
        match_ids = match_queries.all_ids(db)
    lines, damaged_ids = [], []
    for match_id in match_ids:
        try:
            with database.detect_damage(match_id):
                with database.locked() as db:
                    match = read_match(db, match_id)
                timeline.replay_log(match.header, match.entries)  # An import would refuse one that fails.
                lines.append(codec.encode(without_secrets(match)))
        except DamagedMatchError:
            damaged_ids.append(match_id)
        except NotFound:  # Erased since it was listed.
            continue
    with database.locked() as db:  # Last, to include players added during the export.
        players, books = codec.encode(player_records.list_all(db)), codec.encode(rule_books.list_saved(db))
        currency = family_settings.currency(db).code.encode()
    left_out = codec.encode(damaged_ids)
    return (
        b'{"format": "%s", "format_version": %d, "currency": "%s", "left_out": %s,\n'
        b'"rule_books": %s,\n"players": %s,\n"matches": [\n%s\n]}\n'
    ) % (FORMAT.encode(), FORMAT_VERSION, currency, left_out, books, players, b",\n".join(lines))


def read_match(db: Connection, match_id: str) -> ExportedMatch:
    return ExportedMatch(event_log.read_header(db, match_id)[0], tuple(event_log.read_entries(db, match_id)))


def without_secrets(match: ExportedMatch) -> ExportedMatch:
    """Removes the shuffle of an unfinished hand, which is never exported or imported."""
    entries = list(match.entries)
    for index in reversed(range(len(entries))):
        entries[index] = without_shuffle(entries[index])
        if entries[index].ends_hand:
            break
    return replace(match, entries=tuple(entries))


def without_shuffle(entry: LogEntry) -> LogEntry:
    return replace(entry, facts=tuple(fact for fact in entry.facts if not isinstance(fact, Shuffled)))
