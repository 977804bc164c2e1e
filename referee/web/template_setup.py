"""What every template can use."""

from datetime import datetime

import segno
from flask import Flask
from jinja2 import StrictUndefined
from markupsafe import Markup

from referee.matches import camera_sessions
from referee.rules import text_format
from referee.rules.messages import amounts, descriptions, reasons, share_text
from referee.rules.model import cards, house_rules
from referee.rules.play.overrides import SHARED_ENDINGS
from referee.rules.scoring import payments
from referee.rules.scoring.match_winner import lead_is_shared
from referee.store import codec
from referee.store.records import new_id
from referee.web.access import other_households
from referee.web.context import household_name, is_visitor, phones_zone
from referee.web.pages import rule_questions, rules_form
from referee.web.pages.result_form import with_a_dropper


def register(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.undefined, jinja.trim_blocks, jinja.lstrip_blocks = StrictUndefined, True, True
    jinja.filters.update(
        count=text_format.count,
        listing=text_format.listing,
        in_words=cards.in_words,
        labels=cards.labels,
        plain=codec.plain,
        when=_when,
    )
    jinja.globals.update(
        BOOKS=house_rules.BOOKS,
        PRESETS=house_rules.PRESETS,
        SETTINGS=house_rules.SETTINGS,
        ENDINGS=reasons.ENDINGS,
        is_house_rule=house_rules.is_house_rule,
        lead_is_shared=lead_is_shared,
        CAMERA=camera_sessions.DEVICE,
        SHARED_ENDINGS=SHARED_ENDINGS,
        own_choices=house_rules.own_choices,
        rules_form=rules_form,
        rule_questions=rule_questions,
        amounts=amounts,
        settle_up=payments.settle_up,
        payments=payments,
        sharing=share_text,
        DECKS=cards.DECKS,
        with_a_dropper=with_a_dropper,
        qr=_qr,
        is_visitor=is_visitor,
        household_name=household_name,
        other_households=other_households,
        phones_zone=phones_zone,
        site=app.extensions["referee"],
        menus=app.extensions["referee"].menus,
        narration=descriptions,
        new_id=new_id,
        reasons=reasons,
    )


def _when(moment: datetime) -> str:
    local = moment.astimezone(phones_zone())
    return f"{local.day} {local:%b %Y, %H:%M}"


def _qr(link: str) -> Markup:
    return Markup(segno.make_qr(link).svg_inline(omitsize=True, light="#fff", title="QR code of the link"))
