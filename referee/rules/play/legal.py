"""Lists legal moves by trying candidates against `decide`, so no rule is duplicated here."""

from collections.abc import Iterator

from referee.rules.model import moves
from referee.rules.model.cards import Cards
from referee.rules.model.moves import HandMove
from referee.rules.model.spreads import fitting, spreads_within
from referee.rules.model.state import Match
from referee.rules.play.decide import allows


def legal_moves(match: Match, player: int, cards: Cards = ()) -> list[HandMove]:
    """Returns the moves that the player may make next in the hand.

    The referee does not know what players hold, so moves that name a card are listed only for `cards`.
    """
    return [move for move in _candidates(match, player, cards) if allows(match, move)]


def _candidates(match: Match, player: int, cards: Cards) -> Iterator[HandMove]:
    if match.hand is None:
        return
    if cards:
        yield moves.OpeningTonk((moves.Claim(player, cards),))
        yield moves.Reveal(player, cards)
    yield from (moves.Drop(player), moves.Draw(player, "stock"), moves.Draw(player, "discard"))
    yield moves.StockOut(player)
    yield from (moves.LaySpread(player, spread.cards) for spread in spreads_within(cards, match.rules))
    for index, laid in enumerate(match.hand.spreads):
        fits = fitting(laid.spread, match.rules)
        yield from (moves.Hit(player, index, card) for card in cards if card in fits)
    yield from (moves.Discard(player, card) for card in (*cards, None))
