"""Tracks the hidden cards of a practice hand.

The rules engine sees only public information, as it does at a real table. This module alone derives
each player's cards from the stored shuffle and the moves.
"""

from random import Random

from msgspec import Struct
from msgspec.structs import replace

from referee.rules.model.cards import Card, Cards, without
from referee.rules.model.facts import Shuffled
from referee.rules.model.moves import Deal, Discard, Draw, HandMove, Hit, LaySpread, cards_in_move
from referee.rules.model.spreads import require_in_deck
from referee.rules.model.state import Hand, Match
from referee.rules.play.decide import decide
from referee.rules.refusals import NotInHand


class PlayerView(Struct, frozen=True):
    """Everything that one player may see: the public state and their own cards."""

    match: Match
    hand: Hand
    player: int
    cards: Cards
    drawn: Card | None = None
    """The card that the player drew on this turn."""

    @property
    def total(self) -> int:
        return self.match.rules.total(self.cards)


def shuffle(match: Match, random: Random) -> tuple[Deal, Shuffled]:
    deck = tuple(random.sample(match.rules.cards, len(match.rules.cards)))
    undealt = deck[match.rules.hand_size * len(match.order) :]
    return Deal(upcard=undealt[0] if undealt else None), Shuffled(deck)


class Dealer:
    """Plays one hand from its shuffle. `match` never contains the shuffle, so it is safe to display."""

    def __init__(self, match: Match) -> None:
        deck, size = match.current_hand.deck, match.rules.hand_size
        self.match = replace(match, hand=replace(match.current_hand, deck=()), finished=())
        self.played: list[HandMove] = []
        self._held = {player: list(deck[n * size : (n + 1) * size]) for n, player in enumerate(match.order)}
        upcard, *self._stock = deck[size * len(match.order) :]
        self.discard_pile = [upcard]
        self._drawn: dict[int, Card] = {}
        for move in match.current_hand.moves:
            self._move_cards(move)

    def view_for(self, player: int) -> PlayerView:
        cards = tuple(sorted(self._held[player], key=lambda card: card.rank))
        return PlayerView(self.match, self.match.current_hand, player, cards, self._drawn.get(player))

    def play(self, move: HandMove) -> None:
        if isinstance(move, LaySpread | Hit | Discard):
            cards = require_in_deck(tuple(cards_in_move(move)), self.match.rules)
            if missing := without(cards, self._held.get(move.player, ())):
                raise NotInHand(f"{missing[0].label} is not in your hand.", card=missing[0])
        self.match = decide(self.match, [move]).match
        self._move_cards(move)
        self.played.append(move)

    def _move_cards(self, move: HandMove) -> None:
        if isinstance(move, Draw):
            drawn = self._stock.pop(0) if move.source == "stock" else self.discard_pile.pop()
            self._held[move.player].append(drawn)
            self._drawn = {move.player: drawn}
        elif isinstance(move, LaySpread | Hit | Discard):
            for card in cards_in_move(move):
                self._held[move.player].remove(card)
            if isinstance(move, Discard) and move.card:
                self.discard_pile.append(move.card)
                self._drawn = {}
