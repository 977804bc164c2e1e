"""A turn: a drop, or else a draw, any spreads and hits, and a discard."""

from msgspec.structs import replace

from referee.rules.messages.wait_reasons import explain_wait
from referee.rules.model import facts, moves, spreads, waits
from referee.rules.model.base_types import Ending
from referee.rules.model.results import Rule
from referee.rules.play import guards
from referee.rules.play.card_locations import could_hold, not_elsewhere
from referee.rules.play.showdown import rule_if_all_shown
from referee.rules.play.step_builder import StepBuilder
from referee.rules.refusals import CardElsewhere, Invalid, MustWait, StockEmpty
from referee.rules.scoring.wins import scored
from referee.rules.text_format import count


def draw(draft: StepBuilder, move: moves.Draw) -> None:
    hand = guards.at_start_of_turn(draft.match, move.player, "a draw")
    stock = hand.stock
    if move.source == "stock" and stock is not None:
        if stock == 0:
            raise StockEmpty("The stock is empty. Take the discard, drop, or have everyone show.")
        stock -= 1
    if move.card and move.source == "discard" and hand.top:
        if move.card != hand.top:
            raise CardElsewhere(f"The top discard is {hand.top.label}, not {move.card.label}.", card=hand.top)
    elif move.card:
        not_elsewhere(draft.match, [move.card])
    wait = waits.after_draws(hand.seats[move.player].wait)
    draft.record(facts.Drew(move.player, wait, stock, move.source, move.card))


def lay_spread(draft: StepBuilder, move: moves.LaySpread) -> None:
    begin_turn(draft, move.player)
    rules = draft.match.rules
    spread = spreads.lay(move.cards, rules)
    could_hold(draft.match, move.player, move.cards)
    draft.record(facts.SpreadLaid(move.player, spread))
    wait = waits.after_spread(draft.hand.seats[move.player].wait, rules)
    _raise_wait(draft, move.player, wait, waits.WaitCause("spread"))
    _tonk_out_if_empty(draft, move.player)


def hit(draft: StepBuilder, move: moves.Hit) -> None:
    begin_turn(draft, move.player)
    match, hand = draft.match, draft.hand
    if move.spread >= len(hand.spreads):
        raise Invalid(
            "spread", f"there is no spread {move.spread}: {count(len(hand.spreads), 'spread')} laid."
        )
    laid = hand.spreads[move.spread]
    could_hold(match, move.player, (move.card,))
    spread = spreads.extend(laid.spread, move.card, match.rules, match.name(laid.owner))
    draft.record(facts.SpreadHit(move.player, move.spread, move.card, spread))
    if laid.owner != move.player:
        wait = waits.after_hit(hand.seats[laid.owner].wait, match.rules)
        _raise_wait(draft, laid.owner, wait, waits.WaitCause("hit", by=move.player))
    _tonk_out_if_empty(draft, move.player)


def discard(draft: StepBuilder, move: moves.Discard) -> None:
    begin_turn(draft, move.player)
    if move.card:
        could_hold(draft.match, move.player, (move.card,))
    draft.record(facts.Discarded(move.player, move.card))
    if draft.hand.seats[move.player].count == 0:
        _go_out(draft, move.player, "last_card", "out_by_discard")
    else:
        following = draft.match.left_of(move.player)
        _pass_turn(draft, None if following == draft.hand.dropper else following)


def pass_to(draft: StepBuilder, move: moves.PassTo) -> None:
    guards.seated(draft.match, move.player)
    guards.in_phase(draft.match, "playing")
    while (hand := draft.match.hand) and hand.turn is not None and (hand.turn != move.player or hand.drawn):
        discard(draft, moves.Discard(hand.turn))


def drop(draft: StepBuilder, move: moves.Drop) -> None:
    match = draft.match
    guards.no_drop_yet(match)
    seat = guards.at_start_of_turn(match, move.player, "a drop").seats[move.player]
    if seat.wait:
        why = explain_wait(match, move.player)
        raise MustWait(why, player=move.player, wait=seat.wait)
    draft.record(facts.Dropped(move.player))
    _pass_turn(draft, match.left_of(move.player) if match.rules.final_turns else None)


def stock_out(draft: StepBuilder, move: moves.StockOut) -> None:
    guards.at_start_of_turn(draft.match, move.player, "calling the stock out")
    draft.record(facts.StockRanOut(move.player))
    if draft.match.rules.empty_stock == "redeal" and draft.hand.dropper is None:
        draft.end_hand(scored("redeal", (), "stock_ran_out", draft.match.rules, ["empty_stock"]))
    else:
        _pass_turn(draft, None)


def begin_turn(draft: StepBuilder, player: int) -> None:
    """A spread, hit or discard with no draw before it implies one, from an unknown source."""
    hand = guards.on_turn(draft.match, player)
    if not hand.drawn:
        draft.record(facts.Drew(player, waits.after_draws(hand.seats[player].wait)))


def _raise_wait(draft: StepBuilder, player: int, wait: int, cause: waits.WaitCause) -> None:
    if wait > draft.hand.seats[player].wait:
        draft.record(facts.WaitRaised(player, wait, cause))


def _tonk_out_if_empty(draft: StepBuilder, player: int) -> None:
    if draft.hand.seats[player].count == 0:
        _go_out(draft, player, "tonk_out", "out_by_laying")


def _go_out(draft: StepBuilder, player: int, ending: Ending, rule: Rule) -> None:
    draft.end_hand(replace(scored(ending, [player], rule, draft.match.rules), dropper=draft.hand.dropper))


def _pass_turn(draft: StepBuilder, to: int | None) -> None:
    draft.record(facts.TurnPassed(to))
    rule_if_all_shown(draft)
