"""All that decides what can be stored, as lines of text: tables, shapes, and the house rules' values."""

import sqlite3
from contextlib import closing

from msgspec import NODEFAULT, inspect

from referee.history.export_parser import ExportFile
from referee.history.json_export import ExportedMatch
from referee.rules.model.house_rules import BOOKS, SETTINGS
from referee.store.migrations import SCRIPTS
from referee.store.summary import MatchSummary


def stored_schema():
    shapes = {"export": ExportFile, "match": ExportedMatch, "summary": MatchSummary}
    lines = [line for name, shape in shapes.items() for line in _shape(name, inspect.type_info(shape))]
    return sorted({*lines, *_tables(), *_settings()})


def _tables():
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("".join(SCRIPTS))
        for (sql,) in db.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL"):
            yield " ".join(word for line in sql.splitlines() for word in line.partition("--")[0].split())


def _settings():
    yield f"rule preset: {sorted(BOOKS)}"
    for name, setting in SETTINGS.items():
        yield f"rule {name}: {setting.values if isinstance(setting.values, range) else list(setting.values)}"


def _shape(path, kind):
    """Named by tag and field, as a file has them, so that renaming a class changes nothing."""
    match kind:
        case inspect.StructType() if kind.tag:
            yield f"{path}: {kind.tag_field} {kind.tag}"
            yield from _fields(f"{kind.tag_field} {kind.tag}", kind)
        case inspect.StructType() | inspect.DataclassType():
            yield from _fields(path, kind)
        case inspect.UnionType():
            for each in kind.types:
                yield from _shape(path, each)
        case inspect.CollectionType():
            yield from _shape(f"{path}[]", kind.item_type)
        case inspect.LiteralType():
            yield f"{path}: one of {sorted(kind.values)}"
        case inspect.CustomType():
            yield f"{path}: {kind.cls.__name__}"
        case _:
            limits = {name: getattr(kind, name) for name in kind.__struct_fields__}
            given = "".join(f" {name}={value}" for name, value in limits.items() if value is not None)
            yield f"{path}: {type(kind).__name__.removesuffix('Type').lower()}{given}"


def _fields(path, kind):
    for place, field in enumerate(kind.fields):
        name = f"{path}.{field.encode_name}"
        if getattr(kind, "array_like", False):
            yield f"{name}: at {place}"
        if field.default is not NODEFAULT:
            yield f"{name}: by default {field.default!r}"
        yield from _shape(name, field.type)
