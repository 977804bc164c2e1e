"""The house rules form: a preset, plus the settings that the players have overridden."""

import re
from collections.abc import Mapping

from flask import Blueprint, Response, request, url_for

from referee.matches.rule_books import PRESET_BOOKS, have_same_settings
from referee.matches.start_match import last_used_rules
from referee.rules.grammar import format_ranges
from referee.rules.model.house_rules import (
    DEFAULT_PRESET,
    DEFAULT_RULES,
    PRESET_NAMES,
    PRESETS,
    SETTINGS,
    HouseRules,
    preset_overrides,
)
from referee.rules.refusals import Invalid
from referee.store.records import RuleBook
from referee.web.context import household, is_visitor
from referee.web.pages import form_fields
from referee.web.pages.rules_questionnaire import PRESET_VALUE, QUESTIONS
from referee.web.request_body import parse_int
from referee.web.responses import as_json, form_success

pages = Blueprint("rules_form", __name__)

_NONE = "none"
_RANGE = re.compile(r"(\d{1,9})(?:\s*(?:[-\u2010-\u2015\u2212]|to)\s*(\d{1,9}))?(?!\d)")
_RANGE_SEPARATORS = re.compile(r"(?:[\s,;/&]|or|and|off|none)*")


def usual_rules() -> HouseRules:
    return DEFAULT_RULES if is_visitor() else last_used_rules(household())


def read_rules() -> tuple[HouseRules, str | None]:
    """Returns the submitted rules, and the name to save them under once they take effect."""
    entered = HouseRules.of(_read_preset(), **{name: _read_setting(name) for name in _overridden_names()})
    rules = next((preset for preset in PRESETS.values() if have_same_settings(preset, entered)), entered)
    if name := request.form.get("book_name", "").strip():
        return rules, household().rule_books.check_name(name, rules, replacing="replace_book" in request.form)
    return rules, None


def field_values(rules: HouseRules) -> dict[str, str]:
    """Returns the text that each field of the form shows for these rules."""
    book_name = household().rule_books.name_for(rules)
    changes = ", ".join(SETTINGS[name].label.lower() for name in preset_overrides(rules))
    summary = f"These are your own rules. They differ from {PRESET_NAMES[rules.preset]} in: {changes}."
    return {
        **{name: _as_text(name, getattr(rules, name)) for name in SETTINGS},
        **{name: question.answer_for(rules) for name, question in QUESTIONS.items()},
        "book": book_name or "",
        "comes_to": "" if book_name else summary,
    }


def setting_overrides(settings: Mapping[str, object]) -> dict[str, str | None]:
    """Returns a `data-sets` value: each setting's override, or None to use the preset's value."""
    return {
        name: None if value is PRESET_VALUE else _as_text(name, value) for name, value in settings.items()
    }


def rule_book_overrides(book: RuleBook) -> dict[str, str | None]:
    """Choosing a preset keeps the players' unsaved overrides. Choosing saved rules replaces them."""
    if book in PRESET_BOOKS:
        return {"preset": book.rules.preset}
    overrides = setting_overrides(dict.fromkeys(SETTINGS, PRESET_VALUE) | preset_overrides(book.rules))
    return {"preset": book.rules.preset, "pays": QUESTIONS["pays"].answer_for(book.rules)} | overrides


@pages.post("/rules/follow-on")
def derived_fields() -> Response:
    """Returns the field values that result from the preset and the overrides, for the form to show."""
    overrides, unchanged = {}, set(_overridden_names())
    for name in _overridden_names():
        try:
            overrides[name] = _read_setting(name)
        except Invalid:  # It may be half typed. Submitting the form reports the error.
            # Changing the answer to its question would hide the field being typed in.
            unchanged.update(key for key in QUESTIONS if name in QUESTIONS[key].follow_up_settings)
    values = field_values(HouseRules.of(_read_preset(), **overrides))
    return as_json({name: value for name, value in values.items() if name not in unchanged})


@pages.post("/rules/forget")
def forget() -> Response:
    household().rule_books.set_forgotten(request.form.get("book_name", ""), True)
    return form_success(url_for("home.rules"), "Forgotten. You can bring them back below.")


@pages.post("/rules/bring-back")
def restore() -> Response:
    household().rule_books.set_forgotten(request.form.get("book_name", ""), False)
    return form_success(url_for("home.rules"), "Those rules are back.")


def _as_text(name: str, value: object) -> str:
    if value is None:
        return _NONE if name == "target" else ""  # An empty target is probably a mistake.
    return format_ranges(value) if isinstance(value, tuple) else str(value)


def _read_preset() -> str:
    return form_fields.read_choice("preset", PRESET_NAMES) or DEFAULT_PRESET


def _overridden_names() -> list[str]:
    return [name for name in request.form.get("own", "").split() if name in SETTINGS]


def _read_setting(name: str) -> object:
    setting, text = SETTINGS[name], request.form.get(name, "").strip()
    subject = f"“{setting.label}”"
    if not isinstance(setting.values, range):
        if (value := form_fields.read_choice(name, setting.values)) is None:
            raise Invalid(name, f"choose one for {subject}.")
        return value
    if setting.many:
        return _parse_ranges(name, subject, text.lower(), setting.values)
    needs_stake = name == "stake" and request.form.get("pays") in QUESTIONS["pays"].shown_for
    if setting.optional and text.lower() in (_NONE, "off", _as_text(name, None)) and not needs_stake:
        return None
    if name == "stake" and request.form.get("stake_unit") == "cents":
        cents = form_fields.parse_cents(text) if "." in text or "," in text else parse_int(text)
        return form_fields.check_int(name, f"{subject}, in cents,", cents, setting.values)
    return form_fields.check_int(name, subject, parse_int(text), setting.values)


def _parse_ranges(name: str, subject: str, text: str, allowed: range) -> tuple[int, ...]:
    ends = [sorted((int(first), int(last or first))) for first, last in _RANGE.findall(text)]
    is_valid = _RANGE_SEPARATORS.fullmatch(_RANGE.sub(" ", text))
    if not is_valid or not all(end in allowed for pair in ends for end in pair):
        span = f"from {allowed[0]} to {allowed[-1]}"
        raise Invalid(name, f"{subject} takes numbers {span}, such as 49 or 50, or a span such as 5–13.")
    return tuple(sorted({value for low, high in ends for value in range(low, high + 1)}))
