"""Handles the moves of a turn: either a drop, or a draw, any spreads and hits, and a discard."""

from msgspec.structs import replace

from referee.rules.grammar import pluralize
from referee.rules.messages.reasons import explain_wait
from referee.rules.model import facts, moves, spreads, waits
from referee.rules.model.base_types import Ending
from referee.rules.model.results import ReasonCode
from referee.rules.play import guards
from referee.rules.play.card_locations import require_could_hold, require_not_elsewhere
from referee.rules.play.showdown import end_hand_if_all_shown
from referee.rules.play.step_builder import StepBuilder
from referee.rules.refusals import CardElsewhere, Invalid, MustWait, StockEmpty
from referee.rules.scoring.hand_winner import make_result


def draw(builder: StepBuilder, move: moves.Draw) -> None:
    hand = guards.require_turn_start(builder.match, move.player, "draw")
    stock = hand.stock
    if move.source == "stock" and stock is not None:
        if stock == 0:
            raise StockEmpty("There's nothing left to draw. Take the discard, drop, or have everyone show.")
        stock -= 1
    if move.card and move.source == "discard" and hand.top:
        if move.card != hand.top:
            raise CardElsewhere(f"The top discard is {hand.top.label}, not {move.card.label}.", card=hand.top)
    elif move.card:
        require_not_elsewhere(builder.match, (move.card,))
    wait = waits.after_draws(hand.seats[move.player].wait)
    builder.record(facts.Drew(move.player, wait, stock, move.source, move.card))


def lay_spread(builder: StepBuilder, move: moves.LaySpread) -> None:
    begin_turn(builder, move.player)
    rules = builder.match.rules
    spread = spreads.make_spread(move.cards, rules)
    require_could_hold(builder.match, move.player, move.cards)
    builder.record(facts.SpreadLaid(move.player, spread))
    wait = waits.after_spread(builder.hand.seats[move.player].wait, rules)
    _raise_wait(builder, move.player, wait, waits.WaitCause("spread"))
    _go_out_if_empty(builder, move.player, "tonk_out", "out_by_laying")


def hit(builder: StepBuilder, move: moves.Hit) -> None:
    begin_turn(builder, move.player)
    match, hand = builder.match, builder.hand
    if move.spread >= len(hand.spreads):
        raise Invalid(
            "spread",
            f"there is no spread {move.spread}. The table has {pluralize(len(hand.spreads), 'spread')}.",
        )
    laid = hand.spreads[move.spread]
    require_could_hold(match, move.player, (move.card,))
    spread = spreads.extend_spread(laid.spread, move.card, match.rules, match.name(laid.owner))
    builder.record(facts.SpreadHit(move.player, move.spread, move.card, spread))
    if laid.owner != move.player:
        wait = waits.after_hit(hand.seats[laid.owner].wait, match.rules)
        _raise_wait(builder, laid.owner, wait, waits.WaitCause("hit", by=move.player))
    _go_out_if_empty(builder, move.player, "tonk_out", "out_by_laying")


def discard(builder: StepBuilder, move: moves.Discard) -> None:
    begin_turn(builder, move.player)
    if move.card:
        require_could_hold(builder.match, move.player, (move.card,))
    builder.record(facts.Discarded(move.player, move.card))
    _go_out_if_empty(builder, move.player, "last_card", "out_by_discard")
    if builder.match.hand:
        next_player = builder.match.left_of(move.player)
        _pass_turn(builder, None if next_player == builder.hand.dropper else next_player)


def pass_to(builder: StepBuilder, move: moves.PassTo) -> None:
    guards.require_seated(builder.match, move.player)
    guards.require_phase(builder.match, "playing")
    while (hand := builder.match.hand) and hand.turn is not None and (hand.turn != move.player or hand.drawn):
        discard(builder, moves.Discard(hand.turn))


def drop(builder: StepBuilder, move: moves.Drop) -> None:
    match = builder.match
    guards.require_no_drop(match)
    seat = guards.require_turn_start(match, move.player, "drop").seats[move.player]
    if seat.wait:
        raise MustWait(explain_wait(match, move.player), player=move.player, wait=seat.wait)
    builder.record(facts.Dropped(move.player))
    _pass_turn(builder, match.left_of(move.player) if match.rules.final_turns else None)


def stock_out(builder: StepBuilder, move: moves.StockOut) -> None:
    guards.require_turn_start(builder.match, move.player, "call the deck empty")
    builder.record(facts.StockRanOut(move.player))
    if builder.match.rules.empty_stock == "redeal" and builder.hand.dropper is None:
        builder.end_hand(make_result("redeal", (), "stock_ran_out", builder.match.rules, ["empty_stock"]))
    else:
        _pass_turn(builder, None)


def begin_turn(builder: StepBuilder, player: int) -> None:
    """Records an implied draw from an unknown source if the player has not drawn yet."""
    hand = guards.require_turn(builder.match, player)
    if not hand.drawn:
        builder.record(facts.Drew(player, waits.after_draws(hand.seats[player].wait)))


def _raise_wait(builder: StepBuilder, player: int, wait: int, cause: waits.WaitCause) -> None:
    if wait > builder.hand.seats[player].wait:
        builder.record(facts.WaitRaised(player, wait, cause))


def _go_out_if_empty(builder: StepBuilder, player: int, ending: Ending, rule: ReasonCode) -> None:
    if builder.hand.seats[player].count == 0:
        result = make_result(ending, [player], rule, builder.match.rules)
        builder.end_hand(replace(result, dropper=builder.hand.dropper))


def _pass_turn(builder: StepBuilder, to: int | None) -> None:
    builder.record(facts.TurnPassed(to))
    end_hand_if_all_shown(builder)
