"""Handles recording the cash that players hand over, and removing such a record."""

from referee.rules.grammar import pluralize
from referee.rules.messages.amounts import stake_noun
from referee.rules.model.facts import PaymentRecorded, PaymentRemoved
from referee.rules.model.moves import MAX_CHIPS, Pay, Unpay
from referee.rules.model.results import Payment
from referee.rules.play import guards
from referee.rules.play.step_builder import StepBuilder
from referee.rules.refusals import Invalid


def pay(builder: StepBuilder, move: Pay) -> None:
    match = builder.match
    guards.require_phase(match, "between_hands", "over")
    if not match.has_chips:
        raise Invalid("chips", "this game isn't being played for money or chips.")
    guards.require_player(match, move.payer, "from")
    guards.require_player(match, move.payee, "to")
    if move.payer == move.payee:
        raise Invalid("to", "a payment is between two different players.")
    if not 1 <= move.chips <= MAX_CHIPS:
        raise Invalid("chips", "that amount is too small or too large for one payment.")
    payment = Payment(move.payer, move.payee, move.chips)
    builder.record(PaymentRecorded(payment, move.carried_to, move.carried_from))


def unpay(builder: StepBuilder, move: Unpay) -> None:
    match = builder.match
    guards.require_phase(match, "between_hands", "over")
    if not 0 <= move.payment < len(match.paid):
        count = pluralize(len(match.paid), "payment")
        raise Invalid("payment", f"there is no payment {move.payment}. This game has {count}.")
    rules = match.paid[move.payment].rules
    if not match.has_chips or match.rules.stake_unit != rules.stake_unit:
        raise Invalid("payment", f"this game isn't being played for {stake_noun(rules)} anymore.")
    builder.record(PaymentRemoved(move.payment))
