"""The deal before a hand, and the sweep after it."""

from referee.rules.model.state import clockwise
from tools.video_generator.script.hands import PlayedHand
from tools.video_generator.script.lying import Lying
from tools.video_generator.script.stage import FACE_DOWN, Stage
from tools.video_generator.script.timeline import Look

_STOCK = Look("stock")


def deal(lying: Lying, played: PlayedHand) -> float:
    """Gives the moment at which the upcard is turned. A film starts with its first deal nearly done."""
    stage, dealer, upcard = lying.stage, played.start.dealer, played.upcard
    if stage.now:
        _deal_round(stage, played)
        stage.lay(dealer, {"stock": stage.table.stock}, _STOCK)
    else:
        stage.put("stock", stage.table.stock, _STOCK)
    dealt_at = round(stage.now, 1)
    for player, cards in played.steps[0].held.items():
        stage.hold(player, cards)
    lying.pile.append(upcard)
    lying.first_seen[upcard] = dealt_at
    if not stage.now and stage.happens(0.5):
        stage.put(upcard, lying.on_pile())
    else:
        stage.pause(0.3, 0.6)
        stage.reach(dealer, stage.table.stock.at)
        stage.put(upcard, stage.table.stock, FACE_DOWN)
        stage.carry(dealer, {upcard: lying.on_pile()}, 0.3)
        stage.turn_over([upcard], None)
        stage.withdraw(dealer)
    stage.pause(1.5, 2.2)
    return dealt_at


def sweep(lying: Lying, sweeper: int) -> None:
    stage, table = lying.stage, lying.stage.table
    stage.note("sweep")
    heap = list(lying.pile)
    for group in (*lying.spreads, *lying.shown):
        stage.slide(sweeper, {card: table.pile.jittered(stage.random, 0.4, 1) for card in group.cards}, 0.3)
        heap += group.cards
        table.free(group.name)
    stage.slide(sweeper, {card: table.stock.jittered(stage.random, 0.05, 0.1) for card in heap}, 0.4)
    stage.turn_over(heap, FACE_DOWN)
    stage.take(sweeper, ["stock", *heap])
    for player in table.seats:
        stage.hold(player, ())
    stage.pause(1.2, 2)


def _deal_round(stage: Stage, played: PlayedHand) -> None:
    """Each player's cards go across in one packet, which keeps the film short."""
    dealer = played.start.dealer
    for player in clockwise(played.start.order, dealer):
        seat = stage.table.seats[player]
        stage.reach(dealer, stage.table.stock.at, 0.2)
        stage.put("packet", stage.table.stock, FACE_DOWN)
        stage.carry(dealer, {"packet": seat.fan._replace(at=seat.edge * 0.9)}, 0.3)
        stage.remove(["packet"])
    stage.withdraw(dealer)
