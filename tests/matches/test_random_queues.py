"""Two phones score offline while a third edits the match, and requests are delayed, repeated or lost."""

from datetime import timedelta
from itertools import count
from random import Random

import pytest

from referee.history.hand_history import list_recorded_hands
from referee.rules.messages.descriptions import describe_move
from referee.rules.model.moves import AbandonHand, DeclareResult, RemoveHand
from support.samples import sample_size

NAMES = "Ana Ben Cy Dee"
FATES = ("answered", "repeated", "delayed", "answer lost")
IN_PLAY = "A hand that is still being played"


class Simulation:
    def __init__(self, api, household, clock, seed):
        self.api, self.household, self.clock, self.random = api, household, clock, Random(seed)
        with household.database.locked() as db:
            db.execute("PRAGMA synchronous = OFF")  # For speed only.
        self.match = api.new_match(NAMES, target=None, stake=1)
        self.ids, self.delayed = count(), []
        self.scored = {}
        """Every hand scored offline, by id, with the seats and stake that its phone showed."""
        self.discarded = set()
        """Hands that were undone on their phone, or that the players chose not to keep."""
        self.kept_with_notice, self.withdrawals_received = set(), set()

    @property
    def table(self):
        return self.household.match_service.table(self.match)

    def sheet(self):
        """Returns the request id and the record of each hand on the score sheet."""
        table = self.table
        ids = [steps[-1].request_id for steps in table.timeline.steps_by_hand]
        return list(zip(ids, list_recorded_hands(table.match, table.timeline), strict=True))

    def sheet_ids_at(self, version):
        timeline = self.household.match_service.table_at(self.match, version).timeline
        return {steps[-1].request_id for steps in timeline.steps_by_hand}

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
        """Sends a request, and checks that it removes only its withdrawn hands and the conflicts listed."""
        lag = (self.clock() - sent_at).total_seconds()
        hands = [hand | {"seconds_ago": hand["seconds_ago"] + lag} for hand in body["hands"]]
        before, sheet = self.table, [hand_id for hand_id, _ in self.sheet()]
        descriptions = {
            hand_id: describe_move(DeclareResult(hand.result.ending, hand.result.winners), before.match.names)
            for hand_id, hand in zip(sheet, before.match.finished, strict=True)
        }
        response = self.api.http.post(f"/matches/{self.match}/queued", json=body | {"hands": hands}).json
        after, left = self.table, {hand_id for hand_id, _ in self.sheet()}
        gone_steps = [
            step for step in before.timeline.active_steps if step not in after.timeline.active_steps
        ]
        assert {step.request_id for step in gone_steps} <= {*body["withdrawn"]}
        assert (after.match.order, after.match.rules) == (before.match.order, before.match.rules)
        assert len(after.match.adjustments) == len(before.match.adjustments)
        replaced = [hand_id for hand_id in sheet if hand_id not in {*left, *body["withdrawn"]}]
        new_steps = [step for step in after.timeline.active_steps if step.version > before.version]
        new_moves = [move for step in new_steps for move in step.moves]
        if removals := sum(isinstance(move, RemoveHand | AbandonHand) for move in new_moves):
            assert (body["theirs"], removals) == ("undo", len(listed))
            assert body["hands"] and all(hand["id"] in response["entered"] for hand in body["hands"])
            assert [descriptions[hand_id] for hand_id in replaced] == [
                each for each in listed if each != IN_PLAY
            ]
        assert len(replaced) <= removals
        assert not self.withdrawals_received & {step.request_id for step in new_steps}
        self.withdrawals_received.update(body["withdrawn"])
        assert not {*replaced} & self.sheet_ids_at(body["seen"])
        self.discarded.update(replaced)
        if response["notice"]:
            self.kept_with_notice.update(left & {*body["withdrawn"]})
        restored_by_undo = left - {*sheet} - {hand["id"] for hand in hands}
        self.kept_with_notice.update(restored_by_undo)
        return response


