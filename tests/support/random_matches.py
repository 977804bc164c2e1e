"""Generates random legal matches. The players use a real deck, and report a random part of their cards."""

from hypothesis import strategies as st

from referee.rules import HouseRules
from referee.rules.model import moves
from referee.rules.model.cards import without
from referee.rules.model.house_rules import PRESET_NAMES, SETTINGS
from referee.rules.model.spreads import find_spreads, fitting_cards


def _values(setting):
    one = st.sampled_from(list(setting.values)[:45])
    return st.lists(one, max_size=8) if setting.many else one


house_rules = st.builds(
    lambda preset, target, jokers, changes: HouseRules.of(
        preset, **changes | {"target": target, "jokers": jokers}
    ),
    st.sampled_from(list(PRESET_NAMES)),
    st.sampled_from([1, 2, 3, 4, None]),
    st.booleans(),
    st.fixed_dictionaries({}, optional={name: _values(setting) for name, setting in SETTINGS.items()}),
)


def seats_for(rules, wanted):
    """Returns the wanted number of seats, limited by the size of the deck."""
    return min(wanted, (len(rules.cards) - 2) // rules.hand_size)


class RandomPlayers:
    def __init__(self, random):
        self.random, self.held = random, {}

    def maybe(self, value, chance=0.5):
        return value if self.random.random() < chance else None

    def next_step(self, match):
        """Returns legal, truthful moves. Every step returned earlier must have been applied to `match`."""
        if match.hand is None:
            return [self.between_hands(match)]
        if self.maybe(True, 0.02):
            return [moves.RewriteHand(match.hand.moves)]
        if match.hand.turn is None:
            player = self.random.choice(
                [each for each, seat in match.hand.seats.items() if seat.shown is None]
            )
            cards = self.maybe(tuple(self.held[player]))
            return [moves.Reveal(player, cards, None if cards else match.rules.total(self.held[player]))]
        if not match.hand.drawn and not match.hand.turns_passed and (claims := self.claims(match)):
            return [moves.OpeningTonk(claims)]
        return self.turn(match, match.hand.turn)

    def between_hands(self, match):
        roll, order = self.random.random(), list(match.order)
        if roll < 0.1:
            return moves.DeclareResult(*self.any_result(order))
        if roll < 0.15 and match.finished:
            number = self.random.randint(1, len(match.finished))
            return moves.AmendResult(number, *self.any_result(match.finished[number - 1].order))
        if 0.2 <= roll < 0.24:
            one, other = self.random.sample(order, 2)
            chips = {one: 7, other: -7} if match.rules.stake else {}
            return moves.AdjustScores(match.by_player({one: 1}), match.by_player(chips))
        if 0.24 <= roll < 0.27:
            return moves.AwardToLeader()
        if roll < 0.2:
            everyone = range(len(match.players))
            return moves.Reseat(tuple(self.random.sample(everyone, self.random.randint(2, len(everyone)))))
        self.stock = self.random.sample(match.rules.cards, len(match.rules.cards))
        self.held = {player: [self.stock.pop() for _ in range(match.rules.hand_size)] for player in order}
        self.pile = [self.stock.pop()]
        hands = tuple(
            self.maybe(tuple(self.held.get(each, ())), 0.2) or None for each in range(len(match.players))
        )
        return moves.Deal(upcard=self.maybe(self.pile[-1]), hands=self.maybe(hands))

    def any_result(self, order):
        winner, dropper, *others = self.random.sample(order, len(order))
        ending = self.random.choice(["drop", "caught", "tonk_out"])
        return (ending, (winner,), dropper, tuple(others[:1])) if ending == "caught" else (ending, (winner,))

    def claims(self, match):
        lucky = [
            player
            for player, cards in self.held.items()
            if match.rules.total(cards) in match.rules.opening_totals
        ]
        return tuple(moves.OpeningTonkClaim(player, tuple(self.held[player])) for player in lucky)

    def turn(self, match, player):
        hand, cards = match.hand, self.held[player]
        if hand.drawn:
            return [self.lay_or_discard(match, player)]
        if not hand.seats[player].wait and hand.dropper is None and self.maybe(True, 0.15):
            return [moves.Drop(player)]
        source = self.random.choice(["stock", "stock", "discard"])
        if source == "stock" and not self.stock:
            return [moves.StockOut(player)]
        cards.append((self.stock if source == "stock" else self.pile).pop())
        draw = moves.Draw(player, source, self.maybe(cards[-1]))
        return [draw] if self.maybe(True) else [self.lay_or_discard(match, player)]

    def lay_or_discard(self, match, player):
        cards = self.held[player]
        if spreads := find_spreads(tuple(cards), match.rules):
            laid = self.random.choice(spreads).cards
            cards[:] = without(cards, laid)
            return moves.LaySpread(player, laid)
        for index, laid in enumerate(match.hand.spreads):
            for card in cards:
                if card in fitting_cards(laid.spread, match.rules):
                    cards.remove(card)
                    return moves.Hit(player, index, card)
        self.pile.append(cards.pop(self.random.randrange(len(cards))))
        return moves.Discard(player, self.maybe(self.pile[-1]))
