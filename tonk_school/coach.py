"""Walks a beginner through a turn. It sees only what they do, and advises what the bot would play."""

from dataclasses import dataclass

from referee.rules.messages.wait_reasons import explain_wait
from referee.rules.model.cards import labels, total
from referee.rules.model.moves import Discard, Draw, Drop, HandMove, Hit, LaySpread
from tonk_school import bots, odds
from tonk_school.dealer import PlayerView


@dataclass(frozen=True)
class CoachAdvice:
    points: list[tuple[str, str]]
    """Each a heading and a sentence, in the order in which to think."""
    move: HandMove


def advise(sight: PlayerView) -> CoachAdvice:
    move = bots.choose(sight)
    added = " + ".join(str(card.value) for card in sight.cards)
    count = ("Count", f"{added} = {total(sight.cards)}." if len(sight.cards) > 1 else f"You hold {added}.")
    points = _after_drawing(sight, move) if sight.hand.drawn else _before_drawing(sight, move)
    return CoachAdvice([count, *points], move)


def _before_drawing(sight: PlayerView, move: HandMove) -> list[tuple[str, str]]:
    match, top = sight.match, sight.hand.top
    if isinstance(move, Draw) and bots.can_go_out(sight):
        draw = f"Take the {top.label}." if top and move.source == "discard" else "Draw from the stock."
        return [
            ("Go out", "After a draw you can get rid of every card, which is sure to win."),
            ("Draw", draw),
        ]
    if bots.may_drop(sight):
        verdict = "Drop." if isinstance(move, Drop) else "Play on."
        points = [("Weigh the drop", f"You may drop. {_prospects(sight)} {verdict}")]
    elif sight.hand.dropper is not None:
        points = [("Final turn", f"{match.name(sight.hand.dropper)} has dropped. Get as low as you can.")]
    else:
        points = [("Check the wait", explain_wait(match, sight.player))]
    if isinstance(move, Draw) and top and move.source == "discard":
        points.append(("Draw", f"Take the {top.label}: {bots.use_for(sight, top)}."))
    elif not isinstance(move, Drop):
        instead = "Draw from the stock." if isinstance(move, Draw) else "The stock is out, so play stops."
        points.append(("Draw", f"The discard is no help. {instead}"))
    return points


def _prospects(sight: PlayerView) -> str:
    rules = sight.match.rules
    if rules.drop_limit and total(sight.cards) > rules.drop_limit:
        return f"But over {rules.drop_limit}, a drop is caught."
    if not odds.were_fitted_for(rules):
        return "The odds of a drop are not known for these rules, so this is a guess."
    return f"It is {odds.in_words(bots.chance_now(sight))}."


def _after_drawing(sight: PlayerView, move: HandMove) -> list[tuple[str, str]]:
    look = "Look for a spread or a hit"
    if isinstance(move, LaySpread):
        return [(look, f"Spread {labels(move.cards)}. That sheds {total(move.cards)}.")]
    if isinstance(move, Hit):
        laid = sight.hand.spreads[move.spread]
        whose = "your own" if laid.owner == sight.player else f"{sight.match.name(laid.owner)}'s"
        return [(look, f"Hit {whose} {laid.spread.kind} with the {move.card.label}.")]
    assert isinstance(move, Discard) and move.card
    return [(look, "There is none."), ("Discard high", f"Throw the {move.card.label}.")]
