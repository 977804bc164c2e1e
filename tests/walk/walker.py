"""The walk's main loop: two phones share one match, and each action is chosen at random."""

import random
import re
from contextlib import suppress
from functools import partial

from . import input_checks, inputs, tap_checks
from .control_picker import ControlPicker
from .network import offline
from .phone import LeftTheApp, WalkPhone
from .report import StopWalk
from .snapshots import fetch_entries, fetch_state

ACTIONS_PER_MATCH = 200
MAX_ACTIONS_AWAY = 30
"""After this many actions on other pages, a phone becomes likely to return to the match."""


class Walker:
    def __init__(self, browser, server, report):
        self.server, self.report, self.rng = server, report, random.Random(report.seed)
        self.phones = [WalkPhone(f"phone {n}", browser, server, self.rng, report) for n in (1, 2)]
        self.trackers = {phone: input_checks.InputTracker(phone) for phone in self.phones}
        self.phone, self.match_id, self.match_count = self.phones[0], None, 0
        self.picker, self.states, self.last_action_at_table = ControlPicker(self.rng), {}, 0

    @property
    def tracker(self):
        return self.trackers[self.phone]

    def walk(self, actions):
        """Walks until the report holds that many actions, and returns the report."""
        with suppress(StopWalk):
            while self.report.actions < actions:
                try:
                    self.act()
                except LeftTheApp:
                    self.recover(actions)
        return self.report

    def recover(self, max_actions):
        while self.report.actions < max_actions:
            self.phone.pause(1)  # The browser may still be loading its own error page.
            with suppress(LeftTheApp):
                self.open_match()
                return

    def close(self):
        for phone in self.phones:
            phone.context.close()

    def act(self):
        if self.report.actions >= self.match_count * ACTIONS_PER_MATCH:
            self.start_match()
        screen = self.phone.screen
        if screen.is_table:
            self.last_action_at_table = self.report.actions
        self.report.count("pages", screen.route)
        is_far_away = self.report.actions - self.last_action_at_table > MAX_ACTIONS_AWAY
        has_empty_picker = screen.of_kind("deck") and not screen.top.entered
        weights = {
            self.use_random_control: 70 if screen.controls else 0,
            self.pick_cards: 120 if has_empty_picker else 0,
            self.return_to_table: 15 if is_far_away else 0.3 if screen.controls else 100,
            self.switch_phone: 2.5,
            self.interrupt: 1.5,
            self.go_back: 1.5,
            self.reload: 1,
            self.tap_offline: 0.4,
        }
        for check, weight in input_checks.applicable_checks(self.tracker).items():
            weights[partial(check, self.tracker)] = weight
        action = self.rng.choices(list(weights), list(weights.values()))[0]
        action()
        self.refresh_state()

    def refresh_state(self):
        """Counts new moves, and stops tracking input for a hand that has ended or been undone."""
        match_id = self.phone.screen.match_id or self.match_id
        old, new = self.states.get(match_id, {}), fetch_state(self.server, match_id)
        self.states[match_id] = new
        if old.get("version") == new.get("version"):
            return
        self.picker.refusals.clear()
        if any(old.get(field) != new.get(field) for field in ("hand", "phase", "order")):
            for phone, tracker in self.trackers.items():
                tracker.clear()
                phone.is_stale = True
        if old and new:
            for entry in fetch_entries(self.server, match_id, old["version"]):
                for move in entry["moves"] or [{"type": entry["kind"]}]:
                    self.report.count("moves logged", move["type"])

    def start_match(self):
        has_long_names = (self.match_count + self.report.seed) % 2
        status, state = self.server.api("/matches", inputs.random_match(self.rng, has_long_names))
        assert status == 201, state
        self.match_id = state["id"]
        self.match_count += 1
        self.states[self.match_id] = state
        self.report.count("matches", "six long names" if has_long_names else "short names")
        for phone in reversed(self.phones):
            self.phone = phone
            self.open_match()

    def open_match(self):
        """Opens the match, first joining if this phone is new or the other phone has removed it."""
        if not self.phone.screen or self.phone.screen.is_logged_out:
            self.phone.join()
        self.tracker.clear()
        self.phone.go(f"/matches/{self.match_id}")

    def return_to_table(self):
        if fetch_state(self.server, self.match_id).get("phase", "over") == "over":
            self.match_count -= 1
            self.start_match()
        else:
            self.open_match()

    def switch_phone(self):
        self.phone = next(phone for phone in self.phones if phone is not self.phone)
        self.report.log_action(self.phone, "switch phone")
        path = self.phone.screen.path
        if self.phone.read_screen().path != path:
            self.tracker.clear()

    def interrupt(self):
        """Takes a few actions on the other phone while this one is in the middle of something."""
        self.switch_phone()
        for _ in range(self.rng.randint(1, 3)):
            self.use_random_control()
            self.refresh_state()
        self.switch_phone()

    def go_back(self):
        self.tracker.clear()
        self.phone.back()

    def reload(self):
        if self.tracker.entered_on(self.phone.screen):
            input_checks.check_reload(self.tracker)
        else:
            self.phone.reload()

    def tap_offline(self):
        with offline(self.phone):
            for _ in range(self.rng.randint(1, 3)):
                if control := self.picker.pick(self.phone.screen):
                    self.operate(control)

    def pick_cards(self):
        screen = self.phone.screen
        expected = re.search(r"^0 of (\d+)", screen.text, re.MULTILINE)
        if screen.of_kind("number") and self.rng.random() < 0.6:
            self.use(screen.of_kind("number")[0])
            return
        if "spread" in screen.top.title and self.rng.random() < 0.85:
            cards = inputs.random_spread(self.rng)
        else:
            cards = self.rng.sample(inputs.DECK, int(expected[1]) if expected else self.rng.randint(1, 3))
        for card in cards:
            if control := self.phone.screen.by_key(f"deck {card} 0"):
                self.use(control)

    def use_random_control(self):
        if control := self.picker.pick(self.phone.screen):
            self.use(control)

    def use(self, control):
        """Operates a control, sometimes clumsily, then runs the check for a scored hand or a refusal."""
        phone, before = self.phone, self.phone.screen
        is_button = control.kind in ("button", "foot")
        old = fetch_state(self.server, before.match_id) if is_button else {}
        self.operate(control, is_clumsy=True)
        after = phone.screen
        if after.has_sheet and after.top.title not in before.titles:
            self.report.count("sheets opened", after.sheet_kind)
        if old and after.path != before.path:
            if len(fetch_state(self.server, before.match_id).get("results", ())) > len(old["results"]):
                tap_checks.check_resubmit_after_back(phone, control)
        elif is_button and input_checks.is_refusal(before, control, after):
            self.picker.refusals[control.key] += 1
            if self.tracker.entered_on(before) and fetch_state(self.server, before.match_id) == old:
                self.tracker.check_preserved(before, "a refusal")

    def operate(self, control, is_clumsy=False):
        phone, before = self.phone, self.phone.screen
        roll = self.rng.random() if is_clumsy else 1
        if control.kind in ("text", "number"):
            phone.type(control, inputs.random_text(self.rng, control))
        elif control.kind == "select":
            phone.select(control, self.rng.choice(control.options))
        elif control.kind == "file":
            phone.upload(control, self.random_file(control))
        elif roll < (0.05 if control.kind == "deck" else 0.2):
            tap_checks.check_double_tap(phone, control)
        elif roll < 0.23 and control.is_main:
            tap_checks.check_lost_response(phone, control)
        else:
            tap_checks.checked_tap(phone, control)
        self.tracker.record(before, control)

    def random_file(self, control):
        if "photo" not in control.label or self.rng.random() < 0.3:
            return self.rng.choice([inputs.BLANK_PHOTO, inputs.NON_PHOTO])
        return inputs.random_photo(self.rng, of_table=self.phone.screen.sheet_kind != "picker")
