"""Forms, read into the same shapes as the API's JSON so that one schema checks both."""

import re
from collections.abc import Mapping
from typing import Any

from flask import request

from referee.assist.taps import Tap
from referee.matches.entering import enter
from referee.matches.steps import Submission
from referee.matches.table import Table
from referee.rules.model.house_rules import DEFAULT_RULES, SETTINGS, Setting
from referee.rules.refusals import Invalid
from referee.web.bodies import form_numbers, number, submission_of
from referee.web.context import household
from referee.web.schemas.requests import TapSchema


def tap_sent(sent: Mapping[str, Any]) -> tuple[Tap, Submission]:
    body = TapSchema().load(sent)
    return Tap(**{name: body[name] for name in Tap.__struct_fields__ if name in body}), submission_of(body)


def take_tap(match_id: str, sent: Mapping[str, Any]) -> Table:
    return enter(household(), match_id, *tap_sent(sent))


def rules_sent() -> dict[str, Any]:
    sent = {
        name: _setting(setting, request.form[name])
        for name, setting in SETTINGS.items()
        if name in request.form
    }
    return sent | {"preset": request.form.get("preset", DEFAULT_RULES.preset)}


def seats_sent() -> tuple[list[str], int | None]:
    """The names filled in, clockwise, and which of them deals."""
    rows = [(row, name) for row, name in enumerate(request.form.getlist("name")) if name.strip()]
    chosen = number(request.form.get("dealer"))
    dealer = next((place for place, (row, _) in enumerate(rows) if row == chosen), None)
    if chosen is not None and dealer is None:
        raise Invalid("dealer", "the dealer's seat has no name.")
    return [name for _, name in rows], dealer


def result_sent() -> dict[str, Any]:
    winners = [number(winner) for winner in request.form.getlist("winner")]
    return {"ending": request.form.get("ending", ""), "winners": winners, **form_numbers("dropper")}


def by_player(prefix: str, players: int) -> list[int | str | None]:
    return [number(request.form.get(f"{prefix}{player}")) for player in range(players)]


def request_sent() -> dict[str, Any]:
    request_id = request.form.get("request_id")
    return {**form_numbers("version"), **({"request_id": request_id} if request_id else {})}


def _setting(setting: Setting, text: str) -> object:
    if setting.many:
        return [number(each) for each in re.split(r"[\s,;]+", text) if each]
    if isinstance(setting.values, range):
        return number(text)
    return next((value for value in setting.values if str(value) == text), text)
