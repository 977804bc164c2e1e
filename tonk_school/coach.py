"""Explains a turn to a beginner. The coach sees only the player's view, and advises the bot's move."""

from dataclasses import dataclass

from referee.rules.messages.reasons import explain_wait
from referee.rules.model.cards import labels, total
from referee.rules.model.moves import Discard, Draw, Drop, HandMove, Hit, LaySpread
from tonk_school import bots, odds
from tonk_school.dealer import PlayerView


@dataclass(frozen=True)
class CoachAdvice:
    points: list[tuple[str, str]]
    """(heading, sentence) pairs, in the order in which to consider them."""
    move: HandMove


def advise(view: PlayerView) -> CoachAdvice:
    move = bots.choose_move(view)
    values = " + ".join(str(card.value) for card in view.cards)
    count = ("Count", f"{values} = {total(view.cards)}." if len(view.cards) > 1 else f"You hold {values}.")
    points = _advise_after_draw(view, move) if view.hand.drawn else _advise_before_draw(view, move)
    return CoachAdvice([count, *points], move)


def _advise_before_draw(view: PlayerView, move: HandMove) -> list[tuple[str, str]]:
    match, top = view.match, view.hand.top
    if isinstance(move, Draw) and bots.can_go_out(view):
        draw = f"Take the {top.label}." if top and move.source == "discard" else "Draw from the stock."
        return [
            ("Go out", "After a draw you can get rid of every card, which is sure to win."),
            ("Draw", draw),
        ]
    if bots.may_drop(view):
        advice = "Drop." if isinstance(move, Drop) else "Play on."
        points = [("Weigh the drop", f"You may drop. {_describe_drop_odds(view)} {advice}")]
    elif view.hand.dropper is not None:
        points = [("Final turn", f"{match.name(view.hand.dropper)} has dropped. Get as low as you can.")]
    else:
        points = [("Check the wait", explain_wait(match, view.player))]
    if isinstance(move, Draw) and top and move.source == "discard":
        points.append(("Draw", f"Take the {top.label}: {bots.reason_to_take(view, top)}."))
    elif not isinstance(move, Drop):
        instead = "Draw from the stock." if isinstance(move, Draw) else "The stock is out, so play stops."
        points.append(("Draw", f"The discard is no help. {instead}"))
    return points


def _describe_drop_odds(view: PlayerView) -> str:
    rules = view.match.rules
    if rules.drop_limit and total(view.cards) > rules.drop_limit:
        return f"But over {rules.drop_limit}, a drop is caught."
    if not odds.is_fitted_for(rules):
        return "The odds of a drop are not known for these rules, so this is a guess."
    return f"It is {odds.describe_probability(bots.drop_probability(view))}."


def _advise_after_draw(view: PlayerView, move: HandMove) -> list[tuple[str, str]]:
    heading = "Look for a spread or a hit"
    if isinstance(move, LaySpread):
        return [(heading, f"Spread {labels(move.cards)}. That sheds {total(move.cards)}.")]
    if isinstance(move, Hit):
        laid = view.hand.spreads[move.spread]
        whose = "your own" if laid.owner == view.player else f"{view.match.name(laid.owner)}'s"
        return [(heading, f"Hit {whose} {laid.spread.kind} with the {move.card.label}.")]
    assert isinstance(move, Discard) and move.card
    return [(heading, "There is none."), ("Discard high", f"Throw the {move.card.label}.")]
