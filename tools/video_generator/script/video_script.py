"""Writes the script of a whole video from its plan."""

from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

import msgspec
import numpy as np

from card_vision.geometry import Array
from referee.rules.model.house_rules import HouseRules
from tonk_school.simulate import new_bot_match
from tools.video_generator import labels
from tools.video_generator.camera import PLACEMENTS, Camera
from tools.video_generator.geometry import CARD_HEIGHT, TABLE_RADIUS, Y, Z, rotation
from tools.video_generator.plans import Plan
from tools.video_generator.script import dealing
from tools.video_generator.script.hand_script import HandScript
from tools.video_generator.script.hands import PlayedHand, play_hand
from tools.video_generator.script.layout import CardShape, Layout, NoRoom
from tools.video_generator.script.table import Table

_SEATINGS_PER_DEAL = 6
"""How many seatings are tried before other hands are dealt."""
_PLAY_AREA = np.array([rotation(Z, degrees) @ Y for degrees in range(0, 360, 15)]) * 270
_BRIEF_INCIDENTS = ("discard_snatched", "discard_taken", "quick_turn", "taken_back")

_Timed = TypeVar("_Timed", labels.MoveLabel, labels.FoulLabel, labels.CardLabel, labels.Incident)


@dataclass(frozen=True)
class Script:
    label: labels.VideoLabel
    table: Table
    start: float
    """The table's time at the first frame."""
    cameras: dict[float, Camera]
    """By the video's time from which each applies."""
    border: tuple[int, int]
    """The black bars at each side, and above and below, in pixels."""

    def camera_at(self, at: float) -> Camera:
        return self.cameras[max(since for since in self.cameras if since <= at)]


def write_script(plan: Plan, shape: CardShape) -> Script:
    random, rules = Random(f"{plan.name} script"), HouseRules.of(plan.preset, **plan.rules)
    while True:
        hands = [
            play_hand(new_bot_match(plan.players, rules, (number - 1) % plan.players), goal, random)
            for number, goal in enumerate(plan.hands)
        ]
        for _ in range(_SEATINGS_PER_DEAL):
            with suppress(NoRoom):
                script = _attempt(plan, hands, shape, random)
                if "fouls" not in plan.scenarios or all(hand.fouls for hand in script.label.hands):
                    return script


def _attempt(plan: Plan, hands: list[PlayedHand], shape: CardShape, random: Random) -> Script:
    camera, border = _aim_camera(plan, random)
    table = Table(Layout(plan.players, camera, shape, random), random)
    table.pace = 0.65 if "short" in plan.scenarios else random.uniform(0.8, 1.2)
    start, scripts, periods = 0.0, [], []
    for number, played in enumerate(hands):
        if number:
            dealing.gather(table, played.start.dealer)
        began = table.now
        upcard_at = dealing.deal(table, played)
        scripts.append(HandScript(table, played, number, plan.scenarios))
        scripts[-1].play()
        table.now += 3 if "short" in plan.scenarios else 5
        periods.append((began, [card for card in table.cards if card.exists_from == began]))
        if number == 0 and not plan.shows_deal:
            start = round(upcard_at, 1)
    if "late-start" in plan.scenarios:
        start = random.choice([move.at for move in scripts[0].moves if move.type == "discard"][:3]) + 1
    for card in table.cards:
        card.leave(table.now)

    def shifted(timed: list[_Timed]) -> tuple[_Timed, ...]:
        return tuple(_shift(each, -start) for each in sorted(timed, key=lambda each: each.at))

    first_move = max(start, scripts[0].moves[0].at)
    incidents = shifted(table.incidents + _camera_incidents(plan, table, first_move))
    cameras = {0.0: camera}
    for knock in (incident for incident in incidents if incident.type == "camera_knocked"):
        nudge = np.array([random.uniform(-1, 1), random.uniform(-1, 1), 0]) * camera.position[2] / 70
        cameras[knock.at] = replace(
            camera, position=camera.position + nudge, target=camera.target + 2 * nudge
        )
    views = {at: _to_video(plan, each, border) for at, each in cameras.items()}
    label = labels.VideoLabel(
        file=f"{plan.name}.mp4",
        players=plan.players,
        preset=plan.preset,
        rules=plan.rules,
        placement=plan.placement,
        scenarios=plan.scenarios,
        seconds=round(table.now - start, 1),
        moves=tuple(_shift(move, -start) for script in scripts for move in script.moves),
        hands=tuple(
            labels.HandLabel(
                dealer=played.start.dealer,
                upcard=str(played.upcard),
                started_at=round(began - start, 1),
                ending=played.result.ending,
                winners=played.result.winners,
                waits=tuple(played.end.seats[player].wait for player in played.start.order),
                fouls=shifted(script.fouls),
                cards=shifted([label for card in cards for label in card.labels]),
            )
            for played, script, (began, cards) in zip(hands, scripts, periods, strict=True)
        ),
        incidents=incidents,
        seats=tuple(_seat_label(player.axes @ (0, -TABLE_RADIUS, 0), views[0]) for player in table.players),
        views=tuple(
            labels.ViewLabel(at, (view / view[2, 2]).round(8).tolist()) for at, view in views.items()
        ),
        card_size=(round(shape.width, 1), CARD_HEIGHT),
    )
    return Script(label, table, start, cameras, border)


