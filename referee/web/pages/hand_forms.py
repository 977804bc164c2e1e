"""Forms that correct a refereed hand."""

from dataclasses import dataclass
from typing import get_args

from flask import Blueprint, request

from referee.assist.tap_moves import Tap
from referee.matches.loaded_match import LoadedMatch
from referee.rules.messages.descriptions import describe_move
from referee.rules.model import moves
from referee.rules.model.state import Match
from referee.rules.model.waits import MAX_CORRECTED_WAIT
from referee.rules.play.decide import find_refusal
from referee.rules.play.guards import require_hand
from referee.rules.play.overrides import possible_counts
from referee.rules.refusals import Invalid
from referee.web.pages import form_fields, hand_view
from referee.web.pages.move_form import MoveForm

pages = Blueprint("hand_forms", __name__)
pages.add_app_template_global(hand_view.can_claim_opening)

_EDITABLE_MOVES = (*get_args(moves.TurnMove), moves.Reveal)


@dataclass(frozen=True)
class MoveRow:
    index: int
    move: moves.HandMove
    text: str
    is_editable: bool
    """Whether its cards or its player can be changed. Any move can be removed."""


@pages.app_template_global()
def moves_to_fix(match: Match) -> list[MoveRow]:
    """Returns the moves since the deal, newest first."""
    return [
        MoveRow(index, move, describe_move(move, match.names), isinstance(move, _EDITABLE_MOVES))
        for index, move in enumerate(match.current_hand.moves[1:], start=1)
    ][::-1]


def _read_deal(table: LoadedMatch) -> Tap:
    match, hands = table.match, form_fields.without_totals(form_fields.read_hands(table.match))
    deal = moves.Deal(
        form_fields.read_choice("dealer", match.order),
        form_fields.read_card("upcard", match.rules),
        match.by_player(hands) if hands else None,
    )
    return Tap((deal,), replace=0)


def _read_claims(table: LoadedMatch) -> Tap:
    hands = form_fields.without_totals(form_fields.read_hands(table.match))
    if not hands:
        raise Invalid("claims", "enter the hand of each player who called tonk.")
    return Tap((moves.OpeningTonk(tuple(moves.OpeningTonkClaim(*claim) for claim in hands.items())),))


def _read_correction(table: LoadedMatch) -> Tap:
    """The form sends only the fields that the user changed, so another phone's taps since then are kept."""
    match, hand = table.match, require_hand(table.match, "playing", "showdown")
    waits = {player: seat.wait for player, seat in hand.seats.items()}
    counts = {player: seat.count for player, seat in hand.seats.items()}
    new_waits, new_counts = {}, {}
    for player in match.order:
        if (field := f"wait{player}") in request.form:
            allowed = range(MAX_CORRECTED_WAIT + 1)
            new_waits[player] = form_fields.read_int(field, f"{match.name(player)}'s wait", allowed)
    for player in match.order:
        if (field := f"count{player}") in request.form:
            allowed = possible_counts(match, player)
            new_counts[player] = form_fields.read_int(field, f"{match.name(player)}'s cards", allowed)
    correction = moves.CorrectTracking(
        form_fields.read_choice("turn", match.order),
        match.by_player(waits | new_waits) if new_waits else None,
        match.by_player(counts | new_counts) if new_counts else None,
    )
    if correction == moves.CorrectTracking():
        raise Invalid("corrections", "you haven't changed anything yet.")
    return Tap((correction,))


FORMS = {
    "deal": MoveForm(_read_deal, lambda _: moves.RewriteHand((moves.Deal(),))),
    "claims": MoveForm(_read_claims, lambda _: moves.OpeningTonk(())),
    "correct": MoveForm(
        _read_correction,
        lambda _: moves.CorrectTracking(),
        context=lambda table: {
            "why_turn_stays": find_refusal(table.match, moves.CorrectTracking(turn=table.match.dealer))
        },
    ),
}
