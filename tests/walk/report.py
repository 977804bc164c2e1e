"""The invariants' names, and the account of a walk: what it did, what it covered and what it found."""

import time
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from pathlib import Path

COUNTS_ONCE = "each intent counts once"
NOTHING_VANISHES = "nothing entered vanishes"
NOTHING_FAILS = "no script or request fails"
PLAIN_WORDS = "no message is in a programmer's words"
EVERYTHING_FITS = "everything fits the screen"

LAST_ACTIONS = 14
PROGRESS_EVERY = 250


@dataclass(frozen=True)
class Fault:
    invariant: str
    kind: str
    detail: str
    seed: int
    actions: tuple
    screenshot: Path

    def __str__(self):
        lines = [
            f"{self.kind}: {self.detail}",
            f"seed {self.seed}, screenshot {self.screenshot}",
            *self.actions,
        ]
        return "\n    ".join([f"FAULT  {self.invariant}", *lines])


class Stop(Exception):
    """Ends the walk at its first fault."""


class Report:
    def __init__(self, seed, screenshots, keep_going=False, announce=print):
        self.seed, self.screenshots, self.keep_going, self.announce = seed, screenshots, keep_going, announce
        self.actions, self.last, self.began = 0, deque(maxlen=LAST_ACTIONS), time.monotonic()
        self.covered, self.faults = defaultdict(Counter), []
        self.queue_sent_at = 0  # When either phone last handed in a tally that it kept with no signal.

    def did(self, phone, action, detail=""):
        self.actions += 1
        self.count("actions", action)
        if self.actions % PROGRESS_EVERY == 0:
            self.announce(f"{self.actions} actions in {time.monotonic() - self.began:.0f} s")
        where = " > ".join([phone.screen.place, *phone.screen.titles[1:]]) if phone.screen else ""
        self.last.append(f"{self.actions:5}  {phone.name}  {where}: {action} {detail}".rstrip())

    def count(self, heading, what):
        self.covered[heading][what] += 1

    def fault(self, phone, invariant, kind, detail):
        """Each `kind` of an invariant is reported only the first time."""
        if any((invariant, kind) == (known.invariant, known.kind) for known in self.faults):
            return
        screenshot = self.screenshots / f"seed-{self.seed}-fault-{len(self.faults) + 1}.png"
        phone.page.screenshot(path=screenshot)
        self.faults.append(Fault(invariant, kind, detail, self.seed, tuple(self.last), screenshot))
        self.announce(self.faults[-1])
        if not self.keep_going:
            raise Stop

    def __str__(self):
        lines = [
            f"{heading}: " + ", ".join(f"{what} {times}" for what, times in counts.most_common())
            for heading, counts in sorted(self.covered.items())
        ]
        return "\n".join([*lines, f"seed {self.seed}: {self.actions} actions, {len(self.faults)} faults"])
