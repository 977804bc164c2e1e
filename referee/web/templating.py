"""What every template can use."""

from datetime import datetime

from flask import Flask
from jinja2 import StrictUndefined

from referee.assist import narration
from referee.rules import cards, house, reasons, words
from referee.store import codec
from referee.store.records import new_id


def register(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.undefined, jinja.trim_blocks, jinja.lstrip_blocks = StrictUndefined, True, True
    jinja.filters.update(
        count=words.count,
        listing=words.listing,
        in_words=cards.in_words,
        labels=cards.labels,
        plain=codec.plain,
        when=_when,
    )
    jinja.globals.update(
        BOOKS=house.BOOKS,
        PRESETS=house.PRESETS,
        SETTINGS=house.SETTINGS,
        ENDINGS=reasons.ENDINGS,
        is_house_rule=house.is_house_rule,
        menus=app.extensions["referee"].menus,
        narration=narration,
        new_id=new_id,
        reasons=reasons,
    )


def _when(moment: datetime) -> str:
    """In the laptop's time zone, which is the family's."""
    local = moment.astimezone()
    return f"{local.day} {local:%b %Y, %H:%M}"