def _aim_camera(plan: Plan, random: Random) -> tuple[Camera, tuple[int, int]]:
    """Returns a camera that roughly centers the play area, and the black bars around its image."""
    placement = PLACEMENTS[plan.placement]
    width, height = plan.size or placement.size
    border = (width // 40 * 4, height // 40 * 4) if "black-bars" in plan.scenarios else (0, 0)
    position = np.array([0, -placement.distance, placement.height], float)
    size = width - 2 * border[0], height - 2 * border[1]
    candidates = (Camera(position, Y * forward, size) for forward in range(-160, 1, 10))
    best = min(
        candidates, key=lambda camera: abs(camera.project(_PLAY_AREA[::12])[:, 1].mean() - size[1] / 2)
    )
    target = np.array([random.uniform(-25, 25), random.uniform(best.target[1], 25), 0])
    return replace(best, target=target), border


def _camera_incidents(plan: Plan, table: Table, first_move: float) -> list[labels.Incident]:
    random, incidents = table.random, []
    outages: dict[str, tuple[labels.IncidentKind, int]] = {
        "lost-focus": ("focus_lost", 30),
        "frozen": ("frozen", 20),
    }
    for kind, longest in (outage for scenario, outage in outages.items() if scenario in plan.scenarios):
        seconds = min(random.uniform(10, longest), table.now - first_move - 5)
        at = random.uniform(first_move, table.now - 5 - seconds)
        incidents.append(labels.Incident(kind, round(at, 1), round(at + seconds, 1)))
    if "busy" in plan.scenarios:
        # Neither falls on a card that shows only briefly, which nobody could then read.
        brief = [incident.at for incident in table.incidents if incident.type in _BRIEF_INCIDENTS]
        calm = [
            at for at in range(int(first_move) + 1, int(table.now)) if all(abs(at - b) > 1.5 for b in brief)
        ]
        incidents += [labels.Incident("camera_knocked", random.choice(calm))]
        incidents += [labels.Incident("light_change", random.choice(calm))]
    return incidents


def _to_video(plan: Plan, camera: Camera, border: tuple[int, int]) -> Array:
    """Returns the homography from the table to the finished frame."""
    flip, left = (-1, border[0] + camera.size[0] - 1) if "mirrored" in plan.scenarios else (1, border[0])
    return np.asarray(np.array([(flip, 0, left), (0, 1, border[1]), (0, 0, 1)]) @ camera.homography())


def _seat_label(edge: Array, view: Array) -> labels.SeatLabel:
    x, y, depth = view @ (edge[0], edge[1], 1)
    return labels.SeatLabel((round(edge[0]), round(edge[1])), (round(x / depth), round(y / depth)))


def _shift(timed: _Timed, seconds: float) -> _Timed:
    times = {name: getattr(timed, name, None) for name in ("at", "until")}
    return msgspec.structs.replace(
        timed, **{n: round(at + seconds, 1) for n, at in times.items() if at is not None}
    )
