"""Searches for the best sequence of spreads and hits in one turn."""

from collections.abc import Iterator

from msgspec import Struct

from referee.rules.model.cards import Cards, without
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Hit, LaySpread
from referee.rules.model.spreads import Spread, extend_spread, find_spreads, fitting_cards

SpreadOrHit = LaySpread | Hit


class PlaySearch(Struct, frozen=True):
    """A search node: the moves so far, the cards left in the hand, and the spreads that can be hit."""

    player: int
    rules: HouseRules
    left: Cards
    targets: tuple[Spread, ...]
    moves: tuple[SpreadOrHit, ...] = ()

    @property
    def goes_out(self) -> bool:
        """True if the hand can be emptied this turn. One last card can be discarded."""
        return len(self.left) <= 1

    @property
    def cost(self) -> tuple[int, int]:
        """Lower is better: a tonk out, then going out by a discard, then the lowest total."""
        return min(len(self.left), 2), self.rules.total(self.left)

    def then(self, move: SpreadOrHit) -> "PlaySearch":
        targets = list(self.targets)
        if isinstance(move, Hit):
            targets[move.spread] = extend_spread(targets[move.spread], move.card, self.rules)
        laid = (move.card,) if isinstance(move, Hit) else move.cards
        left = without(self.left, laid)
        return PlaySearch(self.player, self.rules, left, tuple(targets), (*self.moves, move))

    def best(self) -> "PlaySearch":
        """Searches all move orders depth first. A greedy choice may take a card that a spread needs."""
        visited: set[object] = set()

        def search(node: PlaySearch) -> PlaySearch:
            leaves = []
            for move in node._options():
                child = node.then(move)
                # With wild cards, thousands of move orders reach the same few positions.
                position = (child.left, tuple(tuple(sorted(spread.cards)) for spread in child.targets))
                if position not in visited:
                    visited.add(position)
                    leaves.append(search(child))
            return min(leaves, key=lambda leaf: leaf.cost, default=node)

        return search(self)

    def _options(self) -> Iterator[SpreadOrHit]:
        for spread in find_spreads(self.left, self.rules):
            yield LaySpread(self.player, spread.cards)
        for index, target in enumerate(self.targets):
            fits = fitting_cards(target, self.rules)
            yield from (Hit(self.player, index, card) for card in self.left if card in fits)
