"""Parses and validates an export. A file is accepted in full or refused with a reason."""

import dataclasses
import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Raw, Struct

from referee.errors import BadArchive
from referee.history.import_validation import InvalidImportData, check_match, check_player_records
from referee.history.json_export import FORMAT, ExportedMatch, without_secrets
from referee.rules.grammar import quoted
from referee.rules.model.currencies import CURRENCIES
from referee.rules.model.house_rules import HouseRules
from referee.rules.refusals import BadCard, Invalid
from referee.store import codec
from referee.store.migrations import FORMAT_VERSION
from referee.store.name_validation import is_storable
from referee.store.records import RuleBook, StoredPlayer
from referee.store.summary import MatchSummary, summarize

_DECODE_ERRORS = (ValueError, RecursionError, msgspec.DecodeError)
_CAUSES: dict[type, str] = {
    BadCard: "it has a card that isn't in the deck",
    Invalid: "a house rule has an impossible value",
}


class _FormatHeader(Struct):
    format: str
    format_version: int


class ExportFile(_FormatHeader):
    players: list[StoredPlayer]
    matches: list[Raw]
    """Decoded one at a time, to bound the memory that a large file needs."""
    rule_books: list[RuleBook] = []
    left_out: list[str] = []
    """The ids of the matches that were too damaged to export."""
    currency: str | None = None


class ValidatedMatch(Struct, frozen=True):
    raw: Raw
    summary: MatchSummary
    played_at: datetime

    def decode(self) -> ExportedMatch:
        return without_secrets(codec.decode(self.raw, ExportedMatch))


def parse_export(content: bytes) -> tuple[ExportFile, list[ValidatedMatch]]:
    if not content:
        raise BadArchive(
            "No file was chosen, or the file is empty. Choose an export to import.", field="file"
        )
    file = _parse_file(content)
    return file, list(_validate_matches(file))


def _parse_file(content: bytes) -> ExportFile:
    try:
        # Windows editors and PowerShell add a byte order mark, or save as UTF-16.
        content = content.decode(json.detect_encoding(content)).encode()
        header = codec.decode(content, _FormatHeader)
    except _DECODE_ERRORS as error:
        raise _not_an_export() from error
    if header.format != FORMAT or header.format_version < 1:
        raise _not_an_export()
    if header.format_version > FORMAT_VERSION:
        raise _refusal("That export is from a newer Tonk Referee. Upgrade this one to import it.")
    with _refusing_damage("That export"):
        file, parts = codec.decode(content, ExportFile), codec.decode(content, dict[str, Raw])
        fields = dict.fromkeys(parts)  # The matches are checked later, one at a time.
        for name in parts.keys() & {"players", "rule_books"}:
            fields[name] = msgspec.json.decode(parts[name])
        _check_known_fields(fields, file)
        if file.currency not in (None, *CURRENCIES):
            raise _unknown("the currency", file.currency)
        if not all(is_storable(book.name) for book in file.rule_books):
            raise InvalidImportData("the name of some saved rules can't be shown")
        check_player_records(file.players)
    return file


def _validate_matches(file: ExportFile) -> Iterator[ValidatedMatch]:
    player_ids, seen_ids = {record.id for record in file.players}, set()
    for number, raw in enumerate(file.matches, 1):
        with _refusing_damage(f"Game {number} in the file"):
            match = codec.decode(raw, ExportedMatch)
            if codec.encode(match) != bytes(raw):
                _check_known_fields(msgspec.json.decode(raw), match)
            if match.header.id in seen_ids:
                raise InvalidImportData("it's listed twice")
            seen_ids.add(match.header.id)
            replayed = check_match(match.header, match.entries, player_ids)
        yield ValidatedMatch(raw, summarize(replayed.match), replayed.played_at)


def _check_known_fields(raw_value: Any, decoded: Any) -> None:
    """Refuses an unknown field, which would be dropped. msgspec cannot forbid those in a dataclass."""
    if isinstance(raw_value, list):
        for pair in zip(raw_value, decoded, strict=True):
            _check_known_fields(*pair)
    elif isinstance(raw_value, dict):
        is_struct = isinstance(decoded, Struct)
        names = decoded.__struct_fields__ if is_struct else [f.name for f in dataclasses.fields(decoded)]
        fields = dict(zip(decoded.__struct_encode_fields__ if is_struct else names, names, strict=True))
        for name, value in raw_value.items():
            if name in fields:
                _check_known_fields(value, getattr(decoded, fields[name]))
            elif not (is_struct and name == decoded.__struct_config__.tag_field):
                what = "the house rule" if isinstance(decoded, HouseRules) else "something called"
                raise _unknown(what, name)


@contextmanager
def _refusing_damage(subject: str) -> Iterator[None]:
    try:
        yield
    except BadArchive:
        raise
    except InvalidImportData as error:
        raise _refusal(f"{subject} is damaged: {error}.") from error
    except _DECODE_ERRORS as error:
        cause = _CAUSES.get(type(error.__cause__), "part of it is missing or was changed")
        raise _refusal(f"{subject} is damaged: {cause}.") from error


def _not_an_export() -> BadArchive:
    return _refusal(
        "That isn't a complete Tonk Referee export. Choose the .json file you exported from Your data. "
        "A spreadsheet can't be imported."
    )


def _unknown(what: str, name: object) -> BadArchive:
    return _refusal(
        f"That export has {what} {quoted(name)}, which this version doesn't know. "
        "Upgrade Tonk Referee and try again."
    )


def _refusal(reason: str) -> BadArchive:
    return BadArchive(f"{reason} Nothing was imported.", field="file")
