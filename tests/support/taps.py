"""Taps on a position, as a page would send them."""

import pytest

from referee.assist.refusal_recovery import prompt_for_refusal
from referee.assist.tap_moves import Tap, moves_for
from referee.rules import Refusal
from referee.rules.play.decide import decide
from support.table import Position


def tap(table, *lines, **options):
    return enter(table, Tap(table.moves(*lines), **options))


def enter(table, tapped):
    return Position(decide(table.match, moves_for(table.match, tapped)).match)


def prompt_for(table, *lines, **options):
    tapped = Tap(table.moves(*lines), **options)
    with pytest.raises(Refusal) as refused:
        enter(table, tapped)
    return prompt_for_refusal(table.match, tapped, refused.value)


def options_for(table, *lines, **options):
    """Returns the tap of each option that is offered for a refused tap, by its label."""
    return {option.label: option.tap for option in prompt_for(table, *lines, **options).options}
