"""The form of house rules: a rule book, and the settings that the table has chosen for itself."""

import re
from collections.abc import Mapping
from contextlib import suppress

from flask import Blueprint, Response, request, url_for

from referee.matches.rule_books import PRINTED, are_alike
from referee.matches.start_match import remembered_rules
from referee.rules.model.house_rules import (
    BOOKS,
    DEFAULT_PRESET,
    DEFAULT_RULES,
    PRESETS,
    SETTINGS,
    HouseRules,
    own_choices,
)
from referee.rules.refusals import Invalid
from referee.rules.text_format import spans
from referee.store.records import RuleBook
from referee.web.context import household, is_visitor
from referee.web.pages import form_fields
from referee.web.pages.rule_questions import BY_THE_BOOK, QUESTIONS
from referee.web.request_body import number
from referee.web.responses import as_json, done

pages = Blueprint("rules_form", __name__)

_NONE = "none"
_SPAN = re.compile(r"(\d{1,9})(?:\s*(?:[-\u2010-\u2015\u2212]|to)\s*(\d{1,9}))?(?!\d)")
_BETWEEN_SPANS = re.compile(r"(?:[\s,;/&]|or|and|off|none)*")


def usual_rules() -> HouseRules:
    return DEFAULT_RULES if is_visitor() else remembered_rules(household())


def rules_sent() -> tuple[HouseRules, str | None]:
    """The rules, and the name to save them under once they have taken effect."""
    rules = _under_its_book(HouseRules.of(_book(), **{name: _setting(name) for name in _own()}))
    if name := request.form.get("book_name", "").strip():
        return rules, household().rule_books.check_name(name, rules, replacing="replace_book" in request.form)
    return rules, None


def field_values(rules: HouseRules) -> dict[str, str]:
    """What each field of the form shows for these rules."""
    name = household().rule_books.name_for(rules)
    changes = ", ".join(SETTINGS[each].label.lower() for each in own_choices(rules))
    return {
        **{name: _as_text(name, getattr(rules, name)) for name in SETTINGS},
        **{name: question.answer_for(rules) for name, question in QUESTIONS.items()},
        "book": name or "",
        "comes_to": ""
        if name
        else f"These are your own rules. They differ from {BOOKS[rules.preset]} in: {changes}.",
    }


def setting_overrides(settings: Mapping[str, object]) -> dict[str, str | None]:
    """For `data-sets`: the table's own value for each setting, or null to leave it to the book."""
    return {name: None if value is BY_THE_BOOK else _as_text(name, value) for name, value in settings.items()}


def rule_book_overrides(book: RuleBook) -> dict[str, str | None]:
    """A printed book keeps any unsaved choices of the table's, and a saved one replaces them."""
    if book in PRINTED:
        return {"preset": book.rules.preset}
    return {
        "preset": book.rules.preset,
        "pays": QUESTIONS["pays"].answer_for(book.rules),
    } | setting_overrides(dict.fromkeys(SETTINGS, BY_THE_BOOK) | own_choices(book.rules))


@pages.post("/rules/follow-on")
def follow_on() -> Response:
    """The fields that follow from the book and the table's own choices, for the form to show."""
    own = {}
    for name in _own():
        with suppress(Invalid):  # It may be half typed. Sending the form says so.
            own[name] = _setting(name)
    values = field_values(HouseRules.of(_book(), **own))
    half_typed = set(_own()) - own.keys()
    # Another answer to its question would hide the field under the thumb that is typing.
    left_alone = {
        *_own(),
        *(name for name, asked in QUESTIONS.items() if half_typed.intersection(asked.then)),
    }
    return as_json({name: value for name, value in values.items() if name not in left_alone})


@pages.post("/rules/forget")
def forget() -> Response:
    household().rule_books.set_forgotten(request.form.get("book_name", ""), True)
    return done(url_for("home.rules"), "Forgotten. You can bring them back below.")


@pages.post("/rules/bring-back")
def bring_back() -> Response:
    household().rule_books.set_forgotten(request.form.get("book_name", ""), False)
    return done(url_for("home.rules"), "Those rules are back.")


def _under_its_book(rules: HouseRules) -> HouseRules:
    return next((book for book in PRESETS.values() if are_alike(book, rules)), rules)


def _as_text(name: str, value: object) -> str:
    if value is None:
        return _NONE if name == "target" else ""  # An empty target is more likely a slip than a choice.
    return spans(value) if isinstance(value, tuple) else str(value)


def _book() -> str:
    return form_fields.chosen("preset", BOOKS) or DEFAULT_PRESET


def _own() -> list[str]:
    return [name for name in request.form.get("own", "").split() if name in SETTINGS]


def _setting(name: str) -> object:
    setting, text = SETTINGS[name], request.form.get(name, "").strip()
    subject = f"“{setting.label}”"
    if not isinstance(setting.values, range):
        if (value := form_fields.chosen(name, setting.values)) is None:
            raise Invalid(name, f"choose one for {subject}.")
        return value
    if setting.many:
        return _numbers(name, subject, text.lower(), setting.values)
    is_played_for = name == "stake" and request.form.get("pays") in QUESTIONS["pays"].shown_for
    if setting.optional and text.lower() in (_NONE, "off", _as_text(name, None)) and not is_played_for:
        return None
    if name == "stake" and request.form.get("stake_unit") == "cents":
        return form_fields.checked(
            name,
            f"{subject}, in cents,",
            form_fields.cents(text) if {".", ","} & {*text} else number(text),
            setting.values,
        )
    return form_fields.checked(name, subject, number(text), setting.values)


def _numbers(name: str, subject: str, text: str, allowed: range) -> tuple[int, ...]:
    ends = [sorted((int(first), int(last or first))) for first, last in _SPAN.findall(text)]
    is_read = _BETWEEN_SPANS.fullmatch(_SPAN.sub(" ", text))
    if not is_read or not all(end in allowed for pair in ends for end in pair):
        span = f"from {allowed[0]} to {allowed[-1]}"
        raise Invalid(name, f"{subject} takes numbers {span}, such as 49 or 50, or a span such as 5–13.")
    return tuple(sorted({each for low, high in ends for each in range(low, high + 1)}))
