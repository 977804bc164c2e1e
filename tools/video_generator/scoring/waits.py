"""The waits that a follower's moves lead to, by the rules."""

from collections.abc import Sequence

from referee.rules.model.cards import parse_cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Deal, Discard, Drop, HandMove, Hit, LaySpread
from referee.rules.model.state import Hand
from referee.rules.play.decide import decide
from referee.rules.refusals import Refusal
from tonk_school.simulate import new_bot_match
from tools.video_generator.scoring.lines import Line

_PLAYS = ("spread", "hit", "discard", "drop")


def final_waits(lines: Sequence[Line], players: int, preset: str, dealer: int) -> tuple[int, ...] | None:
    """None if the rules refuse a move, or if play does not end: waits of zero are not right by default."""
    match = decide(new_bot_match(players, HouseRules.of(preset), dealer), [Deal()]).match
    for line in (line for line in lines if line.type in _PLAYS):
        if match.hand is None or line.player is None:
            return None
        try:
            match = decide(match, _moves(match.hand, line, line.player)).match
        except Refusal:
            return None
    hand = match.hand or match.finished[-1].play
    if hand is None or match.phase == "playing":
        return None
    return tuple(hand.seats[player].wait for player in match.order)


def _moves(hand: Hand, line: Line, player: int) -> list[HandMove]:
    cards = parse_cards(line.cards or ())
    if line.type == "hit":
        # From five cards a second spread goes out, so an owner has one at most.
        owned = (number for number, laid in enumerate(hand.spreads) if laid.owner == line.owner)
        spread = next(owned, len(hand.spreads))
        return [Hit(player, spread, card) for card in cards]
    if line.type == "spread":
        return [LaySpread(player, cards)]
    return [Drop(player) if line.type == "drop" else Discard(player, cards[0] if cards else None)]
