"""Invariant: a write changes what the user asked it to change, and nothing else.

It compares the match's state just before and just after the request that stored the write.
"""

import re
from dataclasses import dataclass

GOAL_RULES = {
    "playing_for": {"stake", "stake_unit", "target", "catch_pays"},
    "cents": {"stake"},
    "dollars": {"stake"},
    "chips": {"stake"},
    "stake_target": {"target"},
}
"""The rules that each field of "Playing for" may change. Any other field changes the rule of its name."""
GOAL = GOAL_RULES["playing_for"]
PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z-]*( [A-Za-z-]+)*")
"""The server may tidy any other name."""


@dataclass
class Intent:
    """What the user had done on the screen when they made a write."""

    route: str
    page: str
    fields: dict
    seats: list
    edited: set
    """The fields that they had asked to change."""
    hand: dict | None = None
    """For a hand that was scored on a player's tile or row: the winner, the ending and who dropped."""
    is_tapped: bool = True


def find_unasked(intent, row, exchange, store):
    """Yields the kind and the detail of each difference between what was asked for and what was stored."""
    before, after, form = exchange.before, exchange.after, intent.route.rpartition("/")[2]
    if intent.hand:
        yield from _compare_hand(intent.hand, row, after, store)
    if row.kind == "match" and form == "new":
        yield from _compare_rules_with_form(intent, after, intent.fields.keys())
        yield from _compare_seats(intent, after, store)
    if row.kind != "step" or not before:
        return
    # One request may carry several hands, and the undos before them.
    moves = {move["type"] for each in exchange.rows for move in each.moves or [{"type": each.kind}]}
    changed = _flatten(before).items() - _flatten(after).items()
    if after["phase"] == "over":  # The user was asked first, and told that the hand in play won't count.
        changed = {(name, value) for name, value in changed if not name.startswith(("wait", "count"))}
    if unasked := sorted(name for name, _ in changed if not _may_change(intent, form, moves, name)):
        yield f"{intent.route} changed what was left alone", ", ".join(unasked)
    if form == "house_rules":
        yield from _compare_rules_with_form(intent, after, intent.edited)
    elif form == "seats":
        yield from _compare_seats(intent, after, store)
    elif form == "scores":
        for player, stored in enumerate(after["players"]):
            typed = intent.fields.get(f"points{player}", "") or "0"
            if f"points{player}" in intent.edited and typed.isdigit() and int(typed) != stored["points"]:
                yield "the stored score is not the one typed", f"{typed} became {stored['points']}"


def _flatten(state):
    """Returns what a write might change, with each part under the name of the form field that sets it."""
    parts = {f"rule {name}": str(value) for name, value in state["rules"].items() if name != "preset"}
    for index, player in enumerate(state["players"]):
        parts |= {f"points{index}": player["points"], f"chips{index}": player["chips"]}
        parts |= {f"wait{index}": player["wait"], f"count{index}": player["card_count"]}
    for result in state["results"]:
        parts[f"hand {result['hand']}"] = str([result[part] for part in ("ending", "winners", "dropper")])
    parts["paid"] = str(state["paid"])
    return parts | {"seats": str(state["order"]), "dealer": state["dealer"], "note": state["note"]}


def _may_change(intent, form, moves, name):
    if name.startswith("rule "):
        if form == "house_rules":
            return any(name[5:] in GOAL_RULES.get(field, {field}) for field in intent.edited)
        return name == "rule target" and "set_rules" in moves  # Keep playing.
    if name.startswith("hand "):
        return bool(moves & {"amend", "remove_hand", "undo"})
    if name in ("seats", "note"):
        return name == form or (name == "seats" and intent.page.endswith("/cash-out"))
    if name == "paid":
        return form in ("pay", "unpay") or "undo" in moves
    if name == "dealer":
        return form not in ("scores", "house_rules", "correct")
    if name.startswith(("points", "chips")):
        return name in intent.edited if form == "scores" else form not in ("seats", "house_rules", "correct")
    return name in intent.edited if form == "correct" and "turn" not in intent.edited else form != "scores"


def _compare_hand(hand, row, state, store):
    result = row.moves[-1].get("result", row.moves[-1])  # A late result wraps an ordinary one.
    stored = {"winner": result.get("winners", [None])[0], "dropper": result.get("dropper")}
    if result.get("ending") != hand["ending"]:
        yield "a hand was stored with another ending", f"{hand} became {result}"
    for role, index in stored.items():
        if role in hand and (index is None or not _is_named(state["players"][index], hand[role], store)):
            yield f"a hand was stored with another {role}", f"{hand} became {result}"


def _is_named(player, name, store):
    return player["name"].lower() == name.lower() or player["id"] in store.ids_by_name[name]


def _compare_rules_with_form(intent, state, names):
    for name in sorted((names & state["rules"].keys()) - GOAL):
        shown, stored = intent.fields[name].strip(), state["rules"][name]
        is_plain = not isinstance(stored, list) and re.fullmatch(r"[1-9]\d*|0|[A-Za-z_]*", shown)
        if is_plain and shown != ("" if stored is None else str(stored)):
            yield "a stored rule is not the one in the form", f"{name}: {shown!r} became {stored!r}"


def _compare_seats(intent, state, store):
    shown = [*intent.seats, *filter(None, [intent.fields["new_name"].strip()])]
    seated = [state["players"][player] for player in state["order"]]
    is_same = len(shown) == len(seated) and all(
        _is_named(player, name, store) or not PLAIN_NAME.fullmatch(name)
        for player, name in zip(seated, shown, strict=True)
    )
    if not is_same:
        yield (
            "the stored seats are not those in the form",
            f"{shown} became {[each['name'] for each in seated]}",
        )
