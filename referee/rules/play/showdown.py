"""Handles revealed hands, and ends the hand when all of them are known."""

from msgspec.structs import replace

from referee.rules.grammar import pluralize
from referee.rules.model.base_types import ShownHand
from referee.rules.model.facts import Revealed
from referee.rules.model.moves import Reveal, StockOut
from referee.rules.model.state import Match, total_of
from referee.rules.play import guards
from referee.rules.play.card_locations import count_free_jokers, require_could_hold
from referee.rules.play.step_builder import StepBuilder
from referee.rules.refusals import AlreadyShown, ImpossibleTotal
from referee.rules.scoring.hand_winner import judge_showdown


def reveal(builder: StepBuilder, move: Reveal) -> None:
    match = builder.match
    if move.total is not None:
        guards.require_total(move.total, match.rules, "total")
    guards.require_seated(match, move.player)
    if not (match.hand and match.hand.dropper == move.player):
        guards.require_phase(match, "showdown")
    seat, name = builder.hand.seats[move.player], match.name(move.player)
    if seat.shown is not None:
        raise AlreadyShown(f"{name} already showed {total_of(seat.shown, match.rules)}.", player=move.player)
    require_could_show(match, move.player, move.cards or move.total or 0)
    builder.record(Revealed(move.player, move.cards, move.total))
    end_hand_if_all_shown(builder)


def require_could_show(match: Match, player: int, shown: ShownHand) -> None:
    """Refuses cards or a total that cannot be the player's entire hand."""
    seat = match.current_hand.seats[player]
    if isinstance(shown, tuple):
        require_could_hold(match, player, shown, whole_hand=True)
    elif shown not in (possible := possible_totals(match, player)):
        span = f"from {possible[0]} to {possible[-1]}" if len(possible) > 1 else possible[0]
        holds = f"{match.name(player)} has {pluralize(seat.count, 'card')}"
        raise ImpossibleTotal(f"{holds}, so the count has to be {span}, not {shown}.", player=player)


def possible_totals(match: Match, player: int) -> range:
    seat, rules = match.current_hand.seats[player], match.rules
    known, unseen = rules.total(seat.known), rules.total_range(seat.unseen, count_free_jokers(match))
    return range(known + unseen.start, known + unseen.stop)


def end_hand_if_all_shown(builder: StepBuilder) -> None:
    match, hand = builder.match, builder.hand
    if hand.turn is not None or any(seat.shown is None for seat in hand.seats.values()):
        return
    hands = match.by_player({player: seat.shown for player, seat in hand.seats.items()})
    result = judge_showdown(hands, hand.dropper, match.order, match.dealer, match.rules)
    if hand.dropper is not None and any(isinstance(move, StockOut) for move in hand.moves):
        result = replace(result, house=(*result.house, "stock_out_in_final_turn"))
    builder.end_hand(result)
