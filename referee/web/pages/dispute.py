"""Settling one question, with a match or without."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from referee.assist import disputes
from referee.matches.rule_books import PRINTED, are_alike
from referee.matches.table import Table
from referee.rules import checks
from referee.rules.english import count
from referee.rules.model.cards import Cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.moves import Reveal
from referee.rules.model.spreads import SMALLEST
from referee.rules.model.terms import FEWEST_SEATS, MOST_SEATS, Shown
from referee.rules.refusals import Invalid
from referee.web.context import household, is_visitor, referee
from referee.web.pages import forms, table_view
from referee.web.pages.rules_form import usual_rules

MOST_TURNS, MOST_HITS = 12, 5

pages = Blueprint("dispute", __name__, url_prefix="/dispute")
Verdict = dict[str, Any]


@dataclass(frozen=True)
class Dispute:
    table: Table | None
    hand: int | None
    """The hand of that match for which the page was opened."""
    rules: HouseRules


class Unanswered(Exception):
    """The question is not complete yet; the message says what it lacks."""

    def __init__(self, lack: str, only: str | None = None) -> None:
        """`only` names the hands entered so far, if those could be ruled on alone."""
        super().__init__(lack)
        self.only = only


def _drop(dispute: Dispute) -> Verdict:
    table, seats = dispute.table, forms.chosen("seats", range(FEWEST_SEATS, MOST_SEATS + 1)) or FEWEST_SEATS
    match = table.match if table else disputes.nameless_match(seats, dispute.rules)
    hands, dropper = forms.hands(match), forms.chosen("dropper", match.order)
    only = " ".join(map(str, hands))  # If another hand is entered or removed, the table is asked again.
    if len(hands) < len(match.order) and not (request.form.get("only") == only and _could_do(hands, dropper)):
        by = "its cards or its total" if is_visitor() else "its cards, its total or a photo"
        raise Unanswered(f"Enter each hand by {by}.", only if _could_do(hands, dropper) else None)
    if dropper is None:
        raise Unanswered("Who dropped? Tap their name.")
    may_tally = bool(table and not match.over and not table.has_own_dealer)
    return {
        "drop": disputes.settled(match, dispute.hand, dropper, hands),
        "names": match.names,
        "may_tally": may_tally,
    }


def _could_do(hands: Mapping[int, Shown], dropper: int | None) -> bool:
    return dropper in hands and len(hands) >= FEWEST_SEATS


def _wait(dispute: Dispute) -> Verdict:
    hits, since = (forms.chosen(field, range(MOST_HITS + 1)) for field in ("hits", "since"))
    turn, spread = (forms.chosen(field, range(1, MOST_TURNS + 1)) for field in ("turn", "spread"))
    if hits and since is None:
        raise Unanswered("Say how many turns they have had since.")
    if turn is None and dispute.rules.opening_wait:
        raise Unanswered("Choose which round it is.")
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
    spread, card = _cards("Enter the spread. A photo may show the hit too."), forms.card("card")
    may_hold_the_hit = len(spread) > SMALLEST
    if card is None and may_hold_the_hit:
        return {"check": None, "held": spread}
    if card is None:
        raise Unanswered("Enter the card that hits it.")
    if card in spread and not may_hold_the_hit:
        raise Invalid("card", f"{card.label} is already in the spread.")
    return {"check": checks.check_hit([each for each in spread if each != card], card, rules=dispute.rules)}


def _count(dispute: Dispute) -> Verdict:
    return {"check": checks.check_hand(_cards("Enter the hand."), rules=dispute.rules)}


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
        for_hand=dispute.hand,
        seen=_seen_by_camera(dispute.table) if dispute.table else {},
        rules=dispute.rules,
        books={} if dispute.table else _books(),
        book=_book_chosen(),
        view=table_view,
        most_turns=MOST_TURNS,
        most_hits=MOST_HITS,
    )


@pages.post(_ROUTE)
def verdict(question: str) -> str:
    try:
        return render_template("partials/verdict.html", question=question, **_QUESTIONS[question](_dispute()))
    except Unanswered as lack:
        return render_template("partials/verdict.html", question=None, lack=lack)


def _dispute() -> Dispute:
    if "match" in request.args:
        table = referee().table(request.args["match"])
        hand = request.args.get("hand", 0, type=int)
        return Dispute(table, hand if hand > 0 else None, table.match.rules)
    return Dispute(None, None, _books().get(_book_chosen()) or usual_rules())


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
    if cards := forms.cards("cards"):
        return cards
    raise Unanswered(if_missing)
