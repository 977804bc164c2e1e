"""The moves that a player may make. Each is put to `decide`, so this holds no rule of its own."""

from collections.abc import Iterator

from referee.rules.model import moves
from referee.rules.model.cards import Cards
from referee.rules.model.moves import HandMove
from referee.rules.model.spreads import fitting, spreads_within
from referee.rules.model.state import Match
from referee.rules.play.decide import allows


def legal_moves(match: Match, player: int, cards: Cards = ()) -> list[HandMove]:
    """What this player may do next in the hand.

    The referee does not know what anyone holds, so a move that names a card is given only for `cards`.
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
        yield from (
            moves.Hit(player, index, card) for card in cards if card in fitting(laid.spread, match.rules)
        )
    yield from (moves.Discard(player, card) for card in (*cards, None))
