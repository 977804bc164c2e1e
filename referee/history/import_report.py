"""The report of what an import did."""

from copy import copy

from msgspec import Struct
from msgspec.structs import astuple

from referee.rules.grammar import pluralize
from referee.store.records import StoredPlayer


class ImportReport(Struct):
    added: int = 0
    added_deleted: int = 0
    added_unlisted: int = 0
    """Sample and practice matches."""
    unchanged: int = 0
    updated: int = 0
    """Matches that gained the file's later steps, or its note."""
    copied: list[str] = []
    differing: list[str] = []
    other_notes: list[str] = []
    deleted_here: list[str] = []
    deleted_in_file: list[str] = []
    other_rule_books: list[str] = []
    merged: dict[StoredPlayer, str] = {}
    """Each player in the file who counts as another here, with that player's name."""
    unmerged_here: list[str] = []
    other_names: list[str] = []
    separated: list[str] = []
    uneven_carries: dict[frozenset[str], str] = {}
    """Describes one match of each pair, by their ids, that disagrees on the debts carried between them."""
    awaited_by: dict[str, frozenset[str]] = {}
    """By a match's id, the matches to compare it with again if it is stored later in this import."""
    left_out: int = 0
    other_currency: str = ""

    def copy(self) -> "ImportReport":
        return ImportReport(*map(copy, astuple(self)))

    def describe(self, keep_both_hint: str, separate_hint: str = "") -> str:
        """Returns the report as text. The hints say how to keep both copies and how to undo a merge."""
        lines = [f"Added {pluralize(self.added, 'game')}." if self.added else "No new games."]
        if self.added_deleted:
            lines.append(f"That includes {pluralize(self.added_deleted, 'deleted game')}.")
        if self.added_unlisted:
            lines.append(f"That includes {pluralize(self.added_unlisted, 'sample or practice game')}.")
        if self.updated:
            lines.append(f"Updated {pluralize(self.updated, 'game')}.")
        if self.unchanged:
            lines.append(f"{self.unchanged} {'was' if self.unchanged == 1 else 'were'} already here.")
        merged = [f"the file's {record.name} with {name} here" for record, name in self.merged.items()]
        copy_hint = "Both count on the leaderboard until you delete one."
        restore_hint = "You can restore a deleted game from Past games."
        rules_hint = "To use the file's, remove the ones here and import again."
        uneven = list(dict.fromkeys(self.uneven_carries.values()))
        uneven_hint = "A debt may count twice, or not at all, so check what's owed before anyone pays."
        for heading, items, hint in (
            ("Merged as one player", merged, separate_hint),
            ("Skipped, because the file's copy is different", self.differing, keep_both_hint),
            ("Added as a second copy", self.copied, copy_hint),
            ("Money that was carried over doesn't match the other game", uneven, uneven_hint),
            ("Kept your note instead of the file's for", self.other_notes, ""),
            ("Deleted here, but not in the file", self.deleted_here, restore_hint),
            ("Deleted in the file, but still counted here", self.deleted_in_file, ""),
            ("Kept your saved rules instead of the file's for", self.other_rule_books, rules_hint),
            ("Named differently here", self.other_names, ""),
            ("Merged in the file, but two players here", self.unmerged_here, ""),
            ("No longer merged, because they played in the same game", self.separated, ""),
        ):
            if items:
                lines += [f"{heading}: {'; '.join(items)}.", hint]
        if self.other_currency:
            lines += [self.other_currency, "You can change the currency under Settings."]
        if self.left_out:
            missing = pluralize(self.left_out, "game")
            lines.append(f"The file is missing {missing} that couldn't be read when it was made.")
        return " ".join(filter(None, lines))
