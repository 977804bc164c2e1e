"""The cards on one table, and the gestures that move them. Each gesture advances the clock."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np
from msgspec.structs import replace

from card_vision.geometry import Array
from tools.video_generator.geometry import Trajectory, Z, flat_pose, make_pose, normalize, transform
from tools.video_generator.labels import CardLabel, Incident, IncidentKind, Place
from tools.video_generator.script.layout import Layout, Row

CARD_THICKNESS_MM = 0.3


@dataclass(eq=False)
class TableCard:
    """A physical card, for the length of one hand. Unlike a `Card`, it tells the two jokers apart."""

    name: str
    trajectory: Trajectory
    exists_from: float
    exists_until: float = math.inf
    labels: list[CardLabel] = field(default_factory=list)

    def leave(self, at: float) -> None:
        if self.labels and self.labels[-1].until == math.inf:
            self.labels[-1] = replace(self.labels[-1], until=round(at, 1))

    def arrive(self, at: float, place: Place, player: int | None) -> None:
        x, y = self.trajectory.pose(at)[:2, 3]
        center = None if place == "held" else (round(x), round(y))
        self.labels.append(CardLabel(self.name, place, round(at, 1), math.inf, player, center))


@dataclass
class CardGroup:
    """A spread or a shown hand, by slot."""

    owner: int
    row: Row
    slots: dict[int, TableCard]
    face_down: bool = False


class Table:
    def __init__(self, layout: Layout, random: Random) -> None:
        self.layout, self.players, self.random = layout, layout.players, random
        self.now = 0.0
        self.pace = 1.0
        """Multiplies the length of each gesture and pause."""
        self.cards: list[TableCard] = []
        self.stock: list[TableCard] = []
        self.pile: list[TableCard] = []
        self.held: list[list[TableCard]] = [[] for _ in self.players]
        self.spreads: list[CardGroup] = []
        self.shown: list[CardGroup] = []
        self.incidents: list[Incident] = []
        self.landings: list[float] = []
        """The times at which cards were put down."""

    def note(self, kind: IncidentKind) -> None:
        self.incidents.append(Incident(kind, round(self.now, 1)))

    def pause(self, shortest: float, longest: float, busy: int | None = None) -> None:
        """Lets time pass. Meanwhile someone other than `busy` may gesture, as people do when they talk."""
        random, start = self.random, self.now
        self.now += self.pace * random.uniform(shortest, longest)
        idle = [each for n, each in enumerate(self.players) if n != busy and each.right_hand.end < start]
        if idle and self.now - start > 0.9 and random.random() < 0.45:
            talker = random.choice(idle)
            raised = talker.pose(random.uniform(40, 260), -random.uniform(230, 380), random.uniform(20, 200))
            talker.right_hand.move(start, 0.45, raised)
            talker.right_hand.move(self.now - 0.45, 0.45, talker.right_rest)

    def find_held(self, player: int, names: Iterable[str]) -> list[TableCard]:
        found: list[TableCard] = []
        for name in names:
            found.append(next(card for card in self.held[player] if card.name == name and card not in found))
        return found

    def stock_pose(self, level: int) -> Array:
        gauss, layout = self.random.gauss, self.layout
        center = layout.stock + np.array([gauss(0, 0.7), gauss(0, 0.7), 0])
        return flat_pose(center, CARD_THICKNESS_MM * (level + 1), layout.degrees + gauss(0, 1.2), False)

    def pile_pose(self, level: int, untidiness: float = 1) -> Array:
        gauss, layout = self.random.gauss, self.layout
        center = layout.pile + untidiness * np.array([gauss(0, 5), gauss(0, 5), 0])
        return flat_pose(center, CARD_THICKNESS_MM * (level + 1), layout.degrees + untidiness * gauss(0, 13))

    def row_poses(self, row: Row, slots: Mapping[int, TableCard]) -> dict[TableCard, Array]:
        return {card: row.slot_pose(slot, self.random) for slot, card in slots.items()}

    def reach(self, player: int, point: Array, seconds: float = 0.65, arc: float = 50) -> None:
        self.players[player].right_hand.move(self.now, seconds * self.pace, make_pose(point + 9 * Z), arc)
        self.now += seconds * self.pace

    def withdraw(self, player: int) -> None:
        """Play goes on while the hand is still on its way back."""
        seated = self.players[player]
        seated.right_hand.move(self.now, 0.65 * self.pace, seated.right_rest, 50)
        self.now += 0.3 * self.pace

    def carry(self, player: int, poses: Mapping[TableCard, Array], seconds: float, arc: float = 0) -> None:
        """Moves cards with the right hand, which ends on the player's side of them."""
        center = np.mean([pose[:3, 3] for pose in poses.values()], axis=0)
        for card, pose in poses.items():
            card.leave(self.now)
            card.trajectory.move(self.now, seconds * self.pace, pose, arc)
        seated = self.players[player]
        self.reach(
            player, center + 25 * normalize((seated.axes @ seated.hips - center) * (1, 1, 0)), seconds, arc
        )

    def lay(self, player: int, poses: Mapping[TableCard, Array], place: Place, owner: int | None) -> float:
        """Plays cards from the fan, and returns when they touch the table."""
        self.reach(player, self.center(list(poses)), 0.45, 20)
        self.now += 0.2 * self.pace * len(poses)
        self.held[player] = [card for card in self.held[player] if card not in poses]
        self.arrange_fan(player, self.now)
        self.carry(player, poses, 0.5 if place == "pile" else 0.75, 60)
        landed = self.now
        self.landings.append(landed)
        for card in poses:
            card.arrive(landed, place, owner)
        self.now += 0.1 if place == "pile" else self.random.uniform(0.2, 0.7) * self.pace
        self.withdraw(player)
        return round(landed, 1)

    def pick_up(self, player: int, cards: Sequence[TableCard]) -> None:
        self.reach(player, self.center(cards))
        self.now += 0.2 * self.pace
        held = self.held[player]
        for card in cards:
            held.insert(self.random.randint(0, len(held)), card)
            card.leave(self.now)
            card.arrive(self.now, "held", player)
        self.arrange_fan(player, self.now, 0.75 * self.pace, 25)
        self.reach(player, transform(self.players[player].grip, (45, 50, 15)), 0.75, 25)

    def slide(self, player: int, poses: Mapping[TableCard, Array], seconds: float = 0.65) -> None:
        """Pushes cards that lie face up to another spot. The hand stays there."""
        self.reach(player, self.center(list(poses)))
        self.carry(player, poses, seconds)
        for card in poses:
            card.arrive(self.now, card.labels[-1].place, card.labels[-1].player)

    def arrange_fan(self, player: int, start: float, seconds: float = 0.4, arc: float = 0) -> None:
        held = self.held[player]
        for slot, card in enumerate(held):
            card.trajectory.move(start, seconds, self.players[player].fan_slot(slot, len(held)), arc)

    def center(self, cards: Sequence[TableCard]) -> Array:
        return np.asarray(np.mean([card.trajectory.pose(self.now)[:3, 3] for card in cards], axis=0))
