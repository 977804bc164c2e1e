"""Bot strategies. A bot gets only a `PlayerView`, so it sees no more than a player would."""

from collections.abc import Callable

from referee.rules.model.cards import JOKER, Card, Cards
from referee.rules.model.moves import Discard, Draw, Drop, HandMove, Hit, LaySpread, StockOut
from referee.rules.play.decide import is_legal, legal_moves
from tonk_school import odds
from tonk_school.best_plays import PlaySearch, SpreadOrHit
from tonk_school.dealer import PlayerView

Strategy = Callable[[PlayerView], HandMove]

MIN_DROP_PROBABILITY = 0.8
MAX_LOW_CARD_VALUE = 4


def choose_move(view: PlayerView) -> HandMove:
    """Returns the practice bot's move, which is also the coach's advice."""
    if may_drop(view) and not can_go_out(view) and drop_probability(view) >= MIN_DROP_PROBABILITY:
        return Drop(view.player)
    return choose_without_dropping(view)


def choose_without_dropping(view: PlayerView) -> HandMove:
    """Returns the bot's best move other than a drop."""
    if not view.hand.drawn:
        return _choose_draw(view)
    legal = legal_moves(view.match, view.player, view.cards)
    if plays := [move for move in legal if isinstance(move, LaySpread | Hit)]:
        return min(plays, key=lambda move: _play_cost(view, move))
    cards = [move.card for move in legal if isinstance(move, Discard) and move.card]
    value_of = view.match.rules.value_of
    return Discard(
        view.player, max(cards, key=lambda card: (value_of(card), -_count_partners(card, view.cards)))
    )


def drop_at_threshold(threshold: int, fallback: Strategy) -> Strategy:
    def strategy(view: PlayerView) -> HandMove:
        return Drop(view.player) if view.total <= threshold and may_drop(view) else fallback(view)

    return strategy


def may_drop(view: PlayerView) -> bool:
    return is_legal(view.match, Drop(view.player))


def drop_probability(view: PlayerView) -> float:
    return odds.win_probability(odds.DropSituation(view.match, view.player, view.total, view.cards))


def can_go_out(view: PlayerView) -> bool:
    """Returns whether the player, who has yet to draw, is certain to empty the hand this turn."""
    top = view.hand.top
    return _start_search(view, top).best().goes_out if top else _can_lay_whole_hand(view)


def stock_move(view: PlayerView) -> HandMove:
    draw = Draw(view.player, "stock")
    return draw if is_legal(view.match, draw) else StockOut(view.player)


def reason_to_take(view: PlayerView, card: Card) -> str | None:
    """Returns why the card is worth taking, or None if the bot would not lay it down or keep it."""
    without, with_card = _start_search(view).best(), _start_search(view, card).best()
    # Fitting a spread is not enough: with wild cards, a better spread may need the same deuce.
    if with_card.left.count(card) <= without.left.count(card) and with_card.cost <= without.cost:
        is_hit = any(isinstance(move, Hit) and move.card == card for move in with_card.moves)
        return "It hits a spread." if is_hit else "It makes a spread."
    value_of = view.match.rules.value_of
    if value_of(card) <= MAX_LOW_CARD_VALUE and any(
        value_of(card) < value_of(held) for held in with_card.left
    ):
        return "It's low."
    return None


def _choose_draw(view: PlayerView) -> HandMove:
    take, fallback, top = Draw(view.player, "discard"), stock_move(view), view.hand.top
    if top is None or not is_legal(view.match, take):
        return fallback
    with_top = _start_search(view, top).best()
    if with_top.left and isinstance(fallback, Draw) and _can_lay_whole_hand(view):
        return fallback  # The bot goes out either way, and a stock card may give a tonk out.
    return take if with_top.goes_out or reason_to_take(view, top) else fallback


def _can_lay_whole_hand(view: PlayerView) -> bool:
    return not _start_search(view).best().left


def _start_search(view: PlayerView, *drawn: Card) -> PlaySearch:
    targets = tuple(laid.spread for laid in view.hand.spreads)
    return PlaySearch(view.player, view.match.rules, (*view.cards, *drawn), targets)


def _play_cost(view: PlayerView, move: SpreadOrHit) -> tuple[tuple[int, int], bool]:
    """Ranks a play. Ties favor hitting an opponent's spread, which may delay their drop."""
    hits_own = isinstance(move, Hit) and view.hand.spreads[move.spread].owner == view.player
    return _start_search(view).then(move).best().cost, hits_own


def _count_partners(card: Card, cards: Cards) -> int:
    """Counts the cards in the hand that could share a spread with this one."""
    if card == JOKER:
        return len(cards)
    near = (other for other in cards if other != card and abs(other.rank - card.rank) <= 2)
    return sum(other.rank == card.rank or other.suit == card.suit for other in near)
