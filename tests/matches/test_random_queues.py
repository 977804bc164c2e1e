"""Two phones score offline while a third edits the match, and requests are delayed, repeated or lost."""

from datetime import timedelta
from itertools import count
from random import Random

import pytest

from referee.history.hand_history import recorded_hands
from referee.rules.model.moves import Abandon, RemoveHand

NAMES = "Ana Ben Cy Dee"


class Night:
    def __init__(self, api, household, clock, seed):
        self.api, self.household, self.clock, self.random = api, household, clock, Random(seed)
        self.match = api.new_match(NAMES, target=None, stake=1)
        self.ids, self.delayed = count(), []
        self.scored = {}
        """Every hand scored offline, by id, with the seats and stake that its phone showed."""
        self.given_up = set()
        """Hands that were undone on their phone, or that the table chose not to keep."""
        self.kept_with_notice = set()

    @property
    def table(self):
        return self.household.referee.table(self.match)

    def sheet(self):
        """The request id of each hand on the score sheet, with its record."""
        table = self.table
        ids = [steps[-1].request_id for steps in table.timeline.steps_by_hand]
        return list(zip(ids, recorded_hands(table.match, table.timeline), strict=True))

    def edit(self):
        match, pick = self.table.match, self.random
        changes = [
            {"type": "result", "ending": "drop", "winners": [pick.choice(match.order)]},
            {"type": "seat", "order": pick.sample(range(4), pick.randint(2, 4))},
            {"type": "set_rules", "rules": {"target": None, "stake": pick.randint(1, 50)}},
            {"type": "adjust", "chips": [3, -3, 0, 0]},
            {"type": "amend", "hand": pick.randint(1, match.hand_number), "ending": "redeal", "winners": []},
            {"type": "deal"},
        ]
        self.api.send(self.match, pick.choice(changes), request_id=f"edit {next(self.ids)}")

    def deliver(self, body, sent_at, listed=()):
        """Checks that the request takes away only its own withdrawn hands and what the table was shown."""
        lag = (self.clock() - sent_at).total_seconds()
        hands = [hand | {"seconds_ago": hand["seconds_ago"] + lag} for hand in body["hands"]]
        before, sheet = self.table, [hand_id for hand_id, _ in self.sheet()]
        outcome = self.api.http.post(f"/matches/{self.match}/queued", json=body | {"hands": hands}).json
        after, left = self.table, {hand_id for hand_id, _ in self.sheet()}
        gone_steps = [step for step in before.timeline.standing if step not in after.timeline.standing]
        assert {step.request_id for step in gone_steps} <= {*body["withdrawn"]}
        assert (after.match.order, after.match.rules) == (before.match.order, before.match.rules)
        assert len(after.match.adjustments) == len(before.match.adjustments)
        replaced = [hand_id for hand_id in sheet if hand_id not in {*left, *body["withdrawn"]}]
        new_moves = [
            move for step in after.timeline.standing if step.version > before.version for move in step.moves
        ]
        if removals := sum(isinstance(move, RemoveHand | Abandon) for move in new_moves):
            assert (body["theirs"], removals) == ("undo", len(listed))
            assert body["hands"] and all(hand["id"] in outcome["entered"] for hand in body["hands"])
        assert len(replaced) <= removals
        self.given_up.update(replaced)
        if outcome["notice"]:
            self.kept_with_notice.update(left & {*body["withdrawn"]})
        self.kept_with_notice.update(
            left - {*sheet} - {hand["id"] for hand in hands}
        )  # An undo put them back.
        return outcome


class OfflinePhone:
    """Follows the protocol of the pages' offline queue."""

    def __init__(self, night):
        self.night, self.random = night, night.random
        self.hands, self.withdrawn = [], []
        self.refresh()

    def refresh(self):
        if not self.hands and not self.withdrawn:
            self.shown = self.night.table
            self.seen = self.shown.version

    def score(self):
        match, hand_id = self.shown.match, f"hand {next(self.night.ids)}"
        winner = self.random.choice(match.order)
        player = {"id": match.players[winner].id, "name": match.name(winner)}
        self.hands.append({"id": hand_id, "ending": "drop", "winner": player})
        self.night.scored[hand_id] = (winner, match.order, match.rules.stake, self.night.clock())

    def undo(self):
        if self.hands:
            self.give_up(self.hands[-1:])

    def give_up(self, hands):
        self.hands = [hand for hand in self.hands if hand not in hands]
        self.withdrawn += [hand["id"] for hand in hands]
        self.night.given_up.update(self.withdrawn)

    def send(self, is_reliable=False, listed=(), **decision):
        night, now = self.night, self.night.clock()
        hands = [
            hand | {"seconds_ago": (now - night.scored[hand["id"]][3]).total_seconds()} for hand in self.hands
        ]
        basis = {"match": night.match, "version": self.shown.version}
        body = {"seen": self.seen, "basis": basis, "hands": hands, "withdrawn": [*self.withdrawn], **decision}
        fate = (
            "answered"
            if is_reliable
            else self.random.choice(["answered", "repeated", "delayed", "answer lost"])
        )
        if fate in ("repeated", "delayed"):
            night.delayed.append((body, now, listed))
        outcome = None if fate == "delayed" else night.deliver(body, now, listed)
        if fate in ("answered", "repeated"):
            assert outcome["problem"] is None
            self.hands = [hand for hand in self.hands if hand["id"] not in outcome["entered"]]
            self.seen, self.withdrawn = outcome["seen"], []
            if outcome["theirs"]:
                self.decide(outcome, is_reliable)

    def decide(self, outcome, is_reliable):
        if not is_reliable and self.random.random() < 0.3:
            self.night.edit()  # The match moves on while the question is open.
        choice = self.random.choice(["keep", "undo"])
        if choice == "keep":
            self.give_up([hand for hand in self.hands if self.random.random() < 0.3])
        self.send(is_reliable, outcome["theirs"], theirs=choice, decided_at=outcome["version"])


@pytest.mark.parametrize("seed", range(12))
def test_every_offline_hand_counts_once_as_played_or_was_put_to_the_table(api, household, clock, seed):
    night = Night(api, household, clock, seed)
    phones, random = [OfflinePhone(night), OfflinePhone(night)], night.random

    def deliver_delayed():
        if night.delayed:
            night.deliver(*night.delayed.pop(random.randrange(len(night.delayed))))

    for _ in range(60):
        clock.now += timedelta(minutes=2)
        phone = random.choice(phones)
        actions = [phone.score, phone.send, phone.undo, phone.refresh, night.edit, deliver_delayed]
        random.choices(actions, [5, 4, 1, 2, 3, 2])[0]()
    for phone in phones:
        phone.send(is_reliable=True)
        assert phone.hands == []
    while night.delayed:
        deliver_delayed()

    sheet = [(hand_id, record) for hand_id, record in night.sheet() if hand_id in night.scored]
    counted = [hand_id for hand_id, _ in sheet]
    assert len(counted) == len({*counted})
    assert night.scored.keys() - night.given_up <= {*counted}
    assert {*counted} & night.given_up <= night.kept_with_notice
    for hand_id, record in sheet:
        winner, order, stake, played_at = night.scored[hand_id]
        assert (record.hand.order, record.hand.rules.stake, record.at) == (order, stake, played_at)
        if record.hand.result.rule != "amended":
            paid = {(each.payer, each.payee, each.chips) for each in record.hand.result.payments}
            assert paid == {(player, winner, stake) for player in order if player != winner}
    assert sum(night.table.match.chips) == 0
