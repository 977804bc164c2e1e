"""The cards of one hand that lie face up, and which cards the table has seen."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tools.video_generator.script.poses import Pose
from tools.video_generator.script.stage import Stage
from tools.video_generator.script.table import Row


@dataclass
class LaidGroup:
    """A spread or a shown hand. `order` has every card that it will come to hold, from left to right."""

    name: str
    owner: int
    row: Row
    order: Sequence[str]
    cards: list[str] = field(default_factory=list)
    face_down: bool = False


class Lying:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.pile: list[str] = []
        self.spreads: list[LaidGroup] = []
        self.shown: list[LaidGroup] = []
        self.first_seen: dict[str, float] = {}
        self._untidiness = stage.random.uniform(0.3, 0.5 + 0.6 * stage.roughness)

    def play(self, player: int, held: Sequence[str], places: dict[str, Pose], under: str = "") -> float:
        """Lays cards out of a hand, and gives the moment at which they lie clear."""
        for card in places:
            self.first_seen.setdefault(card, round(self.stage.now, 1))
        self.stage.hold(player, (card for card in held if card not in places))
        return self.stage.lay(player, places, under=under)

    def take_back(self, player: int, held: Sequence[str], cards: Sequence[str]) -> None:
        self.stage.take(player, cards)
        self.stage.hold(player, held)

    def on_pile(self) -> Pose:
        return self.stage.table.pile.jittered(
            self.stage.random, 0.2 * self._untidiness, 0.7 * self._untidiness
        )

    def in_row(self, row: Row, number: int) -> Pose:
        return row.place(number).jittered(self.stage.random, 0.012, 0.035)

    def places(self, group: LaidGroup, cards: Sequence[str]) -> dict[str, Pose]:
        return {
            card: self.in_row(group.row, number) for number, card in enumerate(group.order) if card in cards
        }

    def new_spread(self, player: int, order: Sequence[str]) -> LaidGroup:
        name = f"spread {len(self.spreads)}"
        # One spare place, for a card that does not belong.
        return LaidGroup(name, player, self.stage.table.row(name, player, len(order) + 1, 0.55), order)

    def new_hand(self, player: int, cards: Sequence[str]) -> LaidGroup:
        name, table = f"hand {player}", self.stage.table
        table.free(f"fan {player}")
        order = self.stage.random.sample(cards, len(cards))
        return LaidGroup(name, player, table.row(name, player, len(cards), 0.75), order, order)
