"""The walk itself: two phones at one table, and a throw of the dice for what happens next."""

import random
import re
from contextlib import suppress

from . import inputs, kept, once
from .choices import Choices
from .network import offline
from .phone import Lost, Phone
from .referee_log import state_of
from .report import Stop

ACTIONS_A_MATCH = 200
AWAY_FROM_TABLE = 30
"""After so many actions on other pages, a phone is likely to return to the match."""


class Walker:
    def __init__(self, browser, server, report):
        self.server, self.report, self.chance = server, report, random.Random(report.seed)
        self.phones = [Phone(f"phone {n}", browser, server, self.chance, report) for n in (1, 2)]
        self.entries = {phone: kept.Entries(phone) for phone in self.phones}
        self.phone, self.match_id, self.matches = self.phones[0], None, 0
        self.choices, self.states, self.at_table = Choices(self.chance), {}, 0

    def walk(self, actions):
        with suppress(Stop):
            is_lost = False
            while self.report.actions < actions:
                try:
                    self.rejoin() if is_lost else self.step()
                    is_lost = False
                except Lost:
                    is_lost = True
                    self.phone.pause(1)  # The browser may still be on its way to its own error page.
        return self.report

    def close(self):
        for phone in self.phones:
            phone.context.close()

    def step(self):
        if self.report.actions >= self.matches * ACTIONS_A_MATCH:
            self.begin_match()
        screen, entries = self.phone.screen, self.entries[self.phone]
        if screen.is_table:
            self.at_table = self.report.actions
        self.report.count("pages", screen.place)
        is_astray = self.report.actions - self.at_table > AWAY_FROM_TABLE
        has_empty_picker = screen.of_kind("deck") and not screen.top.entered
        moves = {
            self.use_a_control: 70 * bool(screen.controls),
            self.pick_cards: 120 * bool(has_empty_picker),
            self.return_to_table: 15 if is_astray else 0.3 if screen.controls else 100,
            self.change_phone: 2.5,
            self.interrupt: 1.5,
            self.go_back: 1.5,
            self.reload: 1,
            self.tap_offline: 0.4,
        }
        checks = kept.checks_for(entries)
        move = self.chance.choices([*moves, *checks], [*moves.values(), *checks.values()])[0]
        move(entries) if move in checks else move()
        self.follow_the_log()

    def follow_the_log(self):
        """What was entered for a hand may go once that hand is over, or has been undone."""
        match_id = self.phone.screen.match_id or self.match_id
        was, now = self.states.get(match_id, {}), state_of(self.server, match_id)
        self.states[match_id] = now
        if was.get("version") == now.get("version"):
            return
        self.choices.start_afresh()
        if any(was.get(each) != now.get(each) for each in ("hand", "phase", "order")):
            for phone, entries in self.entries.items():
                entries.forget()
                phone.is_stale = True
        if was and now:
            for entry in self.server.api(f"/matches/{match_id}/log")[1]["entries"]:
                if entry["version"] > was["version"]:
                    for move in entry["moves"] or [{"type": entry["kind"]}]:
                        self.report.count("moves logged", move["type"])

    def begin_match(self):
        has_long_names = (self.matches + self.report.seed) % 2
        status, state = self.server.api("/matches", inputs.new_match(self.chance, has_long_names))
        assert status == 201, state
        self.match_id, self.matches = state["id"], self.matches + 1
        self.states[self.match_id] = state
        self.report.count("matches", "six long names" if has_long_names else "short names")
        for phone in reversed(self.phones):
            self.phone = phone
            self.rejoin()

    def rejoin(self):
        """Joining again also lets back a phone that the other has removed."""
        if not self.phone.screen or self.phone.screen.is_shut_out:
            self.phone.join()
        self.entries[self.phone].forget()
        self.phone.go(f"/matches/{self.match_id}")

    def return_to_table(self):
        if state_of(self.server, self.match_id).get("phase", "over") == "over":
            self.matches -= 1
            self.begin_match()
        else:
            self.rejoin()

    def change_phone(self):
        self.phone = self.phones[self.phone is self.phones[0]]
        self.report.did(self.phone, "change phone")
        path = self.phone.screen.path
        if self.phone.look().path != path:
            self.entries[self.phone].forget()

    def interrupt(self):
        """The other phone does a thing or two, while this one is in the middle of something."""
        self.change_phone()
        for _ in range(self.chance.randint(1, 3)):
            self.use_a_control()
            self.follow_the_log()
        self.change_phone()

    def go_back(self):
        self.entries[self.phone].forget()
        self.phone.back()

    def reload(self):
        entries = self.entries[self.phone]
        kept.reload(entries) if entries.on(self.phone.screen) else self.phone.reload()

    def tap_offline(self):
        with offline(self.phone):
            for _ in range(self.chance.randint(1, 3)):
                if control := self.choices.next_on(self.phone.screen):
                    self.operate(control)

    def pick_cards(self):
        screen = self.phone.screen
        wanted = re.search(r"^0 of (\d+)", screen.text, re.MULTILINE)
        if screen.of_kind("number") and self.chance.random() < 0.6:
            return self.use(screen.of_kind("number")[0])
        if "spread" in screen.top.title and self.chance.random() < 0.85:
            cards = inputs.spread(self.chance)
        else:
            cards = self.chance.sample(inputs.DECK, int(wanted[1]) if wanted else self.chance.randint(1, 3))
        for card in cards:
            if control := self.phone.screen.keyed(f"deck {card} 0"):
                self.use(control)
        return None

    def use_a_control(self):
        if control := self.choices.next_on(self.phone.screen):
            self.use(control)

    def use(self, control):
        """Operates a control, clumsily at times, and checks on a refusal or a tally that comes of it."""
        phone, entries, before = self.phone, self.entries[self.phone], self.phone.screen
        is_button = control.kind in ("button", "foot")
        was = state_of(self.server, before.match_id) if is_button else {}
        self.operate(control, is_clumsy=True)
        after = phone.screen
        if after.has_sheet and after.top.title not in before.titles:
            self.report.count("sheets opened", after.kind_of_sheet)
        if was and after.path != before.path:
            if len(state_of(self.server, before.match_id).get("results", ())) > len(was["results"]):
                once.tally_again_after_back(phone, control)
        elif is_button and kept.is_refusal(before, control, after):
            self.choices.was_refused(control)
            if entries.on(before) and state_of(self.server, before.match_id) == was:
                entries.compare(before, "a refusal")

    def operate(self, control, is_clumsy=False):
        phone, before = self.phone, self.phone.screen
        slip = self.chance.random() if is_clumsy else 1
        if control.kind in ("text", "number"):
            phone.type(control, inputs.typed_into(self.chance, control))
        elif control.kind == "select":
            phone.choose(control, self.chance.choice(control.options))
        elif control.kind == "file":
            phone.upload(control, self.any_file(control))
        elif slip < (0.05 if control.kind == "deck" else 0.2):
            once.double_tap(phone, control)
        elif slip < 0.23 and control.is_main:
            once.tap_and_lose_the_answer(phone, control)
        else:
            phone.tap(control)
        self.entries[phone].note(before, control)

    def any_file(self, control):
        if "photo" not in control.label or self.chance.random() < 0.3:
            return self.chance.choice([inputs.BLANK_PHOTO, inputs.NON_PHOTO])
        return inputs.good_photo(self.chance, of_table=self.phone.screen.kind_of_sheet != "picker")
