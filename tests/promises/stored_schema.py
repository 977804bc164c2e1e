"""Describes the stored format as lines of text: SQL tables, types, and the house rules' allowed values."""

import sqlite3
from contextlib import closing

from msgspec import NODEFAULT, inspect

from referee.history.export_parser import ExportFile
from referee.history.json_export import ExportedMatch
from referee.rules.model.house_rules import PRESET_NAMES, SETTINGS
from referee.store.migrations import SCRIPTS
from referee.store.summary import MatchSummary


def stored_schema():
    shapes = {"export": ExportFile, "match": ExportedMatch, "summary": MatchSummary}
    lines = [
        line for name, shape in shapes.items() for line in _describe_type(name, inspect.type_info(shape))
    ]
    return sorted({*lines, *_describe_tables(), *_describe_settings()})


def _describe_tables():
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("".join(SCRIPTS))
        for (sql,) in db.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL"):
            yield " ".join(word for line in sql.splitlines() for word in line.partition("--")[0].split())


def _describe_settings():
    yield f"rule preset: {sorted(PRESET_NAMES)}"
    for name, setting in SETTINGS.items():
        yield f"rule {name}: {setting.values if isinstance(setting.values, range) else list(setting.values)}"


def _describe_type(path, kind):
    """Describes a type by its stored tags and field names, so that renaming a class changes nothing."""
    match kind:
        case inspect.StructType() if kind.tag:
            yield f"{path}: {kind.tag_field} {kind.tag}"
            yield from _describe_fields(f"{kind.tag_field} {kind.tag}", kind)
        case inspect.StructType() | inspect.DataclassType():
            yield from _describe_fields(path, kind)
        case inspect.UnionType():
            for each in kind.types:
                yield from _describe_type(path, each)
        case inspect.CollectionType():
            yield from _describe_type(f"{path}[]", kind.item_type)
        case inspect.LiteralType():
            yield f"{path}: one of {sorted(kind.values)}"
        case inspect.CustomType():
            yield f"{path}: {kind.cls.__name__}"
        case _:
            limits = {name: getattr(kind, name) for name in kind.__struct_fields__}
            given = "".join(f" {name}={value}" for name, value in limits.items() if value is not None)
            yield f"{path}: {type(kind).__name__.removesuffix('Type').lower()}{given}"


def _describe_fields(path, kind):
    for index, field in enumerate(kind.fields):
        name = f"{path}.{field.encode_name}"
        if getattr(kind, "array_like", False):
            yield f"{name}: at {index}"
        if field.default is not NODEFAULT:
            yield f"{name}: by default {field.default!r}"
        yield from _describe_type(name, field.type)
