"""The household's data as one JSON file. It holds no key and no token."""

from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from referee.errors import NotFound
from referee.matches import timeline
from referee.matches.household import Household
from referee.rules.model.facts import HandEnded, Shuffled
from referee.store import codec, listings, log, members, rule_books
from referee.store.migrations import FORMAT_VERSION
from referee.store.records import Entry, Header
from referee.store.unreadable import UnreadableMatch

FORMAT = "tonk-referee"
MOST_ARCHIVE_BYTES = 200_000_000


class Stored(Struct, frozen=True):
    header: Header
    entries: tuple[Entry, ...]


def export(household: Household) -> bytes:
    """One match a line. The lock is let go between matches, so that an export never holds up a tap."""
    database = household.database
    with database.reading() as db:
        match_ids = listings.all_ids(db)
    lines, damaged_ids = [], []
    for match_id in match_ids:
        try:
            with database.unreadable.noting(match_id):
                with database.reading() as db:
                    match = stored(db, match_id)
                timeline.from_log(match.header, match.entries)  # One that does not replay spoils the file.
                lines.append(codec.encode(without_secrets(match)))
        except UnreadableMatch:
            damaged_ids.append(match_id)
        except NotFound:  # Erased since it was listed.
            continue
    with database.reading() as db:  # Last, so that it has everyone who joined meanwhile.
        players, books = codec.encode(members.everyone(db)), codec.encode(rule_books.saved(db))
    left_out = codec.encode(damaged_ids)
    return (
        b'{"format": "%s", "format_version": %d, "left_out": %s,\n'
        b'"rule_books": %s,\n"players": %s,\n"matches": [\n%s\n]}\n'
    ) % (FORMAT.encode(), FORMAT_VERSION, left_out, books, players, b",\n".join(lines))


def stored(db: Connection, match_id: str) -> Stored:
    return Stored(log.header(db, match_id)[0], tuple(log.entries(db, match_id)))


def without_secrets(match: Stored) -> Stored:
    """The shuffle of a hand that has not ended never leaves this household, and is never taken in."""
    entries = list(match.entries)
    for place in reversed(range(len(entries))):
        entries[place] = without_shuffle(entries[place])
        if any(isinstance(fact, HandEnded) for fact in entries[place].facts):
            break
    return replace(match, entries=tuple(entries))


def without_shuffle(entry: Entry) -> Entry:
    return replace(entry, facts=tuple(fact for fact in entry.facts if not isinstance(fact, Shuffled)))
