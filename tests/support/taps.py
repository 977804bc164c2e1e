"""Taps on a position, as a page would send them."""

import pytest

from referee.assist.recovery import objection_to
from referee.assist.tap_moves import Tap, moves_for
from referee.rules import Refusal
from referee.rules.play.decide import decide
from support.table import Position


def tap(table, *lines, **options):
    return take(table, Tap(table.moves(*lines), **options))


def take(table, tapped):
    return Position(decide(table.match, moves_for(table.match, tapped)).match)


def objection(table, *lines, **options):
    tapped = Tap(table.moves(*lines), **options)
    with pytest.raises(Refusal) as refused:
        take(table, tapped)
    return objection_to(table.match, tapped, refused.value)


def ways(table, *lines, **options):
    """Each way on from a refused tap, by its label."""
    return {way.label: way.tap for way in objection(table, *lines, **options).ways}
