"""Asks the rules which moves and endings are available, so that pages do not have to know the rules."""

from referee.rules.messages.reasons import ENDING_LABELS
from referee.rules.model.base_types import Ending
from referee.rules.model.moves import Discard, Drop, PassTo, Reveal
from referee.rules.model.state import Match
from referee.rules.play.decide import decide, find_refusal, is_legal, legal_moves
from referee.rules.play.overrides import ENDINGS_THAT_BEAT_A_DROP
from referee.rules.play.showdown import possible_totals
from referee.rules.refusals import MustWait


def available_move_types(match: Match, player: int) -> set[type]:
    """Returns the types of move that the player could make now, or next turn if turns went untapped."""
    if match.hand is None:
        return set()
    kinds = {type(move) for move in legal_moves(match, player)} if player == match.hand.turn else set()
    if is_legal(match, Reveal(player, total=possible_totals(match, player)[0])):
        kinds.add(Reveal)
    if match.hand.turn is not None:
        ahead = decide(match, [PassTo(player)]).match
        kinds |= {type(move) for move in legal_moves(ahead, player)}
        if isinstance(find_refusal(ahead, Drop(player)), MustWait):  # Offered, so that a tap shows why not.
            kinds.add(Drop)
    return kinds | {PassTo} if Discard in kinds and player != match.hand.turn else kinds


def endings_in_use(match: Match) -> list[Ending]:
    """Returns the ways to win a hand under the match's rules."""
    rules = match.rules
    unused = {
        "redeal": True,
        "opening_tonk": not rules.opening_totals,
        "stock_out": rules.empty_stock == "redeal",
    }
    return [ending for ending in ENDING_LABELS if not unused.get(ending)]


def endings_that_fit(match: Match, player: int) -> list[Ending]:
    """Returns the ways that this player can have won, given the moves entered so far."""
    hand = match.hand
    if hand is None or (hand.dropper is None and hand.turn is not None):
        return endings_in_use(match)
    if hand.dropper is None:
        return ["stock_out"]
    if player == hand.dropper:
        return ["drop"]
    return list(ENDINGS_THAT_BEAT_A_DROP) if match.rules.final_turns else ["caught"]
