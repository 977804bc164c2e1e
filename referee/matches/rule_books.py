"""The rules that a household can choose from: the presets and its own saved rules."""

from dataclasses import replace

from referee.rules.model.house_rules import PRESET_NAMES, PRESETS, HouseRules
from referee.rules.refusals import Invalid
from referee.store import rule_books
from referee.store.database import Database
from referee.store.name_validation import clean_name, find_name_index
from referee.store.records import RuleBook

PRESET_BOOKS = [RuleBook(PRESET_NAMES[preset], rules) for preset, rules in PRESETS.items()]


class RuleBooks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def saved(self) -> list[RuleBook]:
        with self._database.locked() as db:
            return rule_books.list_saved(db)

    def all(self) -> list[RuleBook]:
        return [*PRESET_BOOKS, *self.saved()]

    def name_for(self, rules: HouseRules) -> str | None:
        """Returns the name of the rules with exactly these settings, preferring saved rules to presets."""
        names = [book.name for book in self.all() if have_same_settings(book.rules, rules)]
        return names[-1] if names else None

    def forgotten(self) -> list[RuleBook]:
        with self._database.locked() as db:
            return rule_books.list_saved(db, forgotten=True)

    def check_name(self, name: str, rules: HouseRules, *, replacing: bool) -> str:
        """Returns the cleaned name, or raises if these rules cannot be saved under it."""
        name = clean_name(name, "book_name")
        if find_name_index(name, list(PRESET_NAMES.values())) is not None:
            raise Invalid("book_name", f"{name} is the name of a preset. Give your rules another name.")
        others = [book.name for book in self.saved() if not have_same_settings(book.rules, rules)]
        if not replacing and (index := find_name_index(name, others)) is not None:
            raise Invalid(
                "book_name",
                f"You already have rules called {others[index]}. Pick another name, or check Replace.",
            )
        return name

    def save(self, name: str, rules: HouseRules) -> None:
        """Replaces any rules saved under that name."""
        with self._database.transaction() as db:
            rule_books.save(db, RuleBook(self.check_name(name, rules, replacing=True), rules), replacing=True)

    def set_forgotten(self, name: str, is_forgotten: bool) -> None:
        with self._database.transaction() as db:
            rule_books.set_forgotten(db, name, is_forgotten)


def have_same_settings(one: HouseRules, other: HouseRules) -> bool:
    """Returns whether every setting is equal, ignoring which preset each started from."""
    return replace(one, preset=other.preset) == other