class OfflinePhone:
    """Follows the protocol of the pages' offline queue."""

    def __init__(self, simulation):
        self.simulation, self.random = simulation, simulation.random
        self.hands, self.withdrawn = [], []
        self.refresh()

    def refresh(self):
        if not self.hands and not self.withdrawn:
            self.shown = self.simulation.table
            self.seen = self.shown.version

    def score(self):
        match, hand_id = self.shown.match, f"hand {next(self.simulation.ids)}"
        winner = self.random.choice(match.order)
        player = {"id": match.players[winner].id, "name": match.name(winner)}
        self.hands.append({"id": hand_id, "ending": "drop", "winner": player})
        self.simulation.scored[hand_id] = (winner, match.order, match.rules.stake, self.simulation.clock())

    def undo(self):
        if self.hands:
            self.discard(self.hands[-1:])

    def undo_a_hand_in_flight(self):
        """The withdrawal overtakes the request that carries the hand."""
        self.refresh()
        self.score()
        self.send(fates=["delayed"])
        in_flight = self.simulation.delayed.pop()
        self.undo()
        self.send(fates=["answered"])
        self.simulation.deliver(*in_flight)

    def discard(self, hands):
        self.hands = [hand for hand in self.hands if hand not in hands]
        self.withdrawn += [hand["id"] for hand in hands]
        self.simulation.discarded.update(self.withdrawn)

    def send(self, fates=FATES, listed=(), **decision):
        simulation, now = self.simulation, self.simulation.clock()
        hands = [
            hand | {"seconds_ago": (now - simulation.scored[hand["id"]][3]).total_seconds()}
            for hand in self.hands
        ]
        basis = {"match": simulation.match, "version": self.shown.version}
        body = {"seen": self.seen, "basis": basis, "hands": hands, "withdrawn": [*self.withdrawn], **decision}
        fate = self.random.choice(fates)
        if fate in ("repeated", "delayed"):
            simulation.delayed.append((body, now, listed))
        response = None if fate == "delayed" else simulation.deliver(body, now, listed)
        if fate in ("answered", "repeated"):
            assert response["problem"] is None
            self.hands = [hand for hand in self.hands if hand["id"] not in response["entered"]]
            self.seen, self.withdrawn = response["seen"], []
            if response["theirs"]:
                self.decide(response, fates)

    def decide(self, response, fates):
        if fates == FATES and self.random.random() < 0.3:
            self.simulation.edit()  # The match moves on while the question is open.
        choice = self.random.choice(["keep", "undo"])
        if choice == "keep":
            self.discard([hand for hand in self.hands if self.random.random() < 0.3])
        self.send(fates, response["theirs"], theirs=choice, decided_at=response["version"])


@pytest.mark.parametrize("seed", range(sample_size(8)))
def test_every_offline_hand_counts_once_as_played_unless_the_players_discard_it(api, household, clock, seed):
    simulation = Simulation(api, household, clock, seed)
    phones, random = [OfflinePhone(simulation), OfflinePhone(simulation)], simulation.random

    def deliver_delayed():
        if simulation.delayed:
            simulation.deliver(*simulation.delayed.pop(random.randrange(len(simulation.delayed))))

    for _ in range(60):
        clock.now += timedelta(minutes=2)
        phone = random.choice(phones)
        weights = {
            phone.score: 5,
            phone.send: 4,
            phone.undo: 1,
            phone.undo_a_hand_in_flight: 1,
            phone.refresh: 2,
            simulation.edit: 3,
            deliver_delayed: 2,
        }
        random.choices(list(weights), list(weights.values()))[0]()
    for phone in phones:
        phone.send(fates=["answered"])
        assert phone.hands == []
    while simulation.delayed:
        deliver_delayed()

    sheet = [(hand_id, record) for hand_id, record in simulation.sheet() if hand_id in simulation.scored]
    counted = [hand_id for hand_id, _ in sheet]
    assert len(counted) == len({*counted})
    assert simulation.scored.keys() - simulation.discarded <= {*counted}
    assert {*counted} & simulation.discarded <= simulation.kept_with_notice
    for hand_id, record in sheet:
        winner, order, stake, played_at = simulation.scored[hand_id]
        assert (record.hand.order, record.hand.rules.stake, record.at) == (order, stake, played_at)
        if record.hand.result.rule != "amended":
            paid = {(each.payer, each.payee, each.chips) for each in record.hand.result.payments}
            assert paid == {(player, winner, stake) for player in order if player != winner}
    assert sum(simulation.table.match.chips) == 0
