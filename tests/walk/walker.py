"""The walk's main loop: two phones share a family's games, and each action is chosen at random."""

import random
import re
from contextlib import suppress
from functools import partial

from support.chromium import HOST

from . import input_checks, inputs, scenarios
from .control_picker import ControlPicker
from .phone import SECURE_HOST, WalkPhone
from .report import NOTHING_LOST, StopWalk
from .store import Store

ACTIONS_PER_MATCH = 200
ACTIONS_PER_AUDIT = 40
MAX_ACTIONS_AWAY = 20
"""After this many actions on other pages, a phone becomes likely to return to the match."""
MAX_TAPS_TO_SETTLE = 80
DOUBLE_TAP_SECONDS = (0.03, 0.25)


class Walker:
    def __init__(self, browser, server, report):
        self.store, self.report, self.rng = Store(server), report, random.Random(report.seed)
        self.phones = [
            WalkPhone(name, host, browser, self.store, self.rng, report)
            for name, host in [("http phone", HOST), ("secure phone", SECURE_HOST)]
        ]
        self.phone, self.picker = self.phones[0], ControlPicker(self.rng)
        self._match_count = self._next_match_at = self._last_audit_at = self._last_at_table = 0

    def close(self):
        for phone in self.phones:
            phone.close()
        self.store.close()

    def walk(self, actions):
        """Walks until the report holds that many actions, and returns the report."""
        with suppress(StopWalk):
            while self.report.actions < actions:
                self.act()
            self.settle()
        return self.report

    def act(self):
        if self.report.actions >= self._next_match_at:
            self.start_match()
        if self.report.actions >= self._last_audit_at + ACTIONS_PER_AUDIT:
            self.settle()
        phone, screen = self.phone, self.phone.screen
        if screen.is_table:
            self._last_at_table = self.report.actions
        is_lost = not screen.controls or screen.is_signed_out
        is_far_away = self.report.actions - self._last_at_table > MAX_ACTIONS_AWAY
        weights = {
            partial(self.wander, 1): 70,
            self.return_to_table: 1000 if is_lost else 15 if is_far_away else 0.3,
            self.switch_phone: 2.5,
            self.interrupt: 1.5,
            phone.back: 1.5,
            phone.reload: 0.7,
        }
        weights |= {
            partial(check, phone): odds for check, odds in input_checks.applicable_checks(phone).items()
        }
        if not is_lost:
            weights |= {partial(self.run, scenario): odds for scenario, odds in scenarios.WEIGHTS.items()}
        self.rng.choices(list(weights), list(weights.values()))[0]()

    def run(self, scenario):
        self.report.count("scenarios", scenario.__name__.replace("_", " "))
        self.settle()
        scenario(self)

    def start_match(self):
        """Starts a match, after an old one if this is the first, and opens it on both phones."""
        if not self._match_count:
            old = self.store.post("/matches", {"players": ["Ben", "Flo"], "rules": {"target": 1}})
            win = {"type": "result", "ending": "last_card", "winners": [1]}
            self.store.post(f"/matches/{old['id']}/moves", {"moves": [win]})
            self.store.play_again(old["id"])
        has_long_names = (self._match_count + self.report.seed) % 2
        self.store.post("/matches", inputs.random_match(self.rng, has_long_names))
        self._match_count += 1
        self._next_match_at = self.report.actions + ACTIONS_PER_MATCH
        for _ in self.phones:
            self.switch_phone()
            self.return_to_table()

    def current_match(self):
        """Returns the id of the game in progress, and starts one if there is none."""
        if self.store.state(self.store.last_played()).get("phase", "over") == "over":
            self.store.post("/matches", inputs.random_match(self.rng, self.rng.random() < 0.5))
        return self.store.last_played()

    def return_to_table(self):
        phone, match = self.phone, self.current_match()
        if phone.screen.is_table and phone.screen.match_id == match and not phone.screen.is_signed_out:
            while phone.screen.sheets:
                phone.close_sheet()
        elif not phone.last_app_screen.path or phone.go(f"/matches/{match}").is_signed_out:
            phone.join()
            phone.go(f"/matches/{match}")

    def switch_phone(self):
        self.phone = next(phone for phone in self.phones if phone is not self.phone)
        self.phone.pick_up()

    def interrupt(self):
        """Takes a few actions on the other phone while this one is in the middle of something."""
        self.switch_phone()
        self.wander(self.rng.randint(1, 3))
        self.switch_phone()

    def settle(self):
        """Reconnects both phones, answers what they ask until nothing is unsent, and audits their writes."""
        first = self.phone
        for phone in sorted(self.phones, key=lambda phone: phone is not first):
            self.phone = phone
            self._empty_queue()
        self.phone = first
        for phone in self.phones:
            phone.read_screen()  # It waits for the server's score.
            phone.writes.audit()
        self._last_audit_at = self.report.actions

    def _empty_queue(self):
        phone = self.phone
        phone.read_screen() if phone.is_online else phone.go_online()
        for _ in range(MAX_TAPS_TO_SETTLE):
            screen = phone.screen
            if not screen.path and phone.last_app_screen.path:
                phone.go("/")
            elif not screen.status:
                return
            elif screen.is_signed_out:
                phone.join()
            elif not screen.sheets:
                phone.tap(screen.by_label("Show"))
            elif len(screen.sheets) > 2:
                phone.close_sheet()
            else:
                self.use(self.pick())
        phone.fail(NOTHING_LOST, "no answer emptied the queue", phone.screen.status)

    def pick(self):
        return self.picker.pick(self.phone.screen)

    def wander(self, steps):
        for _ in range(steps):
            screen = self.phone.screen
            self.report.count("pages", screen.route)
            if screen.of_kind("deck") and not screen.pad and self.rng.random() < 0.7:
                self._pick_cards()
            else:
                self.use(self.pick())

    def _pick_cards(self):
        screen = self.phone.screen
        if screen.of_kind("number") and self.rng.random() < 0.6:
            return self.use(screen.of_kind("number")[0])
        is_spread = re.search("spread", screen.sheets[-1], re.IGNORECASE) and self.rng.random() < 0.85
        count = self.rng.choice([1, 1, 2, 5])
        for card in inputs.random_spread(self.rng) if is_spread else self.rng.sample(inputs.DECK, count):
            self.use(self.phone.screen.by_key(f"deck {card} 0"))
        return None

    def use(self, control):
        """Operates a control, sometimes with a double tap. If that is refused, the input must survive."""
        if not control:
            return
        phone, before = self.phone, self.phone.screen
        if control.kind in ("text", "number"):
            phone.type(control, inputs.random_text(self.rng, control))
        elif control.kind == "select":
            phone.select(control, self.rng.choice(control.options))
        elif control.kind == "file":
            phone.upload(control, self._random_file(control))
        else:
            is_double = self.rng.random() < (0.05 if control.kind == "deck" else 0.15)
            phone.tap(control, self.rng.uniform(*DOUBLE_TAP_SECONDS) if is_double else None)
            if control.is_write and phone.was_refused():
                self.picker.refusals[control.key] += 1
                if before.edits and not before.pad and phone.screen.load == before.load:
                    input_checks.check_preserved(phone, before, "a refusal")
            elif phone.events_of("write"):
                self.picker.refusals.clear()

    def _random_file(self, control):
        if "photo" not in control.label or self.rng.random() < 0.3:
            return self.rng.choice([inputs.BLANK_PHOTO, inputs.NON_PHOTO])
        return inputs.random_photo(self.rng, of_table=not self.phone.screen.of_kind("deck", "card"))
