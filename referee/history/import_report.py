"""What an import did, in words."""

from dataclasses import dataclass, field

from referee.rules.english import listing


@dataclass
class Report:
    added: int = 0
    same: int = 0
    updated: int = 0
    """Those that gained the file's later steps, or its note."""
    copied: list[str] = field(default_factory=list)
    differing: list[str] = field(default_factory=list)
    other_notes: list[str] = field(default_factory=list)
    separated: list[str] = field(default_factory=list)
    left_out: int = 0

    def in_words(self, to_keep_both: str) -> str:
        """`to_keep_both` says how to import again so that a match that differs is kept as a copy."""
        updated = f" {self.updated} brought up to date;" if self.updated else ""
        lines = [f"Added {_matches(self.added)};{updated} {self.same} already here."]
        if self.differing:
            lines.append(f"Left alone, because the file's copy differs: {'; '.join(self.differing)}.")
            lines.append(to_keep_both)
        if self.copied:
            lines.append(f"Kept as a copy, beside the one here: {'; '.join(self.copied)}.")
            lines.append("Both count in the standings until you delete one.")
        if self.other_notes:
            lines.append(f"The note here was kept, and not the file's, for: {'; '.join(self.other_notes)}.")
        if self.separated:
            lines.append(f"No longer merged, as they met in a match: {listing(self.separated)}.")
        if self.left_out:
            lines.append(f"The file lacks {_matches(self.left_out)} that could not be read when it was made.")
        return " ".join(lines)


def _matches(number: int) -> str:
    return "1 match" if number == 1 else f"{number} matches"
