"""Questions that need no match. A "no" is an answer; only bad input raises a `Refusal`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from typing import TypeVar

from referee.rules.messages import reasons
from referee.rules.model import waits
from referee.rules.model.base_types import Ending, Shown
from referee.rules.model.cards import MAX_TOTAL, Card, Cards, distinct, labels, parse_cards, total
from referee.rules.model.house_rules import DEFAULT_RULES, HouseRules
from referee.rules.model.results import Payment, Result
from referee.rules.model.spreads import DEUCE, Kind, Spread, extend, in_deck, lay, spreads_within
from referee.rules.play.match_setup import enough_seats
from referee.rules.refusals import CannotHit, Invalid, NotASpread
from referee.rules.scoring.hand_winner import is_opening_tonk, judge
from referee.rules.scoring.payments import priced
from referee.rules.text_format import count, listing, times

Item = TypeVar("Item")


@dataclass(frozen=True)
class HandCheck:
    cards: Cards
    total: int
    opening_tonk: bool
    spreads: tuple[Spread, ...]


@dataclass(frozen=True)
class SpreadCheck:
    valid: bool
    kind: Kind | None
    reason: str


@dataclass(frozen=True)
class HitCheck:
    valid: bool
    reason: str


@dataclass(frozen=True)
class WaitCheck:
    may_drop: bool
    wait: int
    reason: str


@dataclass(frozen=True)
class Ruling:
    """A hand's result with its reason in words. `totals` and `shown` have an entry for each player."""

    hand: int
    ending: Ending
    dropper: int | None
    winners: tuple[int, ...]
    points: int
    totals: tuple[int | None, ...] | None
    shown: tuple[Cards | None, ...]
    declared: bool
    house: bool
    rule: str
    reason: str
    payments: tuple[Payment, ...] = ()


def check_hand(cards: str | Iterable[str], *, rules: HouseRules = DEFAULT_RULES) -> HandCheck:
    """Counts a hand, and lists the spreads that it could lay."""
    _require_rules(rules)
    held = _some(cards, "cards", rules)
    return HandCheck(held, total(held), is_opening_tonk(held, rules), spreads_within(held, rules))


def check_spread(cards: str | Iterable[str], *, rules: HouseRules = DEFAULT_RULES) -> SpreadCheck:
    """Says whether these cards are a set or a run."""
    _require_rules(rules)
    try:
        spread = lay(_some(cards, "cards", rules), rules)
    except NotASpread as refusal:
        return SpreadCheck(False, None, str(refusal))
    why = "all of one rank" if spread.kind == "set" else "in sequence in one suit"
    why += ", with deuces wild" * (rules.wild_deuces and any(card.rank == DEUCE for card in spread.cards))
    return SpreadCheck(
        True, spread.kind, f"{labels(spread.cards)} is a {spread.kind}: {why}.{_ace_note(spread)}"
    )


def check_hit(spread: str | Iterable[str], card: str, *, rules: HouseRules = DEFAULT_RULES) -> HitCheck:
    """Says whether a card may be added to a spread."""
    _require_rules(rules)
    *laid, added = distinct([*_some(spread, "spread", rules), *in_deck((Card(card),), rules)])
    try:
        grown = extend(lay(tuple(laid), rules), added, rules)
    except (NotASpread, CannotHit) as refusal:
        return HitCheck(False, str(refusal))
    return HitCheck(
        True, f"{added.label} fits: {labels(grown.cards)} is still a {grown.kind}.{_ace_note(grown)}"
    )


def check_wait(
    turn: int, hits: Sequence[int] = (), *, spreads: Sequence[int] = (), rules: HouseRules = DEFAULT_RULES
) -> WaitCheck:
    """Says whether a player may drop on their own `turn`, counted from 1.

    `hits` has, for each hit by an opponent, how many turns the player had had by then.
    `spreads` has the turns on which they laid one, which matters only under `spread_wait`.
    """
    _require_rules(rules)
    if not _is_whole(turn) or turn < 1:
        raise Invalid("turn", "a turn is a whole number, counted from 1.")
    for field, moments in (("hits", hits), ("spreads", spreads)):
        if not all(_is_whole(had) and 0 <= had < turn for had in _listed(moments, field)):
            raise Invalid(
                field, f"each must be a whole number from 0 to {turn - 1}, the turns already played."
            )
    turn, hits, spreads = int(turn), [*map(int, hits)], [*map(int, spreads)]
    wait, played = rules.opening_wait, 0
    # A player spreads during a turn and is hit after it, so at the same count the spread sorts first.
    for had, is_hit in sorted([(had, True) for had in hits] + [(had, False) for had in spreads]):
        wait, played = waits.after_draws(wait, had - played), had
        wait = waits.after_hit(wait, rules) if is_hit else waits.after_spread(wait, rules)
    wait = waits.after_draws(wait, turn - 1 - played)
    return WaitCheck(wait == 0, wait, _wait_reason(turn, wait, len(hits), bool(spreads), rules))


