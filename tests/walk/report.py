"""The invariants' names, and a walk's report: its actions, its coverage and the violations it found."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

NOTHING_LOST = "nothing is lost"
NOTHING_TWICE = "nothing counts twice"
NOTHING_UNASKED = "nothing changes unasked"
SCREEN_IS_TRUE = "the screen tells the truth"
NO_ERRORS = "no script or request fails"
NO_JARGON = "no message shows jargon"
NO_OVERFLOW = "everything fits the screen"

RECENT_ACTIONS = 14
ACTIONS_PER_PROGRESS_LINE = 250


@dataclass(frozen=True)
class Violation:
    invariant: str
    kind: str
    detail: str
    seed: int
    actions: tuple
    screenshot: Path

    def __str__(self):
        lines = [
            f"VIOLATED  {self.invariant}",
            f"{self.kind}: {self.detail}",
            f"seed {self.seed}, screenshot {self.screenshot}",
            *self.actions,
        ]
        return "\n    ".join(lines)


class StopWalk(Exception):
    """Ends the walk at its first violation."""


class WalkReport:
    def __init__(self, seed, screenshots, keep_going=False, output=print, is_verbose=False):
        self.seed, self.screenshots, self.keep_going, self.output = seed, screenshots, keep_going, output
        self.actions, self.lines, self.started_at = 0, [], time.monotonic()
        self.is_verbose = is_verbose
        self.coverage, self.violations = defaultdict(Counter), []

    def log_action(self, phone, action, detail=""):
        self.actions += 1
        self.count("actions", action)
        if self.actions % ACTIONS_PER_PROGRESS_LINE == 0:
            self.output(f"{self.actions} actions in {time.monotonic() - self.started_at:.0f} s")
        location = " > ".join([phone.screen.route, *phone.screen.sheets])
        self.lines.append(f"{self.actions:5}  {phone.name}  {location}: {action} {detail}".rstrip())
        if self.is_verbose:
            self.output(f"{time.monotonic() - self.started_at:6.1f} s {self.lines[-1]}")

    def count(self, heading, item):
        self.coverage[heading][item] += 1

    def fail(self, phone, invariant, kind, detail, since=None):
        """Records a violation, unless one of its kind is recorded. It began with action `since`."""
        if any((invariant, kind) == (known.invariant, known.kind) for known in self.violations):
            return
        screenshot = self.screenshots / f"seed-{self.seed}-violation-{len(self.violations) + 1}.png"
        phone.page.screenshot(path=screenshot)
        actions = tuple(self.lines[max(0, (since or self.actions) - RECENT_ACTIONS) :])
        self.violations.append(Violation(invariant, kind, detail, self.seed, actions, screenshot))
        self.output(self.violations[-1])
        if not self.keep_going:
            raise StopWalk

    def __str__(self):
        lines = [
            f"{heading}: " + ", ".join(f"{item} {times}" for item, times in counts.most_common())
            for heading, counts in sorted(self.coverage.items())
        ]
        lines.append(f"seed {self.seed}: {self.actions} actions, {len(self.violations)} violations")
        return "\n".join(lines)
