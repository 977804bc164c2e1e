"""The dispute page. One form holds every question, and a verdict answers one, with or without a match."""

from dataclasses import dataclass
from urllib.parse import quote

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from referee.assist import disputes
from referee.matches.loaded_match import LoadedMatch
from referee.matches.rule_books import PRESET_BOOKS, have_same_settings
from referee.rules.model.base_types import MAX_SEATS, ShownHand
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Reveal
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid
from referee.web.context import household, is_visitor, match_service
from referee.web.pages.rules_form import usual_rules
from referee.web.pages.verdict_view import HIT_ORDINALS, MAX_TURNS, QUESTIONS, Dispute, IncompleteDispute

pages = Blueprint("dispute", __name__, url_prefix="/dispute")
_ROUTE = f"/<any({', '.join(QUESTIONS)}):question>"


@dataclass(frozen=True)
class RulesChoice:
    """House rules that the form offers. In a match there is only one choice."""

    key: str
    name: str
    rules: HouseRules


@pages.get(_ROUTE)
def page(question: str) -> str | Response:
    dispute = _read_dispute()
    if dispute.table and dispute.hand is None:  # Put the hand in the URL so that it survives reload and Back.
        hand = dispute.table.match.hand_number
        return redirect(url_for("dispute.page", question=question, match=dispute.table.id, hand=hand))
    books = {"": dispute.rules} if dispute.table else _rules_by_name()
    match = dispute.match or disputes.nameless_match(MAX_SEATS, dispute.rules)
    hit_turns = max(rules.hit_turns for rules in books.values())
    return render_template(
        "dispute.html",
        question=question,
        questions=QUESTIONS,
        table=dispute.table,
        match=match,
        for_hand=dispute.hand,
        dropper=_likely_dropper(match) if dispute.table else 0,
        shown=_shown_hands(dispute.table, match) if dispute.table else {},
        is_refereed=match.phase == "playing",
        choices=[RulesChoice(_rules_key(name), name, rules) for name, rules in books.items()],
        max_turns=MAX_TURNS * hit_turns,
        hit_ordinals=HIT_ORDINALS,
    )


@pages.post(_ROUTE)
def verdict(question: str) -> str:
    try:
        context = QUESTIONS[question](_read_dispute())
        return render_template("partials/verdict.html", question=question, **context)
    except IncompleteDispute as incomplete:
        return render_template("partials/verdict.html", question=None, incomplete=incomplete)


def _read_dispute() -> Dispute:
    if "match" in request.args:
        table = match_service().table(request.args["match"])
        hand = request.args.get("hand", 0, type=int)
        match = disputes.as_of_hand(table.match, hand)
        return Dispute(match.rules, table, hand if hand > 0 else None, match)
    if not (key := request.form.get("rules")):
        return Dispute(usual_rules())
    for name, rules in _rules_by_name().items():
        if _rules_key(name) == key:
            return Dispute(rules)
    raise Invalid("rules", "those house rules were changed or removed. Reload the page.")


def _rules_by_name() -> dict[str, HouseRules]:
    """Returns the rules to choose from when there is no match, with the household's usual rules first."""
    books, usual = PRESET_BOOKS if is_visitor() else household().rule_books.all(), usual_rules()
    named = {book.name: book.rules for book in books}
    same = (name for name in reversed(named) if have_same_settings(named[name], usual))
    return {next(same, "Our last rules"): usual} | named


def _rules_key(name: str) -> str:
    """Returns the name as one word, which the form's `data-when` conditions need."""
    return quote(name)


def _likely_dropper(match: Match) -> int | None:
    hand = match.hand
    if hand is None:
        return None
    return hand.turn if hand.dropper is None else hand.dropper


def _shown_hands(table: LoadedMatch, match: Match) -> dict[int, ShownHand]:
    """Returns the hands that were entered at this showdown, or else that the camera saw."""
    if match.hand is None:
        return {}
    offer = household().cameras.status(table.id).offer
    reveals = (move for move in (offer.moves if offer else ()) if isinstance(move, Reveal))
    seen: dict[int, ShownHand] = {move.player: move.cards or () for move in reveals}
    return seen | {player: seat.shown for player, seat in match.hand.seats.items() if seat.shown is not None}
