"""Illegal plays. Each lies long enough to be called, and is then taken back."""

from collections.abc import Mapping
from itertools import combinations

from referee.rules.model.cards import Card, Cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.spreads import MIN_SPREAD_SIZE, find_spreads, fitting_cards
from tools.video_generator.labels import FoulKind, FoulLabel
from tools.video_generator.script.hands import ScriptedMove
from tools.video_generator.script.layout import SPREAD_DISTANCE_MM, Row
from tools.video_generator.script.table import Table, TableCard


def early_drop(table: Table, step: ScriptedMove, player: int, rules: HouseRules) -> FoulLabel | None:
    held = step.held[player]
    # Laid down, a hand that holds a spread could be taken for one.
    if not step.hand.seats[player].wait or step.hand.dropper is not None or find_spreads(held, rules):
        return None
    return _lay_new_row(table, "early_drop", player, held)


def bad_spread(table: Table, step: ScriptedMove, player: int, rules: HouseRules) -> FoulLabel | None:
    held = step.held[player]
    wrong = [cards for cards in combinations(held, MIN_SPREAD_SIZE) if not find_spreads(cards, rules)]
    # From a smaller hand, three cards could be taken for a drop.
    if len(held) <= MIN_SPREAD_SIZE + 1 or not wrong:
        return None
    cards = max(wrong, key=lambda cards: sum(_likeness(*pair) for pair in combinations(cards, 2)))
    return _lay_new_row(table, "bad_spread", player, cards)


def bad_hit(table: Table, step: ScriptedMove, player: int, rules: HouseRules) -> FoulLabel | None:
    spreads = [laid.spread for laid in step.hand.spreads]
    fits = {card for spread in spreads for card in fitting_cards(spread, rules)}
    misses = [
        (_likeness(card, spread.cards[-1]), card, number)
        for number, spread in enumerate(spreads)
        for card in step.held[player]
        if card not in fits and not table.spreads[number].face_down
    ]
    if not misses:
        return None
    _, name, number = max(misses)
    group, [card] = table.spreads[number], table.find_held(player, [name])
    return _commit(table, "bad_hit", player, group.row, {max(group.slots) + 1: card}, group.owner)


def _likeness(first: Card, second: Card) -> int:
    """People foul with cards that nearly fit."""
    return max(0, 3 - abs(first.rank - second.rank)) + 2 * (first.suit == second.suit)


def _lay_new_row(table: Table, kind: FoulKind, player: int, names: Cards) -> FoulLabel:
    row = table.layout.reserve_row(player, len(names), SPREAD_DISTANCE_MM)
    foul = _commit(table, kind, player, row, dict(enumerate(table.find_held(player, names))), player)
    table.layout.release(row)
    return foul


def _commit(
    table: Table, kind: FoulKind, player: int, row: Row, slots: Mapping[int, TableCard], owner: int
) -> FoulLabel:
    at = table.lay(player, table.row_poses(row, slots), "foul", owner)
    table.now += table.random.uniform(3, 4.5)
    until = round(table.now, 1)
    table.pick_up(player, list(slots.values()))
    table.pause(0.5, 1, player)
    return FoulLabel(kind, player, tuple(card.name for card in slots.values()), at, until)
