"""The form for a match's target, stake and house rules. A field that is not sent changes nothing."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from flask import request

from referee.matches.rule_books import PLAY_SETTINGS, find_book, has_own_goal, with_nearest_preset
from referee.matches.start_match import last_used_rules
from referee.rules.grammar import format_ranges, pluralize
from referee.rules.messages.amounts import format_amount, format_in_unit
from referee.rules.messages.rule_summaries import describe_rules_briefly
from referee.rules.model.house_rules import DEFAULT_RULES, SETTINGS, HouseRules
from referee.rules.refusals import Invalid
from referee.store.records import RuleBook
from referee.web.context import currency, household, is_visitor
from referee.web.pages import form_fields, rule_questions
from referee.web.pages.typed_amounts import as_typed, parse_amount
from referee.web.request_body import parse_int

UNNAMED_RULES = "Custom rules"
COMMON_STAKES_CENTS = (5, 10, 25, 100)
DEFAULT_STAKE_CENTS = 25

_STAKES = range(1, max(SETTINGS["stake"].values) + 1)
_RANGE = re.compile(r"(\d{1,9})(?:\s*(?:[-\u2010-\u2015\u2212]|to)\s*(\d{1,9}))?(?!\d)")
_RANGE_SEPARATORS = re.compile(r"(?:[\s,;/&]|or|and|off|none)*")


@dataclass(frozen=True)
class BookChoice:
    name: str
    description: str
    values: dict[str, str]
    """The fields that choosing it sets."""


@dataclass(frozen=True)
class RulesEditor:
    """What macros/house_rules.html shows."""

    values: dict[str, str]
    description: dict[str, str]
    books: list[BookChoice]
    can_replace: bool
    stakes: dict[str, str]
    target: rule_questions.Question = rule_questions.TARGET
    catch_pays: rule_questions.Question = rule_questions.CATCH_PAYS
    main_questions: tuple[rule_questions.Question, ...] = rule_questions.MAIN_QUESTIONS
    other_questions: tuple[rule_questions.Question, ...] = rule_questions.OTHER_QUESTIONS


def usual_rules() -> HouseRules:
    return DEFAULT_RULES if is_visitor() else last_used_rules(household())


def editor_for(rules: HouseRules) -> RulesEditor:
    books = household().rule_books
    return RulesEditor(
        values=_goal_values(rules) | _play_values(rules),
        description=_describe(rules),
        books=[BookChoice(book.name, describe_book(book), _book_values(book)) for book in books.all()],
        can_replace=bool(books.saved()),
        stakes={str(cents): _short_money(cents) for cents in COMMON_STAKES_CENTS},
    )


def read_rules(base: HouseRules) -> HouseRules:
    """Returns `base` with the submitted changes."""
    play = {name: _parse_setting(name, request.form[name]) for name in PLAY_SETTINGS if name in request.form}
    rules = replace(base, **_read_goal(base), **play)
    return base if rules == base else with_nearest_preset(rules)


def read_save_name(rules: HouseRules) -> str | None:
    """Returns the name to save the rules under. The form hides that box for rules that already have one."""
    name, books = request.form.get("book_name", "").strip(), household().rule_books
    if not name or find_book(rules, books.all()):
        return None
    return books.check_name(name, replacing=bool(request.form.get("replace_book")))


def save_rules(name: str, rules: HouseRules) -> str:
    """Returns the notice to show."""
    household().rule_books.save(name, rules)
    return f"Saved as {name}."


def describe_form() -> dict[str, str]:
    """Describes the submitted rules. A half-typed field is skipped, and reported when the form is sent."""
    rules, amount = DEFAULT_RULES, ""
    try:
        rules = replace(rules, **_read_goal(rules))
        amount = _describe_goal(rules)
    except Invalid as invalid:
        amount = invalid.problem if request.form.get("dollars", "").strip() else ""
    for name in request.form.keys() & PLAY_SETTINGS:
        with suppress(Invalid):
            rules = replace(rules, **{name: _parse_setting(name, request.form[name])})
    return _describe(rules) | {"amount": amount}


def describe_book(book: RuleBook) -> str:
    if has_own_goal(book.rules):
        return f"{_describe_goal(book.rules)} {describe_rules_briefly(book.rules)}"
    return describe_rules_briefly(replace(book.rules, stake=None))


def _describe(rules: HouseRules) -> dict[str, str]:
    book = find_book(rules, household().rule_books.all())
    name = book.name if book else ""
    return {"book": name, "name": name or UNNAMED_RULES, "summary": describe_rules_briefly(rules)}


def _describe_goal(rules: HouseRules) -> str:
    if rules.stake:
        return f"{format_amount(rules.stake, rules, currency())} a hand."
    return f"First to {pluralize(rules.target, 'win')}." if rules.target else "Play until you stop."


def _short_money(cents: int) -> str:
    return format_in_unit(cents, "cents", currency()).removesuffix(".00")


def _book_values(book: RuleBook) -> dict[str, str]:
    return _play_values(book.rules) | (_goal_values(book.rules) if has_own_goal(book.rules) else {})


def _play_values(rules: HouseRules) -> dict[str, str]:
    return {name: _as_text(getattr(rules, name)) for name in PLAY_SETTINGS}


def _goal_values(rules: HouseRules) -> dict[str, str]:
    """Each way to play has its own fields. Those of the ways not in use hold what that way starts from."""
    playing_for = "wins" if not rules.stake else "money" if rules.stake_unit == "cents" else "chips"
    cents = rules.stake if rules.stake and playing_for == "money" else DEFAULT_STAKE_CENTS
    is_common = cents in COMMON_STAKES_CENTS
    return {
        "playing_for": playing_for,
        "target": _as_text(DEFAULT_RULES.target if rules.stake else rules.target),
        "cents": str(cents) if is_common else "other",
        "dollars": "" if is_common else as_typed(cents, "cents"),
        "chips": str(rules.stake if playing_for == "chips" else 1),
        "stake_target": _as_text(rules.target if rules.stake else None),
        "catch_pays": rules.catch_pays if rules.stake else "each_lower",
    }


def _as_text(value: object) -> str:
    return "" if value is None else format_ranges(value) if isinstance(value, tuple) else str(value)


def _read_goal(base: HouseRules) -> dict[str, Any]:
    fields = _goal_values(base) | request.form.to_dict()
    if fields["playing_for"] == "wins":
        return {"stake": None, "target": _parse_setting("target", fields["target"])}
    if fields["playing_for"] == "chips":
        stake, unit = _parse_stake("chips", fields["chips"], "chips"), "chips"
    elif fields["playing_for"] == "money":
        is_common = parse_int(fields["cents"]) in COMMON_STAKES_CENTS
        stake = int(fields["cents"]) if is_common else _parse_stake("dollars", fields["dollars"], "cents")
        unit = "cents"
    else:
        raise Invalid("playing_for", "Choose what you're playing for.")
    return {
        "stake": stake,
        "stake_unit": unit,
        "target": _parse_setting("target", fields["stake_target"]),
        "catch_pays": _parse_setting("catch_pays", fields["catch_pays"]),
    }


def _parse_stake(field: str, typed: str, unit: str) -> int:
    stake = parse_amount(field, typed, unit, currency()) if typed.strip() else 0
    if stake in _STAKES:
        return stake
    if unit == "cents":
        raise Invalid(
            field, f"Type an amount from {_short_money(1)} to {_short_money(_STAKES[-1])}, such as 0.50."
        )
    raise Invalid(field, f"Chips a hand must be a whole number from 1 to {_STAKES[-1]}.")


def _parse_setting(name: str, typed: str) -> Any:
    setting, text = SETTINGS[name], typed.strip()
    if not isinstance(setting.values, range):
        if text not in (choices := {str(value): value for value in setting.values}):
            raise Invalid(name, f"Choose an answer for “{setting.label}”.")
        return choices[text]
    if setting.many:
        return _parse_ranges(name, text.lower(), setting.values)
    if setting.optional and text.lower() in ("", "off", "none"):
        return None
    return form_fields.check_int(name, f"“{setting.label}”", parse_int(text), setting.values)


def _parse_ranges(name: str, text: str, allowed: range) -> tuple[int, ...]:
    ends = [sorted((int(first), int(last or first))) for first, last in _RANGE.findall(text)]
    is_valid = _RANGE_SEPARATORS.fullmatch(_RANGE.sub(" ", text))
    if not is_valid or not all(end in allowed for pair in ends for end in pair):
        raise Invalid(
            name, f"Type totals from {allowed[0]} to {allowed[-1]}, such as “49 and 50” or “47-50”."
        )
    return tuple(sorted({value for low, high in ends for value in range(low, high + 1)}))
