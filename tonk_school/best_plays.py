"""The best way to shed a hand's cards in one turn, as spreads and hits together."""

from collections.abc import Iterator

from msgspec import Struct

from referee.rules.model.cards import Cards, total
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Hit, LaySpread
from referee.rules.model.spreads import Spread, extend, fitting, spreads_within

Lay = LaySpread | Hit


class PlaySearch(Struct, frozen=True):
    """Some moves, the cards that they leave, and the spreads that were there to be hit."""

    player: int
    rules: HouseRules
    left: Cards
    targets: tuple[Spread, ...]
    moves: tuple[Lay, ...] = ()

    @property
    def goes_out(self) -> bool:
        """A last card can be discarded."""
        return len(self.left) <= 1

    @property
    def shortfall(self) -> tuple[int, int]:
        """Less is better: a tonk out, then going out by a discard, then the lowest total."""
        return min(len(self.left), 2), total(self.left)

    def then(self, move: Lay) -> "PlaySearch":
        targets = list(self.targets)
        if isinstance(move, Hit):
            targets[move.spread] = extend(targets[move.spread], move.card, self.rules)
        laid = (move.card,) if isinstance(move, Hit) else move.cards
        left = tuple(card for card in self.left if card not in laid)
        return PlaySearch(self.player, self.rules, left, tuple(targets), (*self.moves, move))

    def at_best(self) -> "PlaySearch":
        """Every order is tried, since the largest spread may take a card that a second one needs."""
        tried: set[object] = set()

        def go_on(laying: PlaySearch) -> PlaySearch:
            endings = []
            for move in laying._options():
                after = laying.then(move)
                # With wild cards, thousands of orders come to the same few tables.
                if (
                    table := (after.left, tuple(frozenset(each.cards) for each in after.targets))
                ) not in tried:
                    tried.add(table)
                    endings.append(go_on(after))
            return min(endings, key=lambda ending: ending.shortfall, default=laying)

        return go_on(self)

    def _options(self) -> Iterator[Lay]:
        for spread in spreads_within(self.left, self.rules):
            yield LaySpread(self.player, spread.cards)
        for index, target in enumerate(self.targets):
            fits = fitting(target, self.rules)
            yield from (Hit(self.player, index, card) for card in self.left if card in fits)
