"""Handles dealing, abandoning a hand, and opening tonk claims."""

from itertools import chain

from referee.rules.grammar import format_ranges
from referee.rules.model.cards import Cards, labels, require_distinct
from referee.rules.model.facts import Dealt, HandAbandoned
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import AbandonHand, Deal, OpeningTonk
from referee.rules.model.state import Hand, Match
from referee.rules.play import guards
from referee.rules.play.card_locations import require_could_hold, require_not_elsewhere
from referee.rules.play.step_builder import StepBuilder
from referee.rules.refusals import Invalid, NotATonk, TooLate, WrongCardCount
from referee.rules.scoring.hand_winner import is_opening_tonk, judge_opening_tonks


def deal(builder: StepBuilder, move: Deal) -> None:
    match, rules = builder.match, builder.match.rules
    guards.require_phase(match, "between_hands")
    dealer = match.dealer if move.dealer is None else move.dealer
    guards.require_seated(match, dealer, "dealer")
    hands = (
        {} if move.hands is None else guards.require_per_player(match, move.hands, "hands", complete=False)
    )
    for player, cards in hands.items():
        _require_hand_size(match, player, cards)
    require_distinct(chain(*hands.values(), [move.upcard] if move.upcard else []))
    stock = stock_after_deal(len(match.order), rules)
    first = match.left_of(dealer)
    builder.record(Dealt(dealer, first, rules.hand_size, rules.opening_wait, stock, move.upcard, move.hands))


def stock_after_deal(seats: int, rules: HouseRules) -> int:
    """Returns the size of the stock after the deal. Refuses a deal that leaves no stock."""
    stock = len(rules.cards) - rules.hand_size * seats - 1
    if stock < 1:
        problem = (
            f"{seats} hands of {rules.hand_size} leave nothing to draw from a {len(rules.cards)}-card deck."
        )
        raise Invalid("deck", f"{problem} Change the rules or the players.")
    return stock


def abandon(builder: StepBuilder, _move: AbandonHand) -> None:
    guards.require_phase(builder.match, "playing", "showdown")
    builder.record(HandAbandoned())


def opening_tonk(builder: StepBuilder, move: OpeningTonk) -> None:
    match, rules = builder.match, builder.match.rules
    if not is_untouched(guards.require_hand(match, "playing", "showdown")):
        raise TooLate("You have to call a tonk on the deal before the first turn starts (house rule).")
    guards.require_unique([claim.player for claim in move.claims], "claims")
    claims = {claim.player: claim.cards for claim in move.claims}
    claimed = require_distinct(chain(*claims.values()))
    for player, cards in claims.items():
        guards.require_seated(match, player)
        _require_hand_size(match, player, cards)
        require_could_hold(match, player, cards, whole_hand=True)
        if not is_opening_tonk(cards, rules):
            why = "You're playing without tonks on the deal."
            if rules.opening_totals:
                why = f"A tonk on the deal takes {format_ranges(rules.opening_totals)}."
            raise NotATonk(f"{match.name(player)}'s {labels(cards)} adds up to {rules.total(cards)}. {why}")
    require_not_elsewhere(match, claimed, besides=claims)
    builder.end_hand(judge_opening_tonks(match.by_player(claims), match.order, match.dealer, rules))


def is_untouched(hand: Hand) -> bool:
    return not hand.drawn and not hand.turns_passed


def _require_hand_size(match: Match, player: int, cards: Cards) -> None:
    if len(cards) != match.rules.hand_size:
        raise WrongCardCount(
            f"{match.name(player)} should have {match.rules.hand_size} cards, not {len(cards)}.",
            player=player,
        )
