"""The rules that a household has saved under a name."""

from contextlib import suppress
from sqlite3 import Connection

from msgspec import DecodeError

from referee.rules.model.house_rules import HouseRules
from referee.store import codec
from referee.store.name_validation import lookalike_key
from referee.store.records import RuleBook


def list_saved(db: Connection, *, forgotten: bool = False) -> list[RuleBook]:
    """Returns the saved rules, skipping damaged ones so that they cannot block starting a match."""
    books = []
    query = "SELECT name, rules FROM rule_books WHERE is_forgotten = ? ORDER BY name_key"
    for name, rules in db.execute(query, (forgotten,)).fetchall():
        with suppress(DecodeError):
            books.append(RuleBook(name, codec.decode(rules, HouseRules)))
    return books


def save(db: Connection, book: RuleBook, *, replacing: bool) -> None:
    """Saves the rules. A name in use is overwritten only if `replacing` is set or it was forgotten."""
    db.execute(
        "INSERT INTO rule_books VALUES (?, ?, ?, 0) ON CONFLICT (name_key) DO UPDATE"
        " SET name = excluded.name, rules = excluded.rules, is_forgotten = 0 WHERE is_forgotten OR ?",
        (lookalike_key(book.name), book.name, codec.encode_text(book.rules), replacing),
    )


def set_forgotten(db: Connection, name: str, is_forgotten: bool) -> None:
    db.execute(
        "UPDATE rule_books SET is_forgotten = ? WHERE name_key = ?", (is_forgotten, lookalike_key(name))
    )
