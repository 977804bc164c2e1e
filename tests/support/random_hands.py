"""Deals hands from a seed, and plays them out on a simulated table."""

from random import Random

from referee.rules.model import moves
from referee.rules.play.decide import decide, is_legal, legal_moves
from support.camera_game import CameraGame
from support.simulated_table import CameraErrors, SimulatedTable

NAMES = ["Ana", "Ben", "Cy", "Dee", "Eve", "Fay"]
HOUSE_RULES = {
    "pull-up": {},
    "playmore": {"preset": "playmore"},
    "classic": {"preset": "classic"},
    "wild deuces": {"wild_deuces": True, "hand_size": 7},
    "40 cards": {"deck": 40, "ace_high": True, "drop_limit": 12, "stake": 25, "catch_pays": "covers"},
    "9 cards": {"hand_size": 9, "next_dealer": "winner", "hit_wait": "once", "spread_wait": 1},
    "short stock": {"deck": 40, "hand_size": 9, "wild_deuces": True, "empty_stock": "redeal"},
}


class RandomHands:
    """`match` is the truth, and `game` is what the follower makes of it despite the camera's errors."""

    def __init__(self, seed, house, errors, players=None, **settings):
        self.random, self._errors = Random(f"{house} {seed}"), errors
        players = players or self.random.randint(2, 4)
        self.table = SimulatedTable(players, seed=seed)
        self.game = CameraGame(" ".join(NAMES[:players]), None, self.table, **HOUSE_RULES[house] | settings)
        self.match = self.game.states[0]
        self.deal_next_hand()

    def deal_next_hand(self):
        rules, dealer = self.match.rules, self.match.dealer
        self.stock = self.random.sample(rules.cards, len(rules.cards))
        self.held = [[self.stock.pop() for _ in range(rules.hand_size)] for _ in self.match.order]
        self.pile, self._rows = [self.stock.pop()], []
        self.upcard, self.draws = self.pile[0], []
        self.table.errors = CameraErrors()  # The upcard is always seen.
        self.table.clears().discards(dealer, self.pile[0])
        self.table.errors = self._errors

    def play_hand(self, after_each_turn=lambda: None):
        """Plays the hand out, and returns the finished hand."""
        self._play(moves.Deal())
        while self.match.hand:
            self._turn(self.match.hand)
            after_each_turn()
        self.table.wait(9)
        return self.match.finished[-1]

    def _turn(self, hand):
        if hand.turn is None:
            self._show(next(player for player, seat in hand.seats.items() if seat.shown is None))
        elif not self.stock:
            self._play(moves.StockOut(hand.turn))
        elif self.match.rules.total(self.held[hand.turn]) < 4 + 2 * hand.turns_passed and is_legal(
            self.match, moves.Drop(hand.turn)
        ):
            self._play(moves.Drop(hand.turn))
            self._show(hand.turn)
        else:
            self._draw_and_discard(hand.turn, self.held[hand.turn])

    def _draw_and_discard(self, player, held):
        source = "discard" if self.random.random() < 0.25 else "stock"
        held.append(drawn := (self.pile if source == "discard" else self.stock).pop())
        self.table.draws(player, source)
        self.draws.append(moves.Draw(player, source))
        while self.match.hand and (play := self._choose_play(player)):
            if isinstance(play, moves.Hit):
                self.table.lays(player, play.card, on=self._rows[play.spread])
                self._play(play, [play.card])
            else:
                self._rows.append(len(self.table.rows))
                self.table.lays(player, " ".join(play.cards))
                self._play(play, play.cards)
        if self.match.hand:
            card = max(held, key=lambda card: (card != drawn or source == "stock", card.value))
            self.pile.append(card)
            self.table.discards(player, card)
            self._play(moves.Discard(player, card), [card])

    def _choose_play(self, player):
        legal = legal_moves(self.match, player, tuple(self.held[player]))
        return next((move for move in legal if isinstance(move, moves.LaySpread | moves.Hit)), None)

    def _show(self, player):
        self.table.lays(player, " ".join(self.held[player]))
        self._play(moves.Reveal(player, tuple(self.held[player])), list(self.held[player]))

    def _play(self, move, cards=()):
        self.match = decide(self.match, [move]).match
        for card in cards:
            self.held[move.player].remove(card)


def summarize_hand(hand):
    """Returns each player's card count and wait, who dropped, and each spread's owner and ranks."""
    seats = [(seat.count, seat.wait) for seat in hand.seats.values()]
    spreads = sorted((laid.owner, sorted(card.rank for card in laid.spread.cards)) for laid in hand.spreads)
    return seats, hand.dropper, spreads
