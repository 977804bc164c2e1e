"""Settling one question, with a match or without."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, render_template, request

from referee import rules as checks
from referee.matches.starting import remembered_rules
from referee.matches.table import Table
from referee.rules.checks import compare
from referee.rules.model.house_rules import PRESETS, HouseRules
from referee.rules.model.moves import Settle
from referee.rules.model.terms import FEWEST_SEATS, MOST_SEATS
from referee.rules.refusals import Invalid, Refusal
from referee.web.bodies import number
from referee.web.context import household, referee
from referee.web.pages import table_view
from referee.web.schemas.requests import DropQuestionSchema

MOST_TURNS, MOST_HITS = 12, 6

pages = Blueprint("dispute", __name__, url_prefix="/dispute")
Verdict = dict[str, Any]


class Unanswered(Exception):
    """The question is not complete yet; the message says what it lacks."""


def _drop(table: Table | None, rules: HouseRules) -> Verdict:
    order = table.match.order if table else range(_chosen("seats", FEWEST_SEATS, MOST_SEATS))
    names = [table.match.name(player) if table else f"Player {player + 1}" for player in order]
    hands = [number(request.form.get(f"hand{player}")) for player in order]
    dropper = request.form.get("dropper", -1, type=int)
    if None in hands:
        raise Unanswered("Enter each hand by its cards, its total or a photo.")
    if dropper not in order:
        raise Unanswered("Who dropped? Tap their name.")
    asked = DropQuestionSchema().load({"hands": hands, "dropper": order.index(dropper)})
    verdict = {"hand": compare(asked["hands"], asked["dropper"], rules), "names": names, "settle": None}
    if table and not table.match.over and not table.has_own_dealer:
        by_player = dict(zip(order, asked["hands"], strict=True))
        verdict["settle"] = Settle(dropper, table.match.by_player(by_player))
    return verdict


def _wait(_table: Table | None, rules: HouseRules) -> Verdict:
    turn = _chosen("turn", 1, MOST_TURNS)
    played = range(1, turn)
    hits = [had for had in played for _ in range(_chosen(f"hits{had}", 0, MOST_HITS))]
    spreads = [had for had in played if f"spread{had}" in request.form]
    return {"check": checks.check_wait(turn, hits, spreads=spreads, rules=rules)}


def _spread(_table: Table | None, rules: HouseRules) -> Verdict:
    return {"check": checks.check_spread(_cards("cards", "Enter the cards laid down."), rules=rules)}


def _hit(_table: Table | None, rules: HouseRules) -> Verdict:
    spread = _cards("cards", "Enter the spread. A photo may show the hit too.")
    if not request.form.get("card"):
        return {"check": None, "held": spread}
    card = checks.Card(request.form["card"])
    return {"check": checks.check_hit([each for each in spread if each != card], card, rules=rules)}


def _count(_table: Table | None, rules: HouseRules) -> Verdict:
    return {"check": checks.check_hand(_cards("cards", "Enter the hand."), rules=rules)}


_QUESTIONS: dict[str, Callable[[Table | None, HouseRules], Verdict]] = {
    "drop": _drop,
    "wait": _wait,
    "spread": _spread,
    "hit": _hit,
    "count": _count,
}
_ROUTE = f"/<any({', '.join(_QUESTIONS)}):question>"


@pages.get(_ROUTE)
def page(question: str) -> str:
    table = _table()
    return render_template(
        "dispute.html",
        question=question,
        questions=_QUESTIONS,
        table=table,
        rules=_rules(table),
        view=table_view,
        most_turns=MOST_TURNS,
        most_hits=MOST_HITS,
    )


@pages.post(_ROUTE)
def verdict(question: str) -> str:
    table = _table()
    try:
        answer = _QUESTIONS[question](table, _rules(table))
    except (Unanswered, Refusal) as lack:
        return render_template(
            "partials/verdict.html", question=None, lack=lack, refused=isinstance(lack, Refusal)
        )
    return render_template("partials/verdict.html", question=question, table=table, **answer)


def _table() -> Table | None:
    return referee().table(request.args["match"]) if "match" in request.args else None


def _rules(table: Table | None) -> HouseRules:
    return (
        table.match.rules
        if table
        else PRESETS.get(request.form.get("book", "")) or remembered_rules(household())
    )


def _cards(field: str, if_missing: str) -> tuple[checks.Card, ...]:
    cards = checks.parse_cards(request.form.get(field, ""))
    if not cards:
        raise Unanswered(if_missing)
    return cards


def _chosen(field: str, lowest: int, highest: int) -> int:
    chosen = request.form.get(field, lowest, type=int)
    if not lowest <= chosen <= highest:
        raise Invalid(field, f"must be from {lowest} to {highest}.")
    return chosen
