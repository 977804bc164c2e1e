"""What people do at a table besides playing. None of it is a move."""

from contextlib import suppress

from tools.video_generator.script.lying import LaidGroup, Lying
from tools.video_generator.script.poses import Pose, middle
from tools.video_generator.script.stage import FACE_DOWN, Stage
from tools.video_generator.script.table import NoRoom
from tools.video_generator.script.timeline import CHILD, Look

_DISHES = {Look("plate"): 1.35, Look("mug"): 0.9}
"""With the room that each takes."""


def between_turns(lying: Lying, player: int) -> None:
    stage, random = lying.stage, lying.stage.random
    face_up = [group for group in lying.spreads if not group.face_down]
    for group in face_up:
        if len(group.cards) == 4 and len({card[:-1] for card in group.cards}) == 1 and stage.happens(0.2):
            _turn_down(lying, group)
            return
    if face_up and stage.happens(0.14):
        _move_aside(lying, random.choice(face_up))
    elif len(lying.pile) >= 3 and stage.happens(0.12):
        _square_up(lying, player)
    elif stage.happens(0.05):
        _child_pats(lying)
    elif stage.happens(0.07):
        _serve(stage)


def set_dishes(stage: Stage) -> None:
    for look in _DISHES:
        if stage.happens(0.4) and (pose := _room_for(stage, look)):
            stage.put(look.kind, pose, look)


def _room_for(stage: Stage, dish: Look) -> Pose | None:
    size, seats = _DISHES[dish], list(stage.table.seats)
    for player in stage.random.sample(seats, len(seats)):
        with suppress(NoRoom):
            return stage.table.room(dish.kind, player, (size, size), 0.8, stage.random.uniform(-0.3, 0.3))
    return None


def _serve(stage: Stage) -> None:
    plate = Look("plate")
    if not stage.timeline.last(plate.kind) and (pose := _room_for(stage, plate)):
        stage.note("plate")
        stage.lay(CHILD, {plate.kind: pose}, plate)


def _turn_down(lying: Lying, group: LaidGroup) -> None:
    stage = lying.stage
    stage.pause(0.6, 1.2)
    stage.note("set_turned_down")
    stage.slide(
        group.owner, {card: group.row.pose.jittered(stage.random, 0.03, 0.06) for card in group.cards}
    )
    stage.turn_over(group.cards, FACE_DOWN)
    stage.withdraw(group.owner)
    group.face_down = True


def _move_aside(lying: Lying, group: LaidGroup) -> None:
    stage = lying.stage
    try:
        group.row = stage.table.row(group.name, group.owner, group.row.length, 0.65)
    except NoRoom:
        return
    stage.note("spread_moved")
    stage.slide(group.owner, lying.places(group, group.cards), 0.7)
    stage.withdraw(group.owner)


def _square_up(lying: Lying, player: int) -> None:
    stage = lying.stage
    stage.pause(0.4, 0.8)
    stage.note("pile_squared")
    stage.slide(player, {card: stage.table.pile.jittered(stage.random, 0.015, 0.02) for card in lying.pile})
    stage.withdraw(player)


def _child_pats(lying: Lying) -> None:
    stage = lying.stage
    cards = stage.random.choice([lying.pile, *(group.cards for group in lying.spreads)])
    spot = Pose(middle(stage.key(card).pose for card in cards))
    stage.pause(0.4, 0.8)
    stage.note("child_hand")
    stage.reach(CHILD, spot.at, 0.8)
    for _ in range(stage.random.randint(2, 4)):
        stage.reach(CHILD, spot.jittered(stage.random, 0.4, 0).at, 0.3)
        stage.pause(0, 0.5)
    nudge = Pose(0j).jittered(stage.random, 0.07, 0).at
    stage.carry(CHILD, {card: stage.key(card).pose.moved(nudge) for card in cards}, 0.3)
    stage.withdraw(CHILD)
