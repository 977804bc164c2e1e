"""What a phone shows at one moment, as `in_page/look.js` reports it."""

import json
import re
from dataclasses import dataclass, field


def match_in(url):
    """Returns the id of the match that a URL names, or None."""
    found = re.search(r"(?:/matches/|/practice/|[?&]match=)([0-9a-f]{16})", url)
    return found and found[1]


def route_of(url):
    """Returns the path, with * for each id and number."""
    return re.sub(r"[0-9a-f]{16}|\d+", "*", url.partition("?")[0])


@dataclass(frozen=True)
class Control:
    key: str
    kind: str
    label: str
    is_blank: bool
    is_main: bool
    is_write: bool
    fields: list
    """The form fields that using it asks to change."""
    options: list

    def __str__(self):
        return f"{self.kind} “{self.label[:50]}”"


@dataclass(frozen=True)
class Screen:
    """The defaults describe a page that is not the app's, such as the browser's own when it is offline."""

    path: str = ""
    load: float = 0
    """Differs for each load of a page."""
    is_reload: bool = False
    is_offline_page: bool = False
    """Whether the service worker opened its own page in place of the one at `path`."""
    version: int = -1
    sheets: list = field(default_factory=list)
    controls: list = field(default_factory=list)
    text: str = ""
    status: str = ""
    edits: dict = field(default_factory=dict)
    """The form fields that differ from what the server put in them."""
    basis: str = ""
    """What the server put in the form fields, and the hand that the page is about."""
    pad: list = field(default_factory=list)
    scores: list = field(default_factory=list)
    saved: list = field(default_factory=list)
    """The ids of the writes that are in local storage."""
    misfits: list = field(default_factory=list)

    @classmethod
    def from_json(cls, text):
        data = json.loads(text)
        return cls(**data | {"controls": [Control(**each) for each in data["controls"]]})

    @property
    def match_id(self):
        return match_in(self.path)

    @property
    def route(self):
        return "the offline page" if self.is_offline_page else route_of(self.path)

    @property
    def is_table(self):
        return self.route == "/matches/*"

    @property
    def is_signed_out(self):
        """A removed phone sees the join page at every URL."""
        return "Join your family" in self.text or "signed out" in self.status

    @property
    def needs_decision(self):
        return bool(re.search("need your OK|didn't go through|signed out", self.status))

    @property
    def warns_of_full_storage(self):
        return "storage is full" in self.status

    def of_kind(self, *kinds):
        return [control for control in self.controls if control.kind in kinds]

    def by_key(self, key):
        return next((control for control in self.controls if control.key == key), None)

    def by_label(self, pattern):
        return next((control for control in self.controls if re.fullmatch(pattern, control.label)), None)
