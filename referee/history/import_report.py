"""The report of what an import did."""

from copy import copy

from msgspec import Struct
from msgspec.structs import astuple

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
    left_out: int = 0

    def copy(self) -> "ImportReport":
        return ImportReport(*map(copy, astuple(self)))

    def describe(self, keep_both_hint: str, separate_hint: str = "") -> str:
        """Returns the report as text. The hints say how to keep both copies and how to undo a merge."""
        updated = f" {self.updated} brought up to date;" if self.updated else ""
        lines = [f"Added {count_matches(self.added)};{updated} {self.unchanged} already here."]
        if self.added_deleted:
            lines.append(
                f"Among those added, and under Deleted matches as in the file: {self.added_deleted}."
            )
        if self.added_unlisted:
            lines.append(f"Among those added, sample or practice matches: {self.added_unlisted}.")
        merged = [f"the file's {record.name} with {name} here" for record, name in self.merged.items()]
        copy_hint = "Both count in the standings until you delete one."
        restore_hint = "You can bring a match back from Deleted matches."
        rules_hint = "To take the file's, forget those here and import it again."
        for heading, items, hint in (
            ("Merged as one player", merged, separate_hint),
            ("Left alone, because the file's copy differs", self.differing, keep_both_hint),
            ("Kept as a copy, beside the one here", self.copied, copy_hint),
            ("The note here was kept, and not the file's, for", self.other_notes, ""),
            ("Still deleted here, though not in the file", self.deleted_here, restore_hint),
            ("Still counted here, though deleted in the file", self.deleted_in_file, ""),
            ("The saved rules here were kept, and not the file's, for", self.other_rule_books, rules_hint),
            ("Named differently here", self.other_names, ""),
            ("Merged in the file, but two players here", self.unmerged_here, ""),
            ("No longer merged, as they met in a match", self.separated, ""),
        ):
            if items:
                lines += [f"{heading}: {'; '.join(items)}.", hint]
        if self.left_out:
            lines.append(
                f"The file lacks {count_matches(self.left_out)} that could not be read when it was made."
            )
        return " ".join(filter(None, lines))


def count_matches(number: int) -> str:
    return "1 match" if number == 1 else f"{number} matches"
