"""Advises a beginner. The coach sees only the player's view, and advises the move that a bot would make."""

import math
from dataclasses import dataclass

from referee.rules.grammar import pluralize
from referee.rules.model.cards import Cards, labels
from referee.rules.model.moves import Discard, Draw, Drop, HandMove, Hit, LaySpread
from tonk_school import bots, odds
from tonk_school.dealer import PlayerView

_CLOSE_CALL_PERCENT = 50


@dataclass(frozen=True)
class CoachAdvice:
    move: HandMove
    action: str
    reason: str


def advise(view: PlayerView) -> CoachAdvice:
    move, top = bots.choose_move(view), view.hand.top
    match move:
        case Drop():
            return CoachAdvice(move, "Drop.", _weigh_drop(view, move))
        case Draw(source="discard") if top:
            action, reason = f"Take the {top.label}.", bots.reason_to_take(view, top) or ""
        case Draw():
            action, reason = "Draw from the deck.", f"The {top.label} is no help." if top else ""
        case LaySpread(cards=cards):
            return CoachAdvice(move, f"Spread {labels(cards)}.", _describe_gain(view, cards))
        case Hit(card=card, spread=index):
            laid = view.hand.spreads[index]
            whose = "your own" if laid.owner == view.player else f"{view.match.name(laid.owner)}'s"
            action = f"Hit {whose} {laid.spread.kind} with the {card.label}."
            return CoachAdvice(move, action, _describe_gain(view, (card,)))
        case Discard(card=card) if card:
            reason = "It's your last card." if len(view.cards) == 1 else "It's your highest card."
            return CoachAdvice(move, f"Discard the {card.label}.", reason)
        case _:
            return CoachAdvice(move, "Call the hand.", "The deck has run out.")
    if bots.can_go_out(view):
        reason = "Then you can get rid of every card, which always wins."
    elif view.hand.dropper is not None:
        reason += f" {view.match.name(view.hand.dropper)} dropped, so this is your last turn."
    elif bots.may_drop(view):
        reason += f" {_weigh_drop(view, move)}"
    return CoachAdvice(move, action, reason.strip())


def _describe_gain(view: PlayerView, cards: Cards) -> str:
    gain = view.match.rules.total(cards)
    return f"That takes {gain} off your count." if gain else "That's one less card to get rid of."


def _weigh_drop(view: PlayerView, move: HandMove) -> str:
    """Says why to drop or not: the count, how often it wins, and the opponent who has the fewest cards."""
    rules, count = view.match.rules, view.total
    if rules.drop_limit and count > rules.drop_limit:
        return f"Don't drop: anything over {rules.drop_limit} is caught."
    fewest, rival = min(
        (seat.count, player) for player, seat in view.hand.seats.items() if player != view.player
    )
    name, cards = view.match.name(rival), pluralize(fewest, "card")
    # Rounded down, so that a drop that is turned down never shows the odds of one that is advised.
    percent = min(math.floor(bots.drop_probability(view) * 20) * 5, 95)
    if isinstance(move, Drop):
        chance = (
            f"wins about {percent}% of the time" if odds.is_fitted_for(rules) else "is probably the lowest"
        )
        return f"Your {count} {chance}, even against {name}'s {cards}."
    if not odds.is_fitted_for(rules):
        return f"Don't drop yet: {name}'s {cards} could be lower than your {count}."
    if percent < _CLOSE_CALL_PERCENT:
        return f"Don't drop yet. A count of {count} is too high."
    return f"Don't drop yet. A count of {count} would win about {percent}% of the time, which is too risky."
