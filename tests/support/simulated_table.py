"""A simulated table with no images: moving its cards produces the snapshots that the tracker would."""

import math
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

from card_vision.video.snapshot import Arm, TableSnapshot, TrackedCard, UnreadPatch

CARD_SIZE = 0.1
PILE, STOCK, CENTER = (0.55, 0.28), (0.45, 0.28), (0.5, 0.28)
FRAME_SECONDS = 0.25
OTHER_SUIT = {"S": "C", "C": "S", "H": "D", "D": "H"}


@dataclass(frozen=True)
class CameraErrors:
    """The probability of each camera error, per card in a snapshot, per card put down, or per arm."""

    dropped: float = 0
    never_seen: float = 0
    """A discard is missed for as long as it is on the pile."""
    delayed: float = 0
    misread: float = 0
    phantoms: float = 0
    arms_missed: float = 0


@dataclass
class SimulatedTable:
    players: int = 2
    errors: CameraErrors = field(default_factory=CameraErrors)
    seed: int = 0
    reach_seconds: float = 0.5

    def __post_init__(self):
        self.random, self._track_ids = Random(self.seed), count()
        self.now, self.views = 0.0, []
        self.pile, self.rows = [], []
        self.unread, self.hints = [], ()
        self._shows_from = {}
        self.wait(1)

    def side(self, player):
        return (270 + 360 * player / self.players) % 360

    def wait(self, seconds, arm=None):
        for _ in range(round(seconds / FRAME_SECONDS)):
            lying = [*self.pile[-1:], *(card for row in self.rows for card in row)]
            cards = [card for card in lying if self._shows_from[card.track_ids] <= self.now]
            if arm:
                cards = [
                    replace(card, hidden=math.dist(card.position, arm.tip) < CARD_SIZE) for card in cards
                ]
            cards = [card for card in cards if not self._happens(self.errors.dropped)]
            arms, unread = (arm,) if arm else (), tuple(self.unread)
            self.views.append(
                TableSnapshot(self.now, tuple(cards), arms, CENTER, unread=unread, hints=self.hints)
            )
            self.now += FRAME_SECONDS
        return self

    def draws(self, player, source="stock"):
        self._reach(player, STOCK if source == "stock" else PILE)
        if source == "discard":
            self.pile.pop()
            self.pile[-1:] = [replace(card, still_since=self.now) for card in self.pile[-1:]]
        return self.wait(1)

    def discards(self, player, name, lies_for=1.5, seen=True):
        card = self._card(name, PILE, self._reach(player, PILE), whole=True)
        if not seen or self._happens(self.errors.never_seen):
            self._shows_from[card.track_ids] = math.inf
        self.pile.append(card)
        return self.wait(lies_for)

    def turn(self, player, name, **how):
        return self.draws(player).discards(player, name, **how)

    def lays(self, player, names, on=None, lies_for=1.5):
        """Lays the cards in a new row, or at the end of row number `on`."""
        if on is None:
            on = len(self.rows)
            self.rows.append([])
        row, left, top = self.rows[on], 0.05 + 0.3 * (on % 4), (0.45, 0.1, 0.62, -0.07)[on // 4 % 4]
        arm = self._reach(player, (left, top))
        for name in names.split():
            whole = name == names.split()[-1]
            row.append(self._card(name, (left + 0.02 * len(row), top), arm, whole))
        if self._happens(self.errors.phantoms):
            phantom = self._card(self.random.choice(["7H", "AS", "3C"]), (left, top + 0.03), arm)
            row.append(replace(phantom, confidence=0.5))
        return self.wait(lies_for)

    def lays_unread(self, player, on=None, may_be_joker=False, lies_for=1.5):
        """Lays a card that cannot be read, at the end of row number `on` or else by itself."""
        x, y = (0.05, 0.2) if on is None else self.rows[on][-1].position
        arm = self._reach(player, (x, y))
        self.unread.append(UnreadPatch((x + 0.02, y), CARD_SIZE, self.now, may_be_joker, arm))
        return self.wait(lies_for)

    def takes_back(self, player, row, cards):
        self._reach(player, self.rows[row][-1].position)
        del self.rows[row][-cards:]
        return self.wait(1)

    def moves(self, player, cards, by):
        """Pushes the pile or a row, so that each of its cards gets a new track."""
        arm = self._reach(player, cards[0].position)
        places = [(card.position[0] + by[0], card.position[1] + by[1]) for card in cards]
        cards[:] = [self._card(c.name, at, arm, c.whole) for c, at in zip(cards, places, strict=True)]
        return self.wait(1.5)

    def reads_as(self, cards, probabilities, **how):
        """Changes how the last card of the pile, or of a row, is read."""
        cards[-1] = replace(cards[-1], probabilities=tuple(probabilities.items()), **how)
        return self

    def clears(self, seconds=6):
        self.pile, self.rows, self.unread = [], [], []
        return self.wait(seconds)

    def _reach(self, player, place):
        arm = Arm(self.side(player) + self.random.gauss(0, 5), place)
        seen = not self._happens(self.errors.arms_missed)
        self.wait(self.reach_seconds, arm if seen else None)
        return arm.bearing if seen else None

    def _card(self, name, place, arm, whole=False):
        probabilities = ((name, 0.999),)
        if self._happens(self.errors.misread):
            probabilities = ((name[:-1] + OTHER_SUIT[name[-1]], 0.7), (name, 0.3))
        late = self.random.uniform(0.5, 1.2) if self._happens(self.errors.delayed) else 0
        track_ids = frozenset([next(self._track_ids)])
        card = TrackedCard(
            track_ids,
            probabilities,
            0.99,
            place,
            CARD_SIZE,
            self.now,
            whole,
            brought_from=arm,
        )
        self._shows_from[card.track_ids] = self.now + late
        return card

    def _happens(self, probability):
        return probability > 0 and self.random.random() < probability
