"""The deal before a hand, and gathering the cards after it."""

from referee.rules.model.state import clockwise
from tools.video_generator.geometry import Trajectory, Z, flat_pose
from tools.video_generator.script.hands import PlayedHand
from tools.video_generator.script.table import CARD_THICKNESS_MM, Table, TableCard


def deal(table: Table, played: PlayedHand) -> float:
    """Deals one card at a time, and returns when the dealer reaches for the upcard."""
    match, random = played.start, table.random
    size, dealer = match.rules.hand_size, match.dealer
    dealt = [
        (player, played.deck[player * size + n])
        for n in range(size)
        for player in clockwise(match.order, dealer)
    ]
    top_down = [*(name for _, name in dealt), *played.deck[len(dealt) :]]
    table.stock = [
        TableCard(str(name), Trajectory(table.stock_pose(level)), table.now)
        for level, name in enumerate(reversed(top_down))
    ]
    table.cards += table.stock
    table.pause(1, 1.5, dealer)
    for number, (player, _) in enumerate(dealt):
        seated, card = table.players[player], table.stock.pop()
        spot = seated.axes @ (random.gauss(0, 18), random.gauss(-330, 14), 0)
        table.reach(dealer, table.center([card]), 0.22 if number else 0.6, 10)
        pose = flat_pose(spot, CARD_THICKNESS_MM * (number + 1), seated.heading + random.gauss(0, 25), False)
        card.trajectory.move(table.now, 0.45, pose, 25)
        table.reach(dealer, 0.4 * spot + 30 * Z, 0.22, 0)
        table.held[player].append(card)
    table.withdraw(dealer)
    for player, seated in enumerate(table.players):
        start = table.now + random.uniform(0, 0.6)
        seated.left_hand.move(start, 0.5, seated.pose(0, -370, 42, tilt=5))
        seated.left_hand.move(start + 0.5, 0.8, seated.grip)
        table.arrange_fan(player, start + 0.5, 0.8, 30)
        for card in table.held[player]:
            card.arrive(start + 0.5, "held", player)
    # The others pick up their cards before, while or after the upcard is turned.
    table.now += 2 if table.pace < 0.7 else random.uniform(0, 2)
    dealt_at = table.now
    _turn_upcard(table, dealer)
    return dealt_at


def _turn_upcard(table: Table, dealer: int) -> None:
    upcard = table.stock.pop()
    table.reach(dealer, table.center([upcard]))
    table.carry(dealer, {upcard: table.pile_pose(0)}, 0.7, 60)
    upcard.arrive(table.now, "pile", None)
    table.pile = [upcard]
    table.withdraw(dealer)
    table.now += table.random.uniform(1.5, 2.5)


def gather(table: Table, dealer: int) -> None:
    """The next dealer sweeps the cards together and squares them. Nobody is seen to shuffle."""
    table.note("sweep")
    heap = list(table.pile)
    for group in (*table.spreads, *table.shown):
        cards = list(group.slots.values())
        table.reach(dealer, table.center(cards), 0.5)
        table.carry(dealer, {card: table.pile_pose(len(heap) + n, 3) for n, card in enumerate(cards)}, 0.5)
        heap += cards
        table.layout.release(group.row)
    for player, seated in enumerate(table.players):
        seated.left_hand.move(table.now, 0.8, seated.left_rest)
        heap += table.held[player]
        table.held[player] = []
    table.carry(dealer, {card: table.stock_pose(n) for n, card in enumerate(heap, len(table.stock))}, 0.9, 60)
    for card in (*heap, *table.stock):
        card.exists_until = table.now
    table.spreads, table.shown = [], []
