"""Plays a dealt hand forward until it ends or needs a move from a human."""

from collections.abc import Mapping
from random import Random

from referee.rules.model.moves import HandMove, OpeningTonk, OpeningTonkClaim, Reveal
from referee.rules.model.state import Match
from referee.rules.play.apply import apply
from referee.rules.play.decide import decide
from referee.rules.play.hand_setup import is_untouched
from referee.rules.scoring.hand_winner import is_opening_tonk
from tonk_school.bots import Strategy
from tonk_school.dealer import Dealer, shuffle


def deal_hand(match: Match, random: Random) -> Dealer:
    deal, shuffled = shuffle(match, random)
    return Dealer(apply(decide(match, [deal]).match, shuffled))


def opening_claims(dealer: Dealer) -> OpeningTonk | None:
    match = dealer.match
    if match.hand is None or not is_untouched(match.hand):
        return None
    hands = (OpeningTonkClaim(player, dealer.view_for(player).cards) for player in match.order)
    claims = tuple(claim for claim in hands if is_opening_tonk(claim.cards, match.rules))
    return OpeningTonk(claims) if claims else None


def next_move(dealer: Dealer, bots: Mapping[int, Strategy]) -> HandMove | None:
    """Returns the next automatic move, or None if the hand is over or a human must move."""
    hand = dealer.match.hand
    if hand is None:
        return None
    if tonk := opening_claims(dealer):
        return tonk if all(claim.player in bots for claim in tonk.claims) else None
    if hand.turn is None:
        player = next(player for player, seat in hand.seats.items() if seat.shown is None)
        return Reveal(player, dealer.view_for(player).cards)
    return bots[hand.turn](dealer.view_for(hand.turn)) if hand.turn in bots else None


def play_out(dealer: Dealer, bots: Mapping[int, Strategy]) -> None:
    while move := next_move(dealer, bots):
        dealer.play(move)
