"""Which buttons a player gets. The rules are asked, so that no page or script has to know them."""

from referee.rules.messages.reasons import ENDINGS
from referee.rules.model.base_types import Ending
from referee.rules.model.moves import Discard, Drop, PassTo, Reveal
from referee.rules.model.state import Match
from referee.rules.play.decide import allows, decide, refusal_of
from referee.rules.play.legal import legal_moves
from referee.rules.play.overrides import OUTLIVE_A_DROP
from referee.rules.play.showdown import possible_totals
from referee.rules.refusals import MustWait


def moves_on_offer(match: Match, player: int) -> set[type]:
    """The kinds of move that this player could make now, or on their next turn if turns went untapped."""
    if match.hand is None:
        return set()
    kinds = {type(move) for move in legal_moves(match, player)} if player == match.hand.turn else set()
    if allows(match, Reveal(player, total=possible_totals(match.hand.seats[player])[0])):
        kinds.add(Reveal)
    if match.hand.turn is not None:
        ahead = decide(match, [PassTo(player)]).match
        kinds |= {type(move) for move in legal_moves(ahead, player)}
        if isinstance(refusal_of(ahead, Drop(player)), MustWait):  # To be refused, with the reason shown.
            kinds.add(Drop)
    return kinds | {PassTo} if Discard in kinds and player != match.hand.turn else kinds


def endings_in_use(match: Match) -> list[Ending]:
    """The ways in which a player can win a hand at this table."""
    rules = match.rules
    unused = {
        "redeal": True,
        "opening_tonk": not rules.opening_totals,
        "stock_out": rules.empty_stock == "redeal",
    }
    return [ending for ending in ENDINGS if not unused.get(ending)]


def endings_that_fit(match: Match, player: int) -> list[Ending]:
    """How this player can have won, given what has been entered of the hand."""
    hand = match.hand
    if hand is None or (hand.dropper is None and hand.turn is not None):
        return endings_in_use(match)
    if hand.dropper is None:
        return ["stock_out"]
    if player == hand.dropper:
        return ["drop"]
    return list(OUTLIVE_A_DROP) if match.rules.final_turns else ["caught"]
