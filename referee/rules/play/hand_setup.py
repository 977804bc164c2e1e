"""The deal, and the opening tonk that may follow it."""

from itertools import chain

from referee.rules.model.cards import Cards, distinct, labels, total
from referee.rules.model.facts import Dealt, HandCleared
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Abandon, Deal, OpeningTonk
from referee.rules.model.state import Hand, Match
from referee.rules.play import guards
from referee.rules.play.card_locations import could_hold
from referee.rules.play.step_builder import StepBuilder
from referee.rules.refusals import Invalid, NotATonk, TooLate, WrongCardCount
from referee.rules.scoring.hand_winner import is_opening_tonk, judge_claims
from referee.rules.text_format import spans


def deal(draft: StepBuilder, move: Deal) -> None:
    match, rules = draft.match, draft.match.rules
    guards.in_phase(match, "between_hands")
    dealer = match.dealer if move.dealer is None else move.dealer
    guards.seated(match, dealer, "dealer")
    hands = {} if move.hands is None else guards.by_player(match, move.hands, "hands", complete=False)
    for player, cards in hands.items():
        _as_dealt(match, player, cards)
    distinct(chain(*hands.values(), [move.upcard] if move.upcard else []))
    stock = stock_left(len(match.order), rules)
    first = match.left_of(dealer)
    draft.record(Dealt(dealer, first, rules.hand_size, rules.opening_wait, stock, move.upcard, move.hands))


def stock_left(seats: int, rules: HouseRules) -> int:
    """After the deal. Refuses one that leaves none."""
    stock = rules.deck - rules.hand_size * seats - 1
    if stock < 1:
        hands_of = f"{seats} hands of {rules.hand_size}"
        raise Invalid(
            "deck", f"{hands_of} leave no stock in a {rules.deck}-card deck. Change the rules or the seats."
        )
    return stock


def abandon(draft: StepBuilder, _move: Abandon) -> None:
    guards.in_phase(draft.match, "playing", "showdown")
    draft.record(HandCleared())


def opening_tonk(draft: StepBuilder, move: OpeningTonk) -> None:
    match, rules = draft.match, draft.match.rules
    if not is_untouched(guards.hand_in(match, "playing", "showdown")):
        raise TooLate("Too late: an opening tonk is claimed before the first turn begins (a house rule).")
    guards.each_once([claim.player for claim in move.claims], "claims")
    claims = {claim.player: claim.cards for claim in move.claims}
    distinct(chain(*claims.values()))
    for player, cards in claims.items():
        guards.seated(match, player)
        _as_dealt(match, player, cards)
        could_hold(match, player, cards, whole_hand=True)
        if not is_opening_tonk(cards, rules):
            raise NotATonk(
                f"{match.name(player)}'s {labels(cards)} makes {total(cards)}. {_tonk_rule(rules)}"
            )
    draft.end_hand(judge_claims(match.by_player(claims), match.order, match.dealer, rules))


def is_untouched(hand: Hand) -> bool:
    return not hand.drawn and not hand.turns_passed


def _as_dealt(match: Match, player: int, cards: Cards) -> None:
    if len(cards) != match.rules.hand_size:
        raise WrongCardCount(
            f"{match.name(player)} is dealt {match.rules.hand_size} cards, not {len(cards)}.", player=player
        )


def _tonk_rule(rules: HouseRules) -> str:
    if not rules.opening_totals:
        return "This table plays without opening tonks."
    return f"An opening tonk needs {spans(rules.opening_totals)}."
