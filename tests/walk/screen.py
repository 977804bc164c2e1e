"""What a phone shows at one moment, as `in_page/look.js` reports it."""

import json
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Control:
    key: str
    kind: str
    label: str
    is_blank: bool
    is_main: bool
    is_on: bool
    changes_match: bool
    options: list

    def __str__(self):
        return f"{self.kind} “{self.label[:50]}”"


@dataclass(frozen=True)
class Layer:
    """The page, which has no title, or a sheet over it."""

    title: str
    entered: dict


@dataclass(frozen=True)
class Screen:
    path: str
    layers: list
    controls: list
    text: str
    status: str
    alerts: list
    misfits: list

    @classmethod
    def from_json(cls, text):
        data = json.loads(text)
        layers = [Layer(**each) for each in data["layers"]]
        return cls(**data | {"layers": layers, "controls": [Control(**each) for each in data["controls"]]})

    @property
    def top(self):
        return self.layers[-1]

    @property
    def titles(self):
        return [layer.title for layer in self.layers]

    @property
    def has_sheet(self):
        return len(self.layers) > 1

    @property
    def match_id(self):
        found = re.search(r"(?:^/matches/|^/practice/|[?&]match=)(\w+)", self.path)
        return found and found[1]

    @property
    def is_table(self):
        return self.path == f"/matches/{self.match_id}"

    @property
    def is_logged_out(self):
        """A removed phone sees the join page at every URL."""
        return "Join the table" in self.text

    @property
    def is_disconnected(self):
        return bool(re.search("Unsent|cannot be reached", self.status))

    @property
    def route(self):
        """The path, with * for each id and number."""
        return re.sub(r"(?<=/matches/)\w+|(?<=/practice/)\w+|\d+", "*", self.path.partition("?")[0])

    @property
    def sheet_kind(self):
        if self.of_kind("deck") or self.by_label("Another card"):
            return "picker"
        return "groups" if self.of_kind("owner") else "question" if self.alerts else "other"

    def of_kind(self, *kinds):
        return [control for control in self.controls if control.kind in kinds]

    def by_key(self, key):
        return next((control for control in self.controls if control.key == key), None)

    def by_label(self, pattern):
        return next((control for control in self.controls if re.fullmatch(pattern, control.label)), None)