def check_drop(
    hands: Sequence[str | Iterable[str] | int],
    dropper: int,
    *,
    names: Sequence[str] | None = None,
    rules: HouseRules = DEFAULT_RULES,
) -> Ruling:
    """Rules on a drop. `hands` go clockwise, each as its cards or its total."""
    _require_rules(rules)
    enough_seats(_listed(hands, "hands"), "hands")
    order = range(len(hands))
    if not _is_whole(dropper) or dropper not in order:
        raise Invalid("dropper", f"must be one of the hands, 0 to {order[-1]}.")
    shown = [_shown(hand, rules) for hand in hands]
    distinct(chain(*(hand for hand in shown if isinstance(hand, tuple))))
    if names is not None and len(_listed(names, "names")) != len(hands):
        raise Invalid("names", "needs one name for each hand.")
    called = [f"Player {player + 1}" for player in order] if names is None else names
    return ruling(priced(judge(shown, int(dropper), order, order[-1], rules), order, rules), 1, called)


def ruling(result: Result, hand: int, names: Sequence[str]) -> Ruling:
    """A result for the players there are now: one who joined later has null in its lists."""
    return Ruling(
        hand=hand,
        ending=result.ending,
        dropper=result.dropper,
        winners=result.winners,
        points=result.points,
        totals=result.totals and result.totals + (None,) * (len(names) - len(result.totals)),
        shown=result.shown + (None,) * (len(names) - len(result.shown)),
        declared=result.declared,
        house=bool(result.house),
        rule=result.rule,
        reason=reasons.reason(result, names),
        payments=result.payments,
    )


def _some(cards: str | Iterable[str], field: str, rules: HouseRules) -> Cards:
    parsed = in_deck(parse_cards(cards), rules)
    if not parsed:
        raise Invalid(field, "give at least one card.")
    return parsed


def _shown(hand: str | Iterable[str] | int, rules: HouseRules) -> Shown:
    if isinstance(hand, Iterable):
        return _some(hand, "hands", rules)
    if not _is_whole(hand) or not 1 <= hand <= MAX_TOTAL:
        raise Invalid("hands", f"a total is a whole number from 1 to {MAX_TOTAL}.")
    return int(hand)


def _is_whole(number: object) -> bool:
    return isinstance(number, Real) and not isinstance(number, bool) and number % 1 == 0


def _listed(items: Sequence[Item], field: str) -> Sequence[Item]:
    if not isinstance(items, Collection):
        raise Invalid(field, "must be a list.")
    return items


def _require_rules(rules: object) -> None:
    if not isinstance(rules, HouseRules):
        raise Invalid("rules", "must be made with HouseRules.of.")


def _ace_note(spread: Spread) -> str:
    return " The high ace is a house rule." if spread.kind == "run" and spread.cards[-1].rank == 1 else ""


def _wait_reason(turn: int, wait: int, hits: int, has_spread: bool, rules: HouseRules) -> str:
    causes = []
    if rules.opening_wait:
        causes.append(f"the opening wait of {count(rules.opening_wait, 'turn')}")
    if hits and rules.hit_wait != "off":
        causes.append(f"being hit {times(hits)}")
    if has_spread and rules.spread_wait:
        causes.append("the wait after spreading")
    if wait:
        return f"With {listing(causes)}, the first drop is on turn {turn + wait}: {count(wait, 'more turn')}."
    if causes:
        return f"Even with {listing(causes)}, no wait is left on turn {turn}."
    return f"Nothing makes this player wait on turn {turn}."
