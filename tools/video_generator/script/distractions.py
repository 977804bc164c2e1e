"""What people do with the cards between turns. None of it is a move."""

from contextlib import suppress

from tools.video_generator.geometry import flat_pose, make_pose
from tools.video_generator.script.layout import SPREAD_DISTANCE_MM, NoRoom
from tools.video_generator.script.table import CardGroup, Table


def distract(table: Table, player: int) -> None:
    """Sometimes does one of them, before `player` draws."""
    random = table.random
    face_up = [group for group in table.spreads if not group.face_down]
    full_sets = [group for group in face_up if _is_full_set(group)]
    if full_sets and random.random() < 0.2:
        _turn_down(table, full_sets[0])
    elif face_up and random.random() < 0.14:
        with suppress(NoRoom):
            _move_spread(table, random.choice(face_up))
    elif len(table.pile) >= 3 and random.random() < 0.12:
        _square_pile(table, player)
    elif face_up and random.random() < 0.08:
        _nudge(table, random.choice(face_up), random.randrange(len(table.players)))


def _is_full_set(group: CardGroup) -> bool:
    return len(group.slots) == 4 and len({card.name[:-1] for card in group.slots.values()}) == 1


def _turn_down(table: Table, group: CardGroup) -> None:
    cards, row = list(group.slots.values()), group.row
    table.pause(0.6, 1.2, group.owner)
    table.note("set_turned_down")
    table.reach(group.owner, table.center(cards))
    poses = {
        card: flat_pose(row.center, 1 + 0.3 * n, row.degrees + 2 * n, False) for n, card in enumerate(cards)
    }
    table.carry(group.owner, poses, 0.8, 50)
    table.withdraw(group.owner)
    group.face_down = True


def _move_spread(table: Table, group: CardGroup) -> None:
    row = table.layout.reserve_row(group.owner, group.row.length, SPREAD_DISTANCE_MM)
    table.layout.release(group.row)
    group.row = row
    table.note("spread_moved")
    table.slide(group.owner, table.row_poses(row, group.slots), 0.8)
    table.withdraw(group.owner)


def _square_pile(table: Table, player: int) -> None:
    table.pause(0.4, 0.8, player)
    table.note("pile_squared")
    table.slide(player, {card: table.pile_pose(level, 0.15) for level, card in enumerate(table.pile)})
    table.withdraw(player)


def _nudge(table: Table, group: CardGroup, player: int) -> None:
    """Someone, who need not be up, points at a spread and shifts it a little."""
    shift = make_pose((table.random.uniform(-3, 3), table.random.uniform(-3, 3), 0))
    table.pause(0.4, 0.8, player)
    table.note("cards_nudged")
    table.slide(player, {card: shift @ card.trajectory.pose(table.now) for card in group.slots.values()}, 0.4)
    table.pause(0.3, 1.5, player)
    table.withdraw(player)
