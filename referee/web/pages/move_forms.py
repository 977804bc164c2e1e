"""The rarer moves, each with a page of its own, behind the menu."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for

from referee.rules.model.moves import Correct
from referee.rules.model.state import Match
from referee.rules.play.decide import allows
from referee.store.names import clean_name, name_key
from referee.web.bodies import form_numbers
from referee.web.context import household, referee
from referee.web.pages import forms, table_view
from referee.web.pages.forms import take_tap
from referee.web.responses import done

pages = Blueprint("move_forms", __name__, url_prefix="/matches/<match_id>")
Json = dict[str, Any]


def _deal(match: Match) -> Json:
    hands = forms.by_player("hand", len(match.players))
    named = {"upcard": request.form.get("upcard"), "hands": hands if any(hands) else None}
    return {"type": "deal", **form_numbers("dealer"), **{key: value for key, value in named.items() if value}}


def _claims(match: Match) -> Json:
    hands = enumerate(forms.by_player("hand", len(match.players)))
    return {"type": "opening_tonk", "claims": [{"player": p, "cards": cards} for p, cards in hands if cards]}


def _result(_match: Match) -> Json:
    return {"type": "result", **forms.result_sent()}


def _correct(match: Match) -> Json:
    """Only what differs is sent, because correcting the turn or the sizes forgets the discards."""
    everyone = range(len(match.players))
    seats = match.hand.seats if match.hand else {}
    sent = {
        "turn": form_numbers("turn").get("turn"),
        "waits": forms.by_player("wait", len(everyone)),
        "card_counts": forms.by_player("count", len(everyone)),
    }
    believed = {
        "turn": match.hand and match.hand.turn,
        "waits": [seats[player].wait if player in seats else None for player in everyone],
        "card_counts": [seats[player].count if player in seats else None for player in everyone],
    }
    changes = {key: value for key, value in sent.items() if value not in (None, believed[key])}
    return {"type": "correct", **(changes or {"waits": sent["waits"]})}


def _seats(match: Match) -> Json:
    names, dealer = forms.seats_sent()
    places = {name_key(name): player for player, name in enumerate(match.names)}
    order: list[int] = []
    added: list[str] = []
    for name in map(clean_name, names):
        if name_key(name) not in places:
            places[name_key(name)] = len(match.players) + len(added)
            added.append(name)
        order.append(places[name_key(name)])
    return {
        "type": "seat",
        "order": order,
        "add": added,
        **({} if dealer is None else {"dealer": order[dealer]}),
    }


def _house_rules(_match: Match) -> Json:
    return {"type": "set_rules", "rules": forms.rules_sent()}


_FORMS: dict[str, Callable[[Match], Json]] = {
    "deal": _deal,
    "claims": _claims,
    "result": _result,
    "correct": _correct,
    "seats": _seats,
    "house_rules": _house_rules,
}
_FORM_ROUTE = f"/<any({', '.join(_FORMS)}):form>"


@pages.get("/hand")
def moves(match_id: str) -> str:
    table = referee().table(match_id)
    return render_template("move_forms/moves.html", table=table, match=table.match, view=table_view)


@pages.get(_FORM_ROUTE)
def page(match_id: str, form: str) -> str:
    table = referee().table(match_id)
    return render_template(
        f"move_forms/{form}.html",
        table=table,
        match=table.match,
        members=household().players.everyone(),
        may_correct_turn=allows(table.match, Correct(turn=table.match.dealer)),
    )


@pages.post(_FORM_ROUTE)
def send(match_id: str, form: str) -> Response:
    match = referee().table(match_id).match
    take_tap(match_id, {"moves": [_FORMS[form](match)], **forms.request_sent(), **form_numbers("replace")})
    return done(url_for("table.page", match_id=match_id))
