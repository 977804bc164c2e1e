"""Follows each write from the tap that made it to its fate.

What the user meant is read from the screen, and what became of it from the wire and the database.
"""

import json
import re
from collections import Counter
from dataclasses import dataclass

from . import change_checks
from .report import NOTHING_LOST, NOTHING_TWICE, NOTHING_UNASKED
from .screen import match_in, route_of

LOGGED_ROUTES = re.compile(
    r".*/(moves|undo|redo|amend|scores|result|correct|deal|claims|seats|house_rules|(un)?pay)"
)
"""A write to one of these adds to a match's log, unless the user is told why it did not."""
NOTHING_TO_LOG = re.compile(r"Nothing changed\.|Saved as .*|.* is now .*|That was already (un)?marked\.")
RESULT_SHEET = re.compile(r"How did .* win\?|Who dropped\?|Who else tied or beat .*", re.DOTALL)
CARRY_ROUTES = re.compile(r".*/(rematch-with-debts|earlier-debts)")
NEW_GAME = "Put in a new game"
"""This answer about hands that came too late starts a rematch that has no write of its own."""
PROMPT_ROUTE = "/matches/*/moves"


@dataclass
class Write:
    id: str
    route: str
    label: str
    action: int
    """The number of the action that made it."""
    message_count: int
    """How many messages the phone had shown by then."""
    match: str | None
    """The match that the screen showed."""
    intent: change_checks.Intent
    is_given_up: bool = False
    """Whether the user went ahead with something after a warning that it would lose this."""

    def __str__(self):
        return f"“{self.label}” (action {self.action}, {self.route})"


