"""The rules that a household has saved under a name."""

from contextlib import suppress
from sqlite3 import Connection

from msgspec import DecodeError

from referee.rules.model.house_rules import HouseRules
from referee.store import codec
from referee.store.names import likeness
from referee.store.records import RuleBook


def saved(db: Connection) -> list[RuleBook]:
    """One that is damaged is left out, so that it cannot stop a match from being set up."""
    books = []
    for name, rules in db.execute("SELECT name, rules FROM rule_books ORDER BY name_key").fetchall():
        with suppress(DecodeError):
            books.append(RuleBook(name, codec.decode(rules, HouseRules)))
    return books


def save(db: Connection, book: RuleBook, *, replacing: bool) -> None:
    db.execute(
        f"INSERT OR {'REPLACE' if replacing else 'IGNORE'} INTO rule_books VALUES (?, ?, ?)",
        (likeness(book.name), book.name, codec.text(book.rules)),
    )


def forget(db: Connection, name: str) -> None:
    db.execute("DELETE FROM rule_books WHERE name_key = ?", (likeness(name),))
