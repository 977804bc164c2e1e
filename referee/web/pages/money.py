"""Marking payments, cashing out, and carrying unpaid money into the next game."""

from flask import Blueprint, Response, render_template, request, url_for
from msgspec.structs import replace

from referee.errors import NotFound
from referee.matches import settling
from referee.matches.steps import Submission
from referee.rules.messages.amounts import describe_payment
from referee.rules.model.base_types import MIN_SEATS
from referee.rules.model.results import Payment
from referee.rules.refusals import Invalid
from referee.rules.scoring.match_winner import leader
from referee.web.context import badges, household, match_service
from referee.web.pages import form_fields
from referee.web.pages.settle_view import build_settle_up, describe_debts, describe_unpaid, explain_balance
from referee.web.pages.typed_amounts import parse_amount
from referee.web.polling import poll_response
from referee.web.request_body import json_body, json_submission, parse_int
from referee.web.responses import as_json, form_success
from referee.web.schemas.requests import VersionedSchema

pages = Blueprint("money", __name__, url_prefix="/matches/<match_id>")


@pages.get("/cash-out")
def cash_out(match_id: str) -> str:
    """Lists the players, or with `?player=`, shows what that one owes or is owed."""
    return _render(match_id)


@pages.get("/cash-out/now")
def now(match_id: str) -> Response:
    name = f"cash out {match_id} {request.args.get('player', type=int)}"
    return poll_response(name, lambda: _render(match_id, fragment=True))


@pages.post("/<any(pay, unpay):action>")
def mark(match_id: str, action: str) -> Response:
    submission = _submission(match_id)
    payer, payee, chips, seen = map(_read_number, ("payer", "payee", "chips", "seen"))
    payment, is_paid = Payment(payer, payee, chips), action == "pay"
    is_changed = settling.set_paid(household(), match_id, payment, is_paid, seen, submission)
    return as_json(
        {"notice": "" if is_changed else f"That was already {'marked' if is_paid else 'unmarked'}."}
    )


@pages.post("/pay-part")
def pay_part(match_id: str) -> Response:
    match = match_service().table(match_id).match
    chips = parse_amount("amount", request.form.get("amount", ""), match.rules.stake_unit, match.currency)
    payment = Payment(_read_number("payer"), _read_number("payee"), chips)
    settling.pay_part(household(), match_id, payment, form_fields.submission())
    return as_json({"notice": f"{describe_payment(payment, match, 'paid')}."})


@pages.post("/rematch-with-debts")
def rematch(match_id: str) -> Response:
    rematch_id = settling.rematch_with_debts(household(), match_id, _submission(match_id))
    return form_success(url_for("table.page", match_id=rematch_id))


@pages.post("/earlier-debts")
def carry_in(match_id: str) -> Response:
    settling.carry_earlier_debts(household(), match_id, _submission(match_id))
    return as_json({"notice": "Carried over."})


def _submission(match_id: str) -> Submission:
    """Drops the version, since each of these routes checks that what it changes is still owed."""
    match_service().table(match_id)  # A missing match is a 404, whatever the body.
    return replace(json_submission(VersionedSchema().load(json_body())), version=None)


def _read_number(name: str) -> int:
    number = parse_int(request.args.get(name))
    if not isinstance(number, int):
        raise Invalid(name, "the app couldn't read that payment. Reload the page and try again.")
    return number


def _render(match_id: str, **options: bool) -> str:
    table, player = match_service().table(match_id), request.args.get("player", type=int)
    match = table.match
    if player not in (None, *range(len(match.players))):
        raise NotFound("That player isn't in this game.")
    staying = [each for each in match.order if each != player]
    can_leave = player in match.order and len(staying) >= MIN_SEATS and match.phase == "between_hands"
    settle_up, everyone = build_settle_up(table, player), range(len(match.players))
    return render_template(
        "table/cash_out.html",
        table=table,
        match=match,
        players=badges(match.players),
        player=player,
        tabs=[describe_unpaid(match, each) for each in everyone],
        explanations=[explain_balance(match, each) for each in everyone],
        settle_up=settle_up,
        still_owed=describe_debts(match, settle_up.debts),
        leader=leader(match),
        leave_tap={"moves": [{"type": "seat", "order": staying}]} if can_leave else None,
        **options,
    )
