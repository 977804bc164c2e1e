"""Settling one question, with a match or without."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from referee.assist import disputes
from referee.matches.rule_books import PRINTED, are_alike
from referee.matches.table import Table
from referee.rules import checks
from referee.rules.messages.reasons import reason
from referee.rules.model.base_types import MAX_SEATS, MIN_SEATS
from referee.rules.model.cards import Cards
from referee.rules.model.house_rules import MAX_HELD, HouseRules
from referee.rules.model.moves import Reveal
from referee.rules.model.spreads import MIN_SPREAD_SIZE
from referee.rules.model.state import Match
from referee.rules.refusals import Invalid
from referee.rules.text_format import count, listing
from referee.web.context import household, is_visitor, referee
from referee.web.pages import form_fields
from referee.web.pages.rules_form import usual_rules

MAX_TURNS, MAX_HITS = 12, 5

pages = Blueprint("dispute", __name__, url_prefix="/dispute")
Verdict = dict[str, Any]


@dataclass(frozen=True)
class Dispute:
    rules: HouseRules
    table: Table | None = None
    hand: int | None = None
    """The hand of that match for which the page was opened."""
    match: Match | None = None
    """With the seats and rules of that hand."""


@dataclass(frozen=True)
class ReplyButton:
    """A button that fills in a hidden field. The value depends on what was asked, so a change asks again."""

    label: str
    field: str
    value: str

    @property
    def is_given(self) -> bool:
        return request.form.get(self.field) == self.value


class IncompleteDispute(Exception):
    """The dispute cannot be ruled on yet. The message says what is missing."""

    def __init__(self, message: str, reply: ReplyButton | None = None, *, is_question: bool = False) -> None:
        super().__init__(message)
        self.reply, self.is_question = reply, is_question


def _drop(dispute: Dispute) -> Verdict:
    seats = form_fields.chosen("seats", range(MIN_SEATS, MAX_SEATS + 1)) or MIN_SEATS
    table, match = dispute.table, dispute.match or disputes.nameless_match(seats, dispute.rules)
    hands, dropper = form_fields.hands(match), form_fields.chosen("dropper", match.order)
    if len(hands) < len(match.order):
        only = ReplyButton("Rule on only the hands entered", "only", " ".join(map(str, hands)))
        could_rule = dropper in hands and len(hands) >= MIN_SEATS
        if not (could_rule and only.is_given):
            by = "its cards or its total" if is_visitor() else "its cards, its total or a photo"
            raise IncompleteDispute(f"Enter each hand by {by}.", only if could_rule else None)
    if dropper is None:
        raise IncompleteDispute("Who dropped? Tap their name.")
    if doubt := disputes.missing_cards(match, hands):
        _ask(
            f"{doubt} Is a card missing? If so, add it above.",
            ReplyButton("No card is missing", "counted", doubt),
        )
    drop = disputes.settled(match, dispute.hand, dropper, hands)
    if drop.left_out:
        who, total = listing(map(match.name, drop.left_out)), disputes.total_to_exceed(drop.hand)
        answer = f"Yes, {who} had more than {total}"
        _ask(
            f"{reason(drop.hand.result, match.names, drop.left_out)} "
            f"Did {who} have more than {total}? If not, enter the total above.",
            ReplyButton(answer, "higher", answer),
        )
    can_score = table and not table.has_own_dealer
    scoring = disputes.scoring_options(table.match, dispute.hand, drop) if table and can_score else None
    return {
        "drop": drop,
        "names": match.names,
        "table": table,
        "scoring": scoring or disputes.ScoringOptions(),
    }


def _ask(question: str, reply: ReplyButton) -> None:
    if not reply.is_given:
        raise IncompleteDispute(question, reply, is_question=True)


def _wait(dispute: Dispute) -> Verdict:
    hits, since = (form_fields.chosen(field, range(MAX_HITS + 1)) for field in ("hits", "since"))
    turn, spread = (form_fields.chosen(field, range(1, MAX_TURNS + 1)) for field in ("turn", "spread"))
    if hits and since is None:
        raise IncompleteDispute("Say how many turns they have had since.")
    if turn is None and dispute.rules.opening_wait:
        raise IncompleteDispute("Choose which round it is.")
    # They laid the spread on a turn before it was hit.
    earliest = max((since or 0) + 2 if hits else 1, (spread or 0) + 1)
    if turn is not None and turn < earliest:
        raise Invalid("turn", f"for all that to have happened, it must be round {earliest} or later.")
    now = turn or earliest
    had = [now - 1 - (since or 0)] * (hits or 0)
    check = checks.check_wait(now, had, spreads=[now - spread] if spread else [], rules=dispute.rules)
    if turn is None:  # The reason would count turns from a round that nobody named.
        reason = (
            f"They must wait {count(check.wait, 'more turn')}." if check.wait else "Nothing makes them wait."
        )
        check = checks.WaitCheck(check.may_drop, check.wait, reason)
    return {"check": check}


def _spread(dispute: Dispute) -> Verdict:
    return {"check": checks.check_spread(_cards("Enter the cards laid down."), rules=dispute.rules)}


def _hit(dispute: Dispute) -> Verdict:
    spread, card = _cards("Enter the spread. A photo may show the hit too."), form_fields.card("card")
    may_hold_the_hit = len(spread) > MIN_SPREAD_SIZE
    if card is None and may_hold_the_hit:
        return {"check": None, "held": spread}
    if card is None:
        raise IncompleteDispute("Enter the card that hits it.")
    if card in spread and not may_hold_the_hit:
        raise Invalid("card", f"{card.label} is already in the spread.")
    return {"check": checks.check_hit([each for each in spread if each != card], card, rules=dispute.rules)}


def _count(dispute: Dispute) -> Verdict:
    cards, most = _cards("Enter the hand."), dispute.rules.hand_size + 1
    too_many = f"{len(cards)} cards are too many for one hand, which holds at most {most} after a draw."
    if len(cards) > MAX_HELD:
        raise Invalid("cards", f"{too_many} Enter one hand at a time.")
    # A family that deals seven or nine may not have said so.
    return {"check": checks.check_hand(cards, rules=dispute.rules), "warning": too_many * (len(cards) > most)}


_QUESTIONS: dict[str, Callable[[Dispute], Verdict]] = {
    "drop": _drop,
    "wait": _wait,
    "spread": _spread,
    "hit": _hit,
    "count": _count,
}
_ROUTE = f"/<any({', '.join(_QUESTIONS)}):question>"


@pages.get(_ROUTE)
def page(question: str) -> str | Response:
    dispute = _dispute()
    if dispute.table and dispute.hand is None:  # In the address, the hand outlasts a reload and going Back.
        hand = dispute.table.match.hand_number
        return redirect(url_for("dispute.page", question=question, match=dispute.table.id, hand=hand))
    return render_template(
        "dispute.html",
        question=question,
        questions=_QUESTIONS,
        table=dispute.table,
        match=dispute.match,
        for_hand=dispute.hand,
        seen=_seen_by_camera(dispute.table) if dispute.table else {},
        rules=dispute.rules,
        books={} if dispute.table else _books(),
        book=_book_chosen(),
        most_turns=MAX_TURNS,
        most_hits=MAX_HITS,
    )


@pages.post(_ROUTE)
def verdict(question: str) -> str:
    try:
        return render_template("partials/verdict.html", question=question, **_QUESTIONS[question](_dispute()))
    except IncompleteDispute as lack:
        return render_template("partials/verdict.html", question=None, lack=lack)


def _dispute() -> Dispute:
    if "match" in request.args:
        table = referee().table(request.args["match"])
        hand = request.args.get("hand", 0, type=int)
        match = disputes.as_of_hand(table.match, hand)
        return Dispute(match.rules, table, hand if hand > 0 else None, match)
    return Dispute(_books().get(_book_chosen()) or usual_rules())


def _books() -> dict[str, HouseRules]:
    """For a dispute with no match, with the household's usual rules first."""
    named = {book.name: book.rules for book in (PRINTED if is_visitor() else household().rule_books.all())}
    usual = next(
        (name for name in reversed(named) if are_alike(named[name], usual_rules())), "Our last rules"
    )
    return {usual: usual_rules()} | named


def _book_chosen() -> str:
    """It is in a cookie, because it decides which questions each tab asks."""
    return unquote(request.cookies.get("tonk_book", ""))


def _seen_by_camera(table: Table) -> dict[int, Cards]:
    offer = household().cameras.status(table.id).offer
    return {
        move.player: move.cards or () for move in (offer.moves if offer else ()) if isinstance(move, Reveal)
    }


def _cards(if_missing: str) -> Cards:
    if cards := form_fields.cards("cards"):
        return cards
    raise IncompleteDispute(if_missing)
