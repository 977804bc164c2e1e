"""The rules that a household can choose from: the presets and its own saved rules."""

from collections.abc import Sequence
from dataclasses import replace

from referee.rules.model.house_rules import PRESET_NAMES, PRESETS, SETTINGS, HouseRules
from referee.rules.refusals import Invalid
from referee.store import rule_books
from referee.store.database import Database
from referee.store.name_validation import clean_name, find_name_index
from referee.store.records import RuleBook

PRESET_BOOKS = [RuleBook(PRESET_NAMES[preset], rules) for preset, rules in PRESETS.items()]
GOAL_SETTINGS = ("target", "stake", "stake_unit", "catch_pays")
"""What a match is played for. The pages keep these apart from the rules that are chosen by name."""
PLAY_SETTINGS = tuple(name for name in SETTINGS if name not in GOAL_SETTINGS)


class RuleBooks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def saved(self) -> list[RuleBook]:
        with self._database.locked() as db:
            return rule_books.list_saved(db)

    def all(self) -> list[RuleBook]:
        return [*PRESET_BOOKS, *self.saved()]

    def forgotten(self) -> list[RuleBook]:
        with self._database.locked() as db:
            return rule_books.list_saved(db, forgotten=True)

    def check_name(self, name: str, *, replacing: bool) -> str:
        """Returns the cleaned name, or raises if rules cannot be saved under it."""
        name = clean_name(name, "book_name")
        if find_name_index(name, list(PRESET_NAMES.values())) is not None:
            raise Invalid("book_name", f"{name} is the name of a preset. Pick another name.")
        names = [book.name for book in self.saved()]
        if not replacing and (index := find_name_index(name, names)) is not None:
            problem = f"You already have rules called {names[index]}. Pick another name, or turn on Replace."
            raise Invalid("book_name", problem)
        return name

    def save(self, name: str, rules: HouseRules) -> None:
        """Saves how the rules play, without what they are played for. Replaces any rules of that name."""
        book = RuleBook(self.check_name(name, replacing=True), _with_preset_goal(rules))
        with self._database.transaction() as db:
            rule_books.save(db, book, replacing=True)

    def set_forgotten(self, name: str, is_forgotten: bool) -> None:
        with self._database.transaction() as db:
            rule_books.set_forgotten(db, name, is_forgotten)


def have_same_settings(one: HouseRules, other: HouseRules) -> bool:
    """Returns whether every setting is equal, ignoring which preset each started from."""
    return replace(one, preset=other.preset) == other


def has_own_goal(rules: HouseRules) -> bool:
    """Returns whether saved rules include a target or a stake, as those from release 1.1 may."""
    return rules != _with_preset_goal(rules)


def find_book(rules: HouseRules, books: Sequence[RuleBook]) -> RuleBook | None:
    """Returns the book that plays like these rules, preferring saved rules to a preset."""

    def fits(book: RuleBook) -> bool:
        if has_own_goal(book.rules):
            return have_same_settings(book.rules, rules)
        return not count_play_differences(book.rules, rules)

    return next(filter(fits, reversed(books)), None)


def count_play_differences(one: HouseRules, other: HouseRules) -> int:
    different = (name for name in PLAY_SETTINGS if getattr(one, name) != getattr(other, name))
    return sum(SETTINGS[name].applies(one) or SETTINGS[name].applies(other) for name in different)


def with_nearest_preset(rules: HouseRules) -> HouseRules:
    """Returns the same settings, labeled with the preset that plays most like them."""
    candidates = (rules.preset, *PRESETS)
    return replace(
        rules, preset=min(candidates, key=lambda each: count_play_differences(PRESETS[each], rules))
    )


def _with_preset_goal(rules: HouseRules) -> HouseRules:
    return replace(rules, **{name: getattr(PRESETS[rules.preset], name) for name in GOAL_SETTINGS})
