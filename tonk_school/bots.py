"""How a bot plays. It is handed a `Sight`, so it cannot see more than a player would."""

from collections.abc import Callable, Sequence

from referee.rules.model.cards import Card, Cards, total
from referee.rules.model.moves import Discard, Draw, Drop, HandMove, Hit, LaySpread, StockOut
from referee.rules.model.spreads import fitting, spreads_within
from referee.rules.play.legal import legal_moves
from tonk_school import odds
from tonk_school.best_plays import Lay, PlaySearch
from tonk_school.dealer import PlayerView

Strategy = Callable[[PlayerView], HandMove]

WORTH_A_DROP = 0.8
LOW_CARD = 4


def choose(sight: PlayerView) -> HandMove:
    """The practice table's bot, and the coach's advice."""
    legal = _legal(sight)
    if Drop(sight.player) in legal and not can_go_out(sight) and chance_now(sight) >= WORTH_A_DROP:
        return Drop(sight.player)
    return _play_on(sight, legal)


def play_on(sight: PlayerView) -> HandMove:
    """The next move of a turn with no drop in it."""
    return _play_on(sight, _legal(sight))


def dropping_at(threshold: int, otherwise: Strategy) -> Strategy:
    def strategy(sight: PlayerView) -> HandMove:
        return Drop(sight.player) if total(sight.cards) <= threshold and may_drop(sight) else otherwise(sight)

    return strategy


def may_drop(sight: PlayerView) -> bool:
    return Drop(sight.player) in legal_moves(sight.match, sight.player)


def chance_now(sight: PlayerView) -> float:
    return odds.chance(odds.DropSituation(sight.match, sight.player, total(sight.cards), sight.cards))


def can_go_out(sight: PlayerView) -> bool:
    """Before the draw: whether this turn is sure to empty the hand."""
    top = sight.hand.top
    return _laying(sight, top).at_best().goes_out if top else _needs_no_card(sight)


def from_stock(sight: PlayerView) -> HandMove:
    return _from_stock(sight, _legal(sight))


def use_for(sight: PlayerView, card: Card) -> str | None:
    """Why this card is worth taking, if it is."""
    rules = sight.match.rules
    if any(card in spread.cards for spread in spreads_within((*sight.cards, card), rules)):
        return "it makes a spread"
    if any(card in fitting(laid.spread, rules) for laid in sight.hand.spreads):
        return "it hits a spread"
    if card.value <= LOW_CARD and card.value < max(held.value for held in sight.cards):
        return "it is low"
    return None


def _legal(sight: PlayerView) -> list[HandMove]:
    """A bot never skips its draw, so until then it has no use for the moves that name its cards."""
    return legal_moves(sight.match, sight.player, sight.cards if sight.hand.drawn else ())


def _play_on(sight: PlayerView, legal: Sequence[HandMove]) -> HandMove:
    if not sight.hand.drawn:
        return _draw(sight, legal)
    if lays := [move for move in legal if isinstance(move, LaySpread | Hit)]:
        return min(lays, key=lambda move: _cost_of(sight, move))
    thrown = [move.card for move in legal if isinstance(move, Discard) and move.card]
    return Discard(sight.player, max(thrown, key=lambda card: (card.value, -_partners(card, sight.cards))))


def _draw(sight: PlayerView, legal: Sequence[HandMove]) -> HandMove:
    take, otherwise, top = Draw(sight.player, "discard"), _from_stock(sight, legal), sight.hand.top
    if top is None or take not in legal:
        return otherwise
    with_top = _laying(sight, top).at_best()
    if with_top.left and isinstance(otherwise, Draw) and _needs_no_card(sight):
        return otherwise  # Out either way, and an unseen card may make it a tonk out.
    return take if with_top.goes_out or use_for(sight, top) else otherwise


def _from_stock(sight: PlayerView, legal: Sequence[HandMove]) -> HandMove:
    draw = Draw(sight.player, "stock")
    return draw if draw in legal else StockOut(sight.player)


def _needs_no_card(sight: PlayerView) -> bool:
    return not _laying(sight).at_best().left


def _laying(sight: PlayerView, *drawn: Card) -> PlaySearch:
    targets = tuple(laid.spread for laid in sight.hand.spreads)
    return PlaySearch(sight.player, sight.match.rules, (*sight.cards, *drawn), targets)


def _cost_of(sight: PlayerView, move: Lay) -> tuple[tuple[int, int], bool]:
    """Among equals, an opponent's spread is hit before one's own, as that may delay their drop."""
    hits_own = isinstance(move, Hit) and sight.hand.spreads[move.spread].owner == sight.player
    return _laying(sight).then(move).at_best().shortfall, hits_own


def _partners(card: Card, cards: Cards) -> int:
    """How many cards in the hand could be in a spread with this one."""
    near = (other for other in cards if other != card and abs(other.rank - card.rank) <= 2)
    return sum(other.rank == card.rank or other.suit == card.suit for other in near)
