"""Whole hands, dealt from a seed and seen through a camera that drops, delays and misreads cards."""

import os
from random import Random

import pytest

from referee.rules.model import moves
from referee.rules.model.cards import DECK, total
from referee.rules.play.decide import decide
from referee.rules.play.legal import legal_moves
from support.followed import Followed
from support.scenery import Faults, Scenery

HANDS = int(os.environ.get("FOLLOWED_HANDS", 40))
FAULTS = Faults(dropped=0.05, never_seen=0.05, delayed=0.2, misread=0.04, phantoms=0.1, arms_missed=0.05)
NAMES = ["Ana", "Ben", "Cy", "Dee"]


class Dealt:
    """Plays a hand out on the table, and keeps the true match."""

    def __init__(self, seed, faults):
        self.random = Random(seed)
        players, self.stock = self.random.randint(2, 4), self.random.sample(DECK, len(DECK))
        self.held = [[self.stock.pop() for _ in range(5)] for _ in range(players)]
        self.pile = [self.stock.pop()]
        self.table = Scenery(players, seed=seed)
        preset = self.random.choice(["pull-up", "pull-up", "playmore"])
        self.followed = Followed(" ".join(NAMES[:players]), self.pile[0], self.table, preset=preset)
        self.table.faults = faults
        self.match = decide(self.followed.states[0], [moves.Deal()]).match
        self.laid = {}
        while self.match.hand:
            self._turn(self.match.hand)
        self.table.wait(9)

    def _turn(self, hand):
        if hand.turn is None:
            self._show(next(player for player, seat in hand.seats.items() if seat.shown is None))
            return
        player, held = hand.turn, self.held[hand.turn]
        is_low = total(held) < 4 + 2 * hand.turns_passed
        if is_low and moves.Drop(player) in legal_moves(self.match, player):
            self._play(moves.Drop(player))
            self._show(player)
            return
        source = "discard" if self.random.random() < 0.25 else "stock"
        held.append((self.pile if source == "discard" else self.stock).pop())
        self.table.draws(player, source)
        drawn = held[-1]
        while self.match.hand and (play := self._a_play(player)):
            cards = (play.card,) if isinstance(play, moves.Hit) else play.cards
            self.table.lays(player, " ".join(cards), on=self._row(play))
            self._play(play, cards)
        if self.match.hand:
            card = max(held, key=lambda card: (card != drawn or source == "stock", card.value))
            self.pile.append(card)
            self.table.discards(player, card)
            self._play(moves.Discard(player, card), [card])

    def _a_play(self, player):
        legal = legal_moves(self.match, player, tuple(self.held[player]))
        return next((move for move in legal if isinstance(move, moves.LaySpread | moves.Hit)), None)

    def _row(self, play):
        if isinstance(play, moves.LaySpread):
            return None
        first = self.match.hand.spreads[play.spread].spread.cards
        return next(row for row, cards in self.laid.items() if cards & set(first))

    def _show(self, player):
        self.table.lays(player, " ".join(self.held[player]))
        self._play(moves.Reveal(player, tuple(self.held[player])), list(self.held[player]))

    def _play(self, move, cards=()):
        self.match = decide(self.match, [move]).match
        if isinstance(move, moves.LaySpread):
            self.laid[len(self.table.rows) - 1] = set(cards)
        for card in cards:
            self.held[move.player].remove(card)


def table_of(hand):
    """Who holds how many cards and must wait how long, who dropped, and whose each spread is."""
    seats = [(seat.count, seat.wait) for seat in hand.seats.values()]
    spreads = sorted((laid.owner, sorted(card.rank for card in laid.spread.cards)) for laid in hand.spreads)
    return seats, hand.dropper, spreads


def followed_to_its_end(dealt):
    """The hand as the follower leaves it. Every step goes through `decide`, which raises if it is illegal."""
    followed = dealt.followed
    if followed.advice.offer:
        followed.confirms()
    match = followed.now.match
    return match.hand or match.finished[-1].play


@pytest.mark.parametrize("seed", range(HANDS // 4))
def test_a_hand_that_is_plainly_seen_is_followed_exactly_with_no_question(seed):
    dealt = Dealt(seed, Faults())
    hand, true = followed_to_its_end(dealt), dealt.match.finished[-1]
    assert table_of(hand) == table_of(true.play)
    assert [done.result.winners for done in dealt.followed.now.match.finished] == [true.result.winners]
    assert (dealt.followed.questions, dealt.followed.fouls) == ({}, {})


@pytest.mark.parametrize("seed", range(1000, 1000 + HANDS))
def test_a_hand_that_is_badly_seen_ends_in_the_true_table_or_a_question(seed):
    dealt = Dealt(seed, FAULTS)
    asks = dealt.followed.advice.question
    if table_of(followed_to_its_end(dealt)) != table_of(dealt.match.finished[-1].play) and not asks:
        dealt.table.faults = Faults()
        dealt.table.clears().discards(0, "2D")
        assert dealt.followed.advice.question
