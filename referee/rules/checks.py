"""Stateless rule checks. A "no" is a normal result; only bad input raises a `Refusal`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Real

from referee.rules.grammar import join_words, pluralize
from referee.rules.messages import reasons
from referee.rules.model import waits
from referee.rules.model.base_types import Ending, ShownHand
from referee.rules.model.cards import JOKER, Card, Cards, labels, parse_cards, require_distinct
from referee.rules.model.house_rules import DEFAULT_RULES, HouseRules
from referee.rules.model.results import Payment, Result
from referee.rules.model.spreads import (
    Spread,
    SpreadKind,
    extend_spread,
    find_spreads,
    make_spread,
    name_wild_cards,
    require_in_deck,
)
from referee.rules.play.guards import require_total
from referee.rules.play.match_setup import require_seat_count
from referee.rules.refusals import CannotHit, DuplicateCard, Invalid, NotASpread
from referee.rules.scoring.hand_winner import is_opening_tonk, judge_showdown
from referee.rules.scoring.payments import with_payments


@dataclass(frozen=True)
class HandCheck:
    cards: Cards
    total: int
    opening_tonk: bool
    spreads: tuple[Spread, ...]


@dataclass(frozen=True)
class SpreadCheck:
    valid: bool
    kind: SpreadKind | None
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
    """A hand's result and its explanation. `totals` and `shown` are indexed by player."""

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
    """Returns a hand's total, whether it is an opening tonk, and the spreads in it."""
    _require_rules(rules)
    held = _parse_nonempty(cards, "cards", rules)
    return HandCheck(held, rules.total(held), is_opening_tonk(held, rules), find_spreads(held, rules))


def check_spread(cards: str | Iterable[str], *, rules: HouseRules = DEFAULT_RULES) -> SpreadCheck:
    """Checks whether the cards form a set or a run."""
    _require_rules(rules)
    try:
        spread = make_spread(_parse_nonempty(cards, "cards", rules), rules)
    except NotASpread as refusal:
        return SpreadCheck(False, None, str(refusal))
    why = "all the same rank" if spread.kind == "set" else "in order, in one suit"
    if wild := name_wild_cards(spread.cards, rules):
        why += f", with {join_words(name + 's' for name in wild)} wild"
    reason = f"{labels(spread.cards)} is a {spread.kind}: {why}.{_ace_note(spread)}"
    return SpreadCheck(True, spread.kind, reason)


def check_hit(spread: str | Iterable[str], card: str, *, rules: HouseRules = DEFAULT_RULES) -> HitCheck:
    """Checks whether a card can be added to a spread."""
    _require_rules(rules)
    laid = _parse_nonempty(spread, "spread", rules)
    (added,) = require_in_deck((Card(card, rules.jokers),), rules)
    if added != JOKER and added in laid:
        raise DuplicateCard(f"{added.label} is already in that spread.", card=added)
    require_distinct((*laid, added))
    try:
        extended = extend_spread(make_spread(laid, rules), added, rules)
    except (NotASpread, CannotHit) as refusal:
        return HitCheck(False, str(refusal))
    reason = f"{added.label} fits: {labels(extended.cards)} is still a {extended.kind}.{_ace_note(extended)}"
    return HitCheck(True, reason)


def check_wait(
    turn: int, hits: Sequence[int] = (), *, spreads: Sequence[int] = (), rules: HouseRules = DEFAULT_RULES
) -> WaitCheck:
    """Checks whether a player may drop on their own `turn`, counted from 1.

    `hits` has one entry per hit by an opponent: the number of turns that the player had taken by then.
    `spreads` lists the turns on which the player laid a spread, which matters only with `spread_wait`.
    """
    _require_rules(rules)
    if not _is_integer(turn) or turn < 1:
        raise Invalid("turn", "a turn is a whole number, counted from 1.")
    for field, turn_counts in (("hits", hits), ("spreads", spreads)):
        _require_list(turn_counts, field)
        if not all(_is_integer(taken) and 0 <= taken < turn for taken in turn_counts):
            raise Invalid(
                field, f"each must be a whole number from 0 to {turn - 1}, the turns already played."
            )
    turn, hits, spreads = int(turn), [int(each) for each in hits], [int(each) for each in spreads]
    wait, played = rules.opening_wait, 0
    has_opening_wait = wait > 0
    causes: list[bool] = []  # Whether each event was a hit, since the last time that there was no wait.
    # A player spreads during a turn and is hit after it, so at the same count the spread sorts first.
    for taken, is_hit in sorted([(taken, True) for taken in hits] + [(taken, False) for taken in spreads]):
        wait, played = waits.after_draws(wait, taken - played), taken
        if not wait:
            has_opening_wait, causes = False, []
        causes.append(is_hit)
        wait = waits.after_hit(wait, rules) if is_hit else waits.after_spread(wait, rules)
    wait = waits.after_draws(wait, turn - 1 - played)
    reason = _explain_wait(turn, wait, has_opening_wait, causes.count(True), False in causes, rules)
    return WaitCheck(wait == 0, wait, reason)


