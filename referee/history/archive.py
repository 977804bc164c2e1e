"""The household's data as one JSON file, out and back in. It holds no key and no token."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from sqlite3 import Connection

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from referee.errors import BadArchive, CannotDo
from referee.history.import_checks import check_match, check_members
from referee.matches.household import Household
from referee.matches.referee import joiners
from referee.rules.english import count
from referee.rules.model.facts import HandEnded, Shuffled
from referee.rules.model.terms import Player
from referee.store import codec, listings, log, members
from referee.store.records import Entry, Header, Member
from referee.store.summary import Summary, summarise

FORMAT, FORMAT_VERSION = "tonk-referee", 1
MOST_ARCHIVE_BYTES = 200_000_000


class Stored(Struct, frozen=True):
    header: Header
    entries: tuple[Entry, ...]


class _Label(Struct):
    format: str
    format_version: int


class _Archive(Struct):
    players: list[Member]
    matches: list[Raw]
    """Decoded one at a time, to keep a large file's memory small."""


@dataclass
class Report:
    added: int = 0
    same: int = 0
    differing: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"Added {self.added} {'match' if self.added == 1 else 'matches'}; {self.same} already here."]
        if self.differing:
            lines.append(f"Left alone, because the file's copy differs: {'; '.join(self.differing)}.")
        return " ".join(lines)


def export(household: Household) -> bytes:
    """One match a line. The lock is let go between matches, so that an export never holds up a tap."""
    with household.database.reading() as db:
        match_ids = listings.all_ids(db)
    lines = []
    for match_id in match_ids:
        with household.database.reading() as db:
            lines.append(codec.encode(_stored(db, match_id)))
    with household.database.reading() as db:  # Last, so that it has everyone who joined meanwhile.
        players = codec.encode(members.everyone(db))
    return b'{"format": "%s", "format_version": %d,\n"players": %s,\n"matches": [\n%s\n]}\n' % (
        FORMAT.encode(),
        FORMAT_VERSION,
        players,
        b",\n".join(lines),
    )


def import_archive(household: Household, content: bytes) -> Report:
    """Adds the matches that are new. A bad file changes nothing."""
    archive = _parsed(content)
    summaries = list(_checked(archive))
    report = Report()
    with household.database.writing() as db:
        newcomers = [member for member in archive.players if not members.by_id(db, member.id)]
        for member in sorted(newcomers, key=lambda member: member.merged_into is not None):
            members.add(db, member.name, member.id)
        for raw, summary in zip(archive.matches, summaries, strict=True):
            _take(db, _without_secrets(codec.decode(raw, Stored)), summary, report)
        for member in newcomers:
            _reunite(db, member)
    return report


def _stored(db: Connection, match_id: str) -> Stored:
    return _without_secrets(Stored(log.header(db, match_id)[0], tuple(log.entries(db, match_id))))


def _without_secrets(stored: Stored) -> Stored:
    """The shuffle of a hand that has not ended never leaves this household, and is never taken in."""
    entries, is_secret = list(stored.entries), True
    for place, entry in reversed(list(enumerate(entries))):
        if is_secret and any(isinstance(fact, Shuffled) for fact in entry.facts):
            entries[place] = replace(
                entry, facts=tuple(f for f in entry.facts if not isinstance(f, Shuffled))
            )
        is_secret &= not any(isinstance(fact, HandEnded) for fact in entry.facts)
    return replace(stored, entries=tuple(entries))


def _parsed(content: bytes) -> _Archive:
    try:
        content = _as_utf8(content)
        label = codec.decode(content, _Label)
        if label.format != FORMAT or label.format_version < 1:
            raise ValueError("it has another format")
        if label.format_version <= FORMAT_VERSION:
            archive = codec.decode(content, _Archive)
            check_members(archive.players)
            return archive
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise BadArchive(
            f"That is not a whole Tonk Referee export ({error}). Nothing was imported."
        ) from error
    raise BadArchive("That export is from a newer Tonk Referee. Upgrade this one to import it.")


def _as_utf8(content: bytes) -> bytes:
    """Windows editors and PowerShell add a byte order mark, or save as UTF-16."""
    encoding = json.detect_encoding(content)
    return content if encoding == "utf-8" else content.decode(encoding).encode()


def _checked(archive: _Archive) -> Iterator[Summary]:
    known, seen = {member.id for member in archive.players}, set()
    for number, raw in enumerate(archive.matches, 1):
        try:
            stored = codec.decode(raw, Stored)
            if stored.header.id in seen:
                raise ValueError("it is there twice")
            seen.add(stored.header.id)
            match = check_match(stored.header, stored.entries, known)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise BadArchive(
                f"Match {number} in the file is damaged ({error}). Nothing was imported."
            ) from error
        yield summarise(match)


def _take(db: Connection, stored: Stored, summary: Summary, report: Report) -> None:
    header = stored.header
    if not log.exists(db, header.id):
        if log.started_by(db, header.request_id):
            header = replace(header, request_id=None, digest=None)
        log.create(db, header, summary)
        log.append(db, header.id, stored.entries)
        if header.kind == "real":
            later = [player for entry in stored.entries for player in joiners(entry.facts)]
            members.note_appearances(db, header.id, [*header.setup.players, *later])
        report.added += 1
    elif _comparable(_stored(db, header.id)) == _comparable(stored):
        report.same += 1
    else:
        report.differing.append(_title(header, summary.players, summary.hands))


def _comparable(stored: Stored) -> Stored:
    return replace(stored, header=replace(stored.header, request_id=None, digest=None, timer=None))


def _title(header: Header, players: tuple[Player, ...], hands: int) -> str:
    names = ", ".join(player.name for player in players)
    return f"{names} on {header.created_at.astimezone():%Y-%m-%d}, {count(hands, 'hand')} ({header.id})"


def _reunite(db: Connection, member: Member) -> None:
    """Repeats the file's merges, and merges into a namesake who is already here. Both can be undone."""
    namesake = members.by_name(db, member.name)
    if into := member.merged_into or (namesake and namesake.id):
        with suppress(CannotDo):  # Themselves, or somebody they have played against.
            members.merge(db, member.id, into, keeping_name=member.name)
