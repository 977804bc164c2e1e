"""Reviews a finished hand, from what the players entered or, in practice, from the shuffle."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from referee.matches.loaded_match import LoadedMatch
from referee.rules.grammar import pluralize
from referee.rules.model import facts
from referee.rules.model.cards import Cards, labels, without
from referee.rules.model.moves import LaySpread
from referee.rules.model.spreads import make_spread
from referee.rules.model.state import FinishedHand, Match, total_of
from referee.rules.play.apply import apply
from tonk_school import odds
from tonk_school.best_plays import PlaySearch
from tonk_school.dealer import Dealer

FactInContext = tuple[Match, facts.Fact]
"""A fact, and the match just before it."""


def hand_facts(table: LoadedMatch, number: int) -> list[FactInContext]:
    """Returns the facts of one hand, without play that was rewritten or cut short by an amendment."""
    match = table.timeline.start
    found: list[FactInContext] = []
    for fact in (fact for entry in table.timeline.active_steps for fact in entry.facts):
        if match.hand_number == number:
            found.append((match, fact))
            if isinstance(fact, facts.HandAbandoned | facts.MatchWon):
                found.clear()
        match = apply(match, fact)
    return found


def describe_hits(played: list[FactInContext], names: tuple[str, ...]) -> Iterator[str]:
    """Yields a sentence for each hit, with the wait that it caused."""
    for (match, fact), (_, following) in pairwise(played):
        if not isinstance(fact, facts.SpreadHit) or match.hand is None:
            continue
        hitter, owner = names[fact.player], match.hand.spreads[fact.index].owner
        whose = "their own" if owner == fact.player else f"{names[owner]}'s"
        cost = "Nobody had to wait."
        if isinstance(following, facts.WaitRaised):
            cost = f"{names[owner]} then had to wait {pluralize(following.wait, 'turn')}."
        yield f"{hitter} hit {whose} {fact.spread.kind} with {fact.card.label}. {cost}"


def cards_left(match: Match, hand: FinishedHand) -> dict[int, Cards]:
    """Returns each player's remaining cards: everyone's in practice, and otherwise those shown."""
    if hand.play and hand.play.deck:
        dealer = Dealer(replace(match, hand=hand.play))
        return {player: cards for player in hand.order if (cards := dealer.view_for(player).cards)}
    shown = hand.result.shown if hand.result.totals else ()
    return {player: cards for player, cards in enumerate(shown) if cards}


def describe_missed_plays(
    hand: FinishedHand, left: dict[int, Cards], names: tuple[str, ...]
) -> Iterator[str]:
    """Yields a sentence for each spread or hit that was left in a hand."""
    for player, cards in left.items():
        for lesson in _describe_unplayed(player, cards, hand, names):
            yield f"{names[player]} {lesson}"


def describe_drop_odds(played: list[FactInContext], hand: FinishedHand, names: tuple[str, ...]) -> str | None:
    """Describes the odds of the drop, if it was entered turn by turn and the dropper's hand was shown."""
    was_overruled = hand.result.declared and hand.result.rule != "amended"
    if hand.play is None or was_overruled or not odds.is_fitted_for(hand.rules):
        return None
    for match, fact in played:
        if isinstance(fact, facts.Dropped):
            seat = hand.play.seats[fact.player]
            if seat.shown is not None:
                dropped = total_of(seat.shown, hand.rules)
                chance = odds.win_probability(odds.DropSituation(match, fact.player, dropped, seat.known))
                seen = f"From what {names[fact.player]} could see"
                return f"{seen}, a drop on {dropped} was {odds.describe_probability(chance)}."
    return None


def _describe_unplayed(
    player: int, cards: Cards, hand: FinishedHand, names: tuple[str, ...]
) -> Iterator[str]:
    table = hand.play.spreads if hand.play else ()
    for move in PlaySearch(player, hand.rules, cards, tuple(laid.spread for laid in table)).best().moves:
        if isinstance(move, LaySpread):
            cards = without(cards, move.cards)
            left = f"left {hand.rules.total(cards)}" if cards else "emptied the hand"
            kind = make_spread(move.cards, hand.rules).kind
            yield f"held the {kind} {labels(move.cards)}. Spreading it would have {left}."
        else:
            laid = table[move.spread]
            yield f"held {move.card.label}, which fit {names[laid.owner]}'s {laid.spread.kind}."
