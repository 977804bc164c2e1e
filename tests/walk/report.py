"""The invariants' names, and a walk's report: its actions, its coverage and the violations it found."""

import time
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from pathlib import Path

NO_DROPPED_TAP = "no tap is dropped"
NO_DUPLICATE_TAP = "no tap counts twice"
INPUT_IS_KEPT = "no input is lost"
NO_ERRORS = "no script or request fails"
NO_JARGON = "no message shows programmer jargon"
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
    def __init__(self, seed, screenshots, keep_going=False, output=print):
        self.seed, self.screenshots, self.keep_going, self.output = seed, screenshots, keep_going, output
        self.actions, self.recent, self.started_at = 0, deque(maxlen=RECENT_ACTIONS), time.monotonic()
        self.coverage, self.violations = defaultdict(Counter), []
        self.last_sync_at = 0  # When either phone last sent hands that it scored offline.

    def log_action(self, phone, action, detail=""):
        self.actions += 1
        self.count("actions", action)
        if self.actions % ACTIONS_PER_PROGRESS_LINE == 0:
            self.output(f"{self.actions} actions in {time.monotonic() - self.started_at:.0f} s")
        location = " > ".join([phone.screen.route, *phone.screen.titles[1:]]) if phone.screen else ""
        self.recent.append(f"{self.actions:5}  {phone.name}  {location}: {action} {detail}".rstrip())

    def count(self, heading, item):
        self.coverage[heading][item] += 1

    def fail(self, phone, invariant, kind, detail):
        """Records a violation with a screenshot, unless one of the same kind is already recorded."""
        if any((invariant, kind) == (known.invariant, known.kind) for known in self.violations):
            return
        screenshot = self.screenshots / f"seed-{self.seed}-violation-{len(self.violations) + 1}.png"
        phone.page.screenshot(path=screenshot)
        self.violations.append(Violation(invariant, kind, detail, self.seed, tuple(self.recent), screenshot))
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