def check_drop(
    hands: Sequence[str | Iterable[str] | int],
    dropper: int,
    *,
    names: Sequence[str] | None = None,
    rules: HouseRules = DEFAULT_RULES,
) -> Ruling:
    """Decides who wins a drop. `hands` are in clockwise order, each given as cards or as a total."""
    _require_rules(rules)
    require_seat_count(_require_list(hands, "hands"), "hands")
    order = range(len(hands))
    if not _is_integer(dropper) or dropper not in order:
        raise Invalid("dropper", f"must be one of the hands, 0 to {order[-1]}.")
    shown = [_parse_shown_hand(hand, rules) for hand in hands]
    require_distinct(chain(*(hand for hand in shown if isinstance(hand, tuple))))
    if names is not None and len(_require_list(names, "names")) != len(hands):
        raise Invalid("names", "needs one name for each hand.")
    player_names = [f"Player {player + 1}" for player in order] if names is None else names
    result = judge_showdown(shown, int(dropper), order, order[-1], rules)
    return make_ruling(with_payments(result, order, rules), 1, player_names)


def make_ruling(result: Result, hand: int, names: Sequence[str]) -> Ruling:
    """Converts a stored result to a `Ruling`, padding its lists with None for players who joined later."""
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
        reason=reasons.explain(result, names),
        payments=result.payments,
    )


def _parse_nonempty(cards: str | Iterable[str], field: str, rules: HouseRules) -> Cards:
    parsed = require_in_deck(parse_cards(cards, jokers=rules.jokers), rules)
    if not parsed:
        raise Invalid(field, "give at least one card.")
    return parsed


def _parse_shown_hand(hand: str | Iterable[str] | int, rules: HouseRules) -> ShownHand:
    if isinstance(hand, Iterable):
        return _parse_nonempty(hand, "hands", rules)
    return require_total(int(hand) if _is_integer(hand) else None, rules, "hands")


def _is_integer(number: object) -> bool:
    return isinstance(number, Real) and not isinstance(number, bool) and number % 1 == 0


def _require_list(items: Sequence[object], field: str) -> Sequence[object]:
    if not isinstance(items, Collection):
        raise Invalid(field, "must be a list.")
    return items


def _require_rules(rules: object) -> None:
    if not isinstance(rules, HouseRules):
        raise Invalid("rules", "must be made with HouseRules.of.")


def _ace_note(spread: Spread) -> str:
    return " The high ace is a house rule." if spread.kind == "run" and spread.cards[-1].rank == 1 else ""


def _explain_wait(
    turn: int, wait: int, has_opening_wait: bool, hits: int, has_spread: bool, rules: HouseRules
) -> str:
    causes = []
    if has_opening_wait:
        causes.append(f"a wait of {pluralize(rules.opening_wait, 'turn')} at the start")
    if hits and rules.hit_wait != "off":
        cost = f" at {rules.hit_turns} turns" if rules.hit_turns > 1 else ""
        each = " each" if cost and hits > 1 and rules.hit_wait == "stack" else ""
        causes.append(pluralize(hits, "hit") + cost + each)
    if has_spread and rules.spread_wait:
        causes.append("the wait after spreading")
    if wait:
        remaining = pluralize(wait, "more turn")
        return f"Wait {remaining}. With {join_words(causes)}, you can drop on turn {turn + wait}."
    if causes:
        return f"Even with {join_words(causes)}, the wait is over by turn {turn}."
    return f"There's no wait on turn {turn}."
