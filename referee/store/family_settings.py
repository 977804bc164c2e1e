"""The settings that apply to a whole household."""

from sqlite3 import Connection

from referee.rules.model.currencies import CURRENCIES, DOLLARS, Currency


def chosen_currency(db: Connection) -> Currency | None:
    row = db.execute("SELECT value FROM settings WHERE name = 'currency'").fetchone()
    return CURRENCIES.get(row[0]) if row else None


def currency(db: Connection) -> Currency:
    return chosen_currency(db) or DOLLARS


def set_currency(db: Connection, chosen: Currency) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES ('currency', ?)", (chosen.code,))
