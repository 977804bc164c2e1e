"""How a bot plays. It is handed a `Sight`, so it cannot see more than a player would."""

from collections.abc import Callable

from referee.rules.model.cards import Card, Cards, total
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Discard, Draw, Drop, HandMove, Hit, LaySpread, StockOut
from referee.rules.model.spreads import Spread, fitting, spreads_within
from referee.rules.play.decide import allows
from tonk_school import odds
from tonk_school.dealer import Sight

Strategy = Callable[[Sight], HandMove]

WORTH_A_DROP = 0.8
LOW_CARD = 4


def choose(sight: Sight) -> HandMove:
    """The practice table's bot, and the coach's advice."""
    if may_drop(sight) and chance_now(sight) >= WORTH_A_DROP:
        return Drop(sight.player)
    return play_on(sight)


def dropping_at(threshold: int, otherwise: Strategy) -> Strategy:
    def strategy(sight: Sight) -> HandMove:
        return Drop(sight.player) if total(sight.cards) <= threshold and may_drop(sight) else otherwise(sight)

    return strategy


def may_drop(sight: Sight) -> bool:
    return not sight.hand.drawn and allows(sight.match, Drop(sight.player))


def chance_now(sight: Sight) -> float:
    return odds.chance(odds.Outlook(sight.match, sight.player, total(sight.cards), sight.cards))


def play_on(sight: Sight) -> HandMove:
    """The next move of a turn with no drop in it."""
    player = sight.player
    if not sight.hand.drawn:
        wanted = sight.hand.top and use_for(sight, sight.hand.top)
        return Draw(player, "discard") if wanted else from_stock(sight)
    if spread := best_spread(sight.cards, sight.match.rules):
        return LaySpread(player, spread.cards)
    for card in sight.cards:
        if (target := _target(sight, card)) is not None:
            return Hit(player, target, card)
    return Discard(player, max(sight.cards, key=lambda card: (card.value, -_partners(card, sight.cards))))


def from_stock(sight: Sight) -> HandMove:
    return StockOut(sight.player) if sight.hand.stock == 0 else Draw(sight.player, "stock")


def use_for(sight: Sight, card: Card) -> str | None:
    """Why this card is worth taking, if it is."""
    if any(card in spread.cards for spread in spreads_within((*sight.cards, card), sight.match.rules)):
        return "it makes a spread"
    if _target(sight, card) is not None:
        return "it hits a spread"
    if card.value <= LOW_CARD and card.value < max(held.value for held in sight.cards):
        return "it is low"
    return None


def best_spread(cards: Cards, rules: HouseRules) -> Spread | None:
    return max(spreads_within(cards, rules), key=lambda spread: total(spread.cards), default=None)


def _target(sight: Sight, card: Card) -> int | None:
    """A spread that the card fits: an opponent's if there is one, as that may delay their drop."""
    spreads = sight.hand.spreads
    fits = [index for index, laid in enumerate(spreads) if card in fitting(laid.spread, sight.match.rules)]
    return min(fits, key=lambda index: spreads[index].owner == sight.player, default=None)


def _partners(card: Card, cards: Cards) -> int:
    """How many cards in the hand could be in a spread with this one."""
    near = (other for other in cards if other != card and abs(other.rank - card.rank) <= 2)
    return sum(other.rank == card.rank or other.suit == card.suit for other in near)
