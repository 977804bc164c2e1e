"""The filters and globals that every template can use."""

from collections.abc import Callable
from functools import cache
from typing import Any

import segno
from flask import Flask, url_for
from jinja2 import StrictUndefined
from markupsafe import Markup

from referee.rules import grammar
from referee.rules.messages import amounts, descriptions, reasons, share_text
from referee.rules.model import cards, house_rules
from referee.rules.play import overrides
from referee.rules.scoring import payments
from referee.store import codec
from referee.web import access, context
from referee.web.pages import camera_corrections, score_forms


def _static_url(filename: str) -> str:
    return url_for("static", filename=filename)


def _qr_code(link: str) -> Markup:
    return Markup(segno.make_qr(link).svg_inline(omitsize=True, light="#fff", title="QR code of the link"))


def _in_family_currency(formatter: Callable[..., object]) -> Callable[..., object]:
    def bound(*arguments: Any, **options: Any) -> object:
        return formatter(*arguments, currency=context.currency(), **options)

    return bound


_FILTERS = {
    "count": grammar.pluralize,
    "in_words": cards.spell_card,
    "plain": codec.to_builtins,
}
_GLOBALS = {
    # The request
    "is_visitor": context.is_visitor,
    "household_name": context.household_name,
    "other_households": access.other_households,
    "badges": context.badges,
    "family_currency": context.currency,
    "qr": _qr_code,
    # Text
    "format_amount": _in_family_currency(amounts.format_amount),
    "format_balance": _in_family_currency(amounts.format_balance),
    "format_in_unit": _in_family_currency(amounts.format_in_unit),
    "describe_payments": _in_family_currency(amounts.describe_payments),
    "explain_side_payments": amounts.explain_side_payments,
    "describe_move": descriptions.describe_move,
    "describe_step": descriptions.describe_step,
    "result_headline": reasons.headline,
    "result_reason": reasons.explain,
    "other_presets_results": reasons.compare_presets,
    "match_outcome": share_text.match_outcome,
    "match_share_text": share_text.summarize_match,
    # House rules and their form
    "PRESET_NAMES": house_rules.PRESET_NAMES,
    # Results
    "ENDINGS": reasons.ENDING_LABELS,
    "SHARED_ENDINGS": overrides.SHARED_ENDINGS,
    "endings_with_dropper": score_forms.endings_with_dropper,
    "payments_depend_on_who_was_lower": payments.depends_on_who_was_lower,
    # The table page
    "dealer_corrections": camera_corrections.dealer_corrections,
    "result_corrections": camera_corrections.result_corrections,
}


def register(app: Flask) -> None:
    jinja, site = app.jinja_env, app.extensions["referee"]
    jinja.undefined, jinja.trim_blocks, jinja.lstrip_blocks = StrictUndefined, True, True
    jinja.filters.update(_FILTERS)
    jinja.globals.update(_GLOBALS | {"site": site, "menus": site.menus, "static": cache(_static_url)})
