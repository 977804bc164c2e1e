"""Reading an export: all of it is understood, or it is refused with the reason."""

import dataclasses
import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Raw, Struct

from referee.errors import BadArchive
from referee.history.import_validation import InvalidImportData, check_match, check_members
from referee.history.json_export import FORMAT, ExportedMatch, without_secrets
from referee.rules.model.house_rules import HouseRules
from referee.rules.refusals import BadCard, Invalid
from referee.rules.text_format import quoted
from referee.store import codec
from referee.store.migrations import FORMAT_VERSION
from referee.store.names import is_storable
from referee.store.records import PlayerRecord, RuleBook
from referee.store.summary import MatchSummary, summarise

_UNDECODABLE = (ValueError, RecursionError, msgspec.DecodeError)
_CAUSES: dict[type, str] = {
    BadCard: "it holds a card that is not in the deck",
    Invalid: "a house rule has a value that it cannot have",
}


class _Label(Struct):
    format: str
    format_version: int


class ExportFile(Struct):
    format: str
    format_version: int
    players: list[PlayerRecord]
    matches: list[Raw]
    """Decoded one at a time, to keep a large file's memory small."""
    rule_books: list[RuleBook] = []
    left_out: list[str] = []
    """The ids of the matches that were damaged where the file was made."""


class ValidatedMatch(Struct, frozen=True):
    raw: Raw
    summary: MatchSummary
    played_at: datetime

    def decoded(self) -> ExportedMatch:
        return without_secrets(codec.decode(self.raw, ExportedMatch))


class _Unknown(Exception):
    """Part of a file that this release would have to drop, by name."""


def read_archive(content: bytes) -> tuple[ExportFile, list[ValidatedMatch]]:
    if not content:
        raise BadArchive("Choose an export to import. No file was chosen, or it is empty.", field="file")
    try:
        archive = _parsed(content)
        return archive, list(_checked(archive))
    except _Unknown as unknown:
        raise _refused(
            f"That export holds {unknown}, which this Tonk Referee does not know. Upgrade it, and try again."
        ) from unknown


def _parsed(content: bytes) -> ExportFile:
    try:
        # Windows editors and PowerShell add a byte order mark, or save as UTF-16.
        content = content.decode(json.detect_encoding(content)).encode()
        label = codec.decode(content, _Label)
    except _UNDECODABLE as error:
        raise _not_an_export() from error
    if label.format != FORMAT or label.format_version < 1:
        raise _not_an_export()
    if label.format_version > FORMAT_VERSION:
        raise _refused("That export is from a newer Tonk Referee. Upgrade this one to import it.")
    try:
        archive, parts = codec.decode(content, ExportFile), codec.decode(content, dict[str, Raw])
        small = {
            name: msgspec.json.decode(parts[name]) for name in ("players", "rule_books") if name in parts
        }
        _refuse_unknown(dict.fromkeys(parts) | small, archive)
        if not all(is_storable(book.name) for book in archive.rule_books):
            raise InvalidImportData("a rule book's name cannot be shown")
        check_members(archive.players)
    except _UNDECODABLE as error:
        raise _refused(f"That export is damaged: {_cause(error)}.") from error
    return archive


def _checked(archive: ExportFile) -> Iterator[ValidatedMatch]:
    known, seen = {member.id for member in archive.players}, set()
    for number, raw in enumerate(archive.matches, 1):
        try:
            match = codec.decode(raw, ExportedMatch)
            if codec.encode(match) != bytes(raw):
                _refuse_unknown(msgspec.json.decode(raw), match)
            if match.header.id in seen:
                raise InvalidImportData("it is there twice")
            seen.add(match.header.id)
            played = check_match(match.header, match.entries, known)
        except _UNDECODABLE as error:
            raise _refused(f"Match {number} in the file is damaged: {_cause(error)}.") from error
        yield ValidatedMatch(raw, summarise(played.match), played.played_at)


def _refuse_unknown(written: Any, decoded: Any) -> None:
    """msgspec can forbid an unknown field of a struct, but not of a dataclass such as the house rules."""
    if isinstance(written, list):
        for pair in zip(written, decoded, strict=True):
            _refuse_unknown(*pair)
    elif isinstance(written, dict):
        is_struct = isinstance(decoded, Struct)
        names = decoded.__struct_fields__ if is_struct else [f.name for f in dataclasses.fields(decoded)]
        fields = dict(zip(decoded.__struct_encode_fields__ if is_struct else names, names, strict=True))
        for name, value in written.items():
            if name in fields:
                _refuse_unknown(value, getattr(decoded, fields[name]))
            elif not (is_struct and name == decoded.__struct_config__.tag_field):
                what = "the house rule" if isinstance(decoded, HouseRules) else "something called"
                raise _Unknown(f"{what} {quoted(name)}")


def _cause(error: Exception) -> str:
    if isinstance(error, InvalidImportData):
        return str(error)
    return _CAUSES.get(type(error.__cause__), "part of it is missing, or has been changed")


def _not_an_export() -> BadArchive:
    return _refused(
        "That is not a whole Tonk Referee export. Choose the .json file that Export everything made; "
        "the results for a spreadsheet cannot be brought back in."
    )


def _refused(why: str) -> BadArchive:
    return BadArchive(f"{why} Nothing was imported.", field="file")
