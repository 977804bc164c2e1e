"""The form of house rules: a rule book, and the settings that the table has chosen for itself."""

import re
from contextlib import suppress

from flask import Blueprint, Response, request

from referee.matches.starting import remembered_rules
from referee.rules.english import spans
from referee.rules.model.house_rules import (
    BOOKS,
    DEFAULT_PRESET,
    DEFAULT_RULES,
    DOUBLES,
    SETTINGS,
    HouseRules,
)
from referee.rules.refusals import Invalid
from referee.web.bodies import number
from referee.web.context import household, is_visitor
from referee.web.pages import forms
from referee.web.responses import as_json

pages = Blueprint("rules_form", __name__)

_SPAN = re.compile(r"(\d{1,9})(?:\s*(?:[-\u2010-\u2015\u2212]|to)\s*(\d{1,9}))?(?!\d)")
_BETWEEN_SPANS = re.compile(r"(?:[\s,;/&]|or|and|off|none)*")


def usual_rules() -> HouseRules:
    return DEFAULT_RULES if is_visitor() else remembered_rules(household())


def rules_sent() -> HouseRules:
    return HouseRules.of(_book(), **{name: _setting(name) for name in _own()})


def field_values(rules: HouseRules) -> dict[str, str]:
    """What each field of the form shows for these rules."""
    values = {name: getattr(rules, name) for name in SETTINGS}
    shown = {name: spans(value) if SETTINGS[name].many else str(value) for name, value in values.items()}
    doubles = "yes" if any(values[name] > 1 for name in DOUBLES) else "no"
    return shown | {name: "" for name in values if values[name] is None} | {"doubles": doubles}


@pages.post("/rules/follow-on")
def follow_on() -> Response:
    """The fields that follow from the book and the table's own choices, for the form to show."""
    own = {}
    for name in _own():
        with suppress(Invalid):  # It may be half typed. Sending the form says so.
            own[name] = _setting(name)
    values = field_values(HouseRules.of(_book(), **own))
    return as_json({name: value for name, value in values.items() if name not in _own()})


def _book() -> str:
    return forms.chosen("preset", BOOKS) or DEFAULT_PRESET


def _own() -> list[str]:
    return [name for name in request.form.get("own", "").split() if name in SETTINGS]


def _setting(name: str) -> object:
    setting, text = SETTINGS[name], request.form.get(name, "").strip()
    subject = f"“{setting.label}”"
    if not isinstance(setting.values, range):
        if (value := forms.chosen(name, setting.values)) is None:
            raise Invalid(name, f"choose one for {subject}.")
        return value
    if setting.many:
        return _numbers(name, subject, text.lower(), setting.values)
    return (
        None if setting.optional and not text else forms.checked(name, subject, number(text), setting.values)
    )


def _numbers(name: str, subject: str, text: str, allowed: range) -> tuple[int, ...]:
    ends = [sorted((int(first), int(last or first))) for first, last in _SPAN.findall(text)]
    is_read = _BETWEEN_SPANS.fullmatch(_SPAN.sub(" ", text))
    if not is_read or not all(end in allowed for pair in ends for end in pair):
        span = f"from {allowed[0]} to {allowed[-1]}"
        raise Invalid(name, f"{subject} takes numbers {span}, such as 49 or 50, or a span such as 5–13.")
    return tuple(sorted({each for low, high in ends for each in range(low, high + 1)}))
