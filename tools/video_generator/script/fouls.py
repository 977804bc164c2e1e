"""Cards that may not be played so. Each lies long enough to be called, and is then taken back."""

from itertools import combinations

from referee.rules.model.cards import Card, Cards
from referee.rules.model.house_rules import HouseRules
from referee.rules.model.spreads import MIN_SPREAD_SIZE, find_spreads, fitting_cards
from tools.video_generator.labels import FoulKind, FoulLabel
from tools.video_generator.script.hands import ScriptedMove
from tools.video_generator.script.lying import Lying
from tools.video_generator.script.poses import Pose


def early_drop(lying: Lying, step: ScriptedMove, player: int, rules: HouseRules) -> FoulLabel | None:
    held = step.held[player]
    # Laid down, a hand that holds a spread could be taken for one.
    if not step.hand.seats[player].wait or step.hand.dropper is not None or find_spreads(held, rules):
        return None
    group = lying.new_hand(player, held)
    foul = _commit(lying, "early_drop", player, held, lying.places(group, held))
    lying.stage.table.free(group.name)
    lying.stage.table.hold_fan(player)
    return foul


def bad_spread(lying: Lying, step: ScriptedMove, player: int, rules: HouseRules) -> FoulLabel | None:
    held = step.held[player]
    wrong = [cards for cards in combinations(held, MIN_SPREAD_SIZE) if not find_spreads(cards, rules)]
    # From a smaller hand, three cards could be taken for a drop.
    if len(held) <= MIN_SPREAD_SIZE + 1 or not wrong:
        return None
    cards = max(wrong, key=lambda cards: sum(_likeness(*pair) for pair in combinations(cards, 2)))
    group = lying.new_spread(player, cards)
    foul = _commit(lying, "bad_spread", player, held, lying.places(group, cards))
    lying.stage.table.free(group.name)
    return foul


def bad_hit(lying: Lying, step: ScriptedMove, player: int, rules: HouseRules) -> FoulLabel | None:
    held, spreads = step.held[player], [laid.spread for laid in step.hand.spreads]
    fits = {card for spread in spreads for card in fitting_cards(spread, rules)}
    misses = [
        (_likeness(card, spread.cards[-1]), card, number)
        for number, spread in enumerate(spreads)
        for card in held
        if card not in fits and not lying.spreads[number].face_down
    ]
    if not misses:
        return None
    _, card, number = max(misses)
    group = lying.spreads[number]
    beyond = 1 + max(map(group.order.index, group.cards))
    return _commit(lying, "bad_hit", player, held, {card: lying.in_row(group.row, beyond)})


def _likeness(first: Card, second: Card) -> int:
    """People foul with cards that nearly fit."""
    apart = abs(first.rank - second.rank)
    return max(0, 3 - apart) + 2 * (first.suit == second.suit)


def _commit(lying: Lying, kind: FoulKind, player: int, held: Cards, places: dict[str, Pose]) -> FoulLabel:
    stage = lying.stage
    at = lying.play(player, held, places)
    stage.now += stage.random.uniform(2.5, 4)
    until = round(stage.now, 1)
    lying.take_back(player, held, list(places))
    stage.pause(0.5, 1)
    return FoulLabel(kind, player, tuple(map(str, places)), at, until)