class WriteTracker:
    def __init__(self, phone):
        self.phone, self.open_writes, self.messages = phone, [], []
        self.edited_fields = set()
        """The fields that the walk has asked to change since it came to this page."""
        self._all_writes, self._discards, self._audited = {}, Counter(), 0
        self._tap, self._hand, self._undo_taps = None, {}, 0
        self._tapped_labels, self._synced_undos = set(), set()
        self._next_matches = {}
        """Where this phone's "Play again" led, for each match."""

    def begin_gesture(self):
        self._tap = None

    def note_screen(self, before, screen):
        if screen.path != before.path:
            is_tapped_here = self._tap and self._tap["path"] == screen.path
            self.edited_fields = set(self._tap["fields"] if is_tapped_here else ())

    def record(self, event):
        """Takes an event from `in_page/events.js`."""
        if event["event"] == "message":
            self.messages.append(event["text"])
        elif event["event"] == "tap":
            self._record_tap(event)
        elif event["event"] == "write":
            self._record_write(event)

    def _record_tap(self, tap):
        self._tap = tap
        self.edited_fields.update(tap["fields"])
        self._tapped_labels.add(tap["label"])
        unsent = Counter(write.label for write in self.open_writes if not self._rows_of(write))
        self._discards += Counter(tap["discards"]) & (unsent - self._discards)
        self._undo_taps += len(tap["discards"]) or tap["label"] in ("Undo", "Not out yet")
        if tap["is_player_row"] or tap["sheet"] == "Who won?":
            self._hand = {"winner": tap["player"]}
        elif tap["ending"]:
            self._hand["ending"] = tap["ending"]
        elif tap["sheet"] == "Who dropped?" and tap["player"]:
            self._hand["dropper"] = tap["player"]
        if tap["label"] == "Erase" and tap["discards"] == ["Play again"]:  # It says that its hands go too.
            again = min(write.action for write in self.open_writes if write.label == "Play again")
            for write in self.open_writes:
                write.is_given_up |= write.action > again

    def _record_write(self, event):
        route, tap = route_of(event["url"]), self._tap
        # The offline page stands in for any URL, and an answer to a question may be about another match.
        is_on_its_page = not self.phone.screen.is_offline_page and route != "/matches/*/queued"
        match = (is_on_its_page and match_in(event["path"])) or match_in(event["url"])
        intent = change_checks.Intent(
            route, route_of(event["path"]), event["fields"], event["seats"], set(self.edited_fields)
        )
        asked = [write for write in self._all_writes.values() if write.label == event["label"]]
        if tap and not tap["is_prompt"] and RESULT_SHEET.fullmatch(tap["sheet"]):
            intent.hand = dict(self._hand)
        elif tap and tap["is_prompt"] and route == PROMPT_ROUTE and asked and self._was_asked(asked[-1], tap):
            intent, match = asked[-1].intent, asked[-1].match
        action = self.phone.report.actions
        write = Write(event["id"], route, event["label"], action, len(self.messages), match, intent)
        intent.is_tapped = tap is not None
        self._all_writes[write.id] = write
        self.open_writes.append(write)

    def _was_asked(self, write, tap):
        """Returns whether the tap answers a question that the server asked about the write."""
        prompts = [each.reply.get("error", {}).get("prompt") or {} for each in self._exchanges_of(write)]
        return any(option["label"] == tap["label"] for each in prompts for option in each.get("options", ()))

    def _exchanges_of(self, write):
        return [exchange for exchange in self.phone.link.exchanges if write.id in exchange.body]

    def _rows_of(self, write):
        return [row for each in self._exchanges_of(write) for row in each.rows if row.request_id == write.id]

    def is_waiting(self, tap):
        """Returns whether the tap throws away an unsent write, or repeats one."""
        return bool(tap["discards"]) or any(write.label == tap["label"] for write in self.open_writes)

    def give_up_unsaved(self):
        screen = self.phone.screen
        for write in self.open_writes:
            write.is_given_up |= screen.warns_of_full_storage and write.id not in screen.saved

    def audit(self):
        """Accounts for every write and every stored row. The phone must have nothing left to send."""
        phone = self.phone
        with phone.store.lock:
            exchanges = phone.link.exchanges[self._audited :]
            self._audited += len(exchanges)
        for exchange in exchanges:
            if exchange.path.partition("?")[0].endswith("/rematch") and "next" in exchange.reply:
                self._next_matches.setdefault(match_in(exchange.path), set()).add(
                    match_in(exchange.reply["next"])
                )
        self._synced_undos = _find_synced_undos(exchanges, self.messages)
        for exchange in exchanges:
            self._check_rows(exchange)
        writes, self.open_writes, discarded = self.open_writes, [], self._discards.copy()
        for write in writes:
            if not write.intent.is_tapped:
                phone.fail(NOTHING_UNASKED, "a write was made without a tap", write, write.action)
            fate = self._find_fate(write)
            phone.report.count("fates of writes", fate or "lost")
            if not fate:
                phone.fail(NOTHING_LOST, f"a write to {write.route} vanished", write, write.action)
        # A plain "Undo" is sent when other taps are waiting too, and takes back the last of those instead.
        if all(write.label != "Undo" for write in writes):
            unstored = Counter(write.label for write in writes if not self._rows_of(write))
            for label in discarded - unstored:
                phone.fail(
                    NOTHING_UNASKED, "a write was stored after it was discarded", label, writes[0].action
                )
        self._discards.clear()
        self._undo_taps, self._tapped_labels = 0, set()

    def _check_rows(self, exchange):
        """Every row that a request added must come from a tap, and do what that tap asked."""
        phone, route = self.phone, route_of(exchange.path)
        if route == "/sample" or route.startswith("/practice"):  # These add the sample's or the bots' moves.
            return
        for row in exchange.rows:
            write = self._all_writes.get(row.request_id)
            for move in row.moves or [{"type": row.kind}]:
                phone.report.count("moves stored", move["type"])
            self._check_side_effect(row, exchange, write)
            if row.is_carried_debt:
                continue
            if write:
                self._compare(write, row, exchange)
            elif row.kind == "match" and route.endswith("/rematch") and NEW_GAME in self._tapped_labels:
                continue
            elif row.kind != "undo" and not any(each in exchange.body for each in self._all_writes):
                phone.fail(NOTHING_UNASKED, f"{route} stored what no tap made", row)
            elif row.kind == "step":
                phone.fail(NOTHING_TWICE, f"{route} stored a step under no tap's id", row)

    def _check_side_effect(self, row, exchange, write):
        """Checks the rows that come along with a write, and that need a tap of their own."""
        phone, route = self.phone, route_of(exchange.path)
        if row.is_carried_debt:
            takes_back = any(each.kind in ("undo", "redo") for each in exchange.rows)
            if not (takes_back or CARRY_ROUTES.fullmatch(route)):
                phone.fail(NOTHING_UNASKED, "a debt was carried over", row)
        elif row.kind == "undo":
            self._undo_taps -= 1
            if self._undo_taps < 0 and not (write or route == PROMPT_ROUTE):
                phone.fail(NOTHING_UNASKED, "a step was undone without a tap", exchange.body)
        elif (
            "remove_hand" in str(row.moves)
            and "/queued" in route
            and "Replace them" not in self._tapped_labels
        ):
            phone.fail(NOTHING_UNASKED, "another phone's hands were removed", row)

    def _compare(self, write, row, exchange):
        phone = self.phone
        if row.kind != "match" and row.match not in self._matches_from(write.match):
            phone.fail(NOTHING_UNASKED, "a write landed in another game", write, write.action)
        for kind, detail in change_checks.find_unasked(write.intent, row, exchange, phone.store):
            phone.fail(NOTHING_UNASKED, kind, f"{write}: {detail}", write.action)
        phone.report.count("changes compared", "a hand" if write.intent.hand else write.intent.route)

    def _matches_from(self, match):
        """Returns the match, and those that this phone's "Play again" led to from it."""
        found, unexplored = set(), [match]
        while unexplored:
            found.add(current := unexplored.pop())
            unexplored += self._next_matches.get(current, set()) - found
        return found

    def _find_fate(self, write):
        """Returns what became of the write, or None if it is lost."""
        exchanges, shown = self._exchanges_of(write), self.messages[write.message_count :]
        rows = self._rows_of(write)
        places = Counter(row.match if row.is_carried_debt else None for row in rows)
        if max(places.values(), default=0) > 1:
            self.phone.fail(NOTHING_TWICE, f"a write to {write.route} was stored twice", write, write.action)
        if rows:
            return (
                "stored"
                if len(exchanges) == 1 and "/queued" not in exchanges[0].path
                else "stored after a delay"
            )
        if any(self._is_done_without_row(write, each, shown) for each in exchanges):
            return "accepted"
        if any(_is_refusal_shown(each, shown) for each in exchanges):
            return "refused or questioned"
        if f"“{write.label}” needs a connection" in shown:
            return "refused for lack of a connection"
        if self._claim_synced_undo(write):
            return "accepted"
        if self._discards[write.label]:
            self._discards[write.label] -= 1
            return "undone or discarded"
        return "given up after a warning" if write.is_given_up else None

    def _is_done_without_row(self, write, exchange, shown):
        if exchange.status >= 400:
            return False
        if not LOGGED_ROUTES.fullmatch(write.route):
            return True
        is_rename = not exchange.rows and exchange.before != exchange.after
        return is_rename or any(NOTHING_TO_LOG.fullmatch(text) for text in shown)

    def _claim_synced_undo(self, write):
        """A delayed Undo travels without its id, so each step that a sync has named accounts for one."""
        matches = self._matches_from(write.match) if write.label.startswith("Undo: ") else ()
        claimed = next((undo for undo in self._synced_undos if undo[0] in matches), None)
        self._synced_undos.discard(claimed)
        return claimed


def _find_synced_undos(exchanges, messages):
    """Returns the match and the step of each delayed Undo that the server took, or refused on screen."""
    return {
        (match_in(exchange.path), step)
        for exchange in exchanges
        if "/queued" in exchange.path and (exchange.status == 200 or _is_refusal_shown(exchange, messages))
        for field in ("undone", "withdrawn")
        for step in json.loads(exchange.body).get(field, ())
    }


def _is_refusal_shown(exchange, shown):
    error = exchange.reply.get("error", {})
    prompt = error.get("prompt") or {}
    return any(text in shown for text in (error.get("message"), prompt.get("message") or prompt.get("title")))
