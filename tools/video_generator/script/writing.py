"""The script of a whole film, from a plan."""

from dataclasses import dataclass
from itertools import count
from random import Random

from referee.rules.model.house_rules import HouseRules
from tonk_school.simulate import new_bot_match
from tools.video_generator.labels import Film, Incident, IncidentKind
from tools.video_generator.script import asides, dealing
from tools.video_generator.script.acting import Acting
from tools.video_generator.script.hands import PlayedHand, Wanted, play_hand
from tools.video_generator.script.stage import Stage
from tools.video_generator.script.table import NoRoom, TableLayout
from tools.video_generator.script.timeline import Animation
from tools.video_generator.script.view import View

_SECONDS_BETWEEN: dict[IncidentKind, float] = {"knock": 70, "light_change": 35, "focus_lost": 40}
_BRIEF = ("discard_snatched", "discard_taken", "quick_turn", "taken_back")
_STAGINGS = 5
"""How many ways of seating the players are tried before other hands are dealt."""


@dataclass(frozen=True)
class Plan:
    name: str
    """Seeds every choice, and names the file."""
    players: int
    preset: str
    hands: tuple[Wanted, ...]
    rough: bool = True
    size: tuple[int, int] = (1920, 1080)


@dataclass(frozen=True)
class Script:
    film: Film
    view: View
    timeline: Animation


def rough_plan(seed: int, number: int) -> Plan:
    """Players, presets and endings take turns, so that a few films already have them all."""
    name, turn = f"film-{seed}-{number:02}", seed + number
    random, players = Random(f"{name} plan"), 2 + turn % 5
    length = (3 if players == 2 else 2) if turn % 4 == 1 else 1
    preset = "playmore" if turn % 3 == 0 else "pull-up"
    hands = tuple(
        Wanted(
            drop=(turn + hand) % 7 % 2 == 0,
            most_turns=2 * players + 5,
            hit=random.random() < 0.85,
            full_set=random.random() < 0.25,
            waiting=preset == "pull-up" and random.random() < 0.7,
        )
        for hand in range(length)
    )
    return Plan(name, players, preset, hands)


def write_script(plan: Plan, index_width: float) -> Script:
    """`index_width` is how much of a card must show for its index to be read."""
    random, rules = Random(f"{plan.name} script"), HouseRules.of(plan.preset)
    while True:
        dealers = (number % plan.players for number in count(-1))
        hands = [
            play_hand(new_bot_match(plan.players, rules, next(dealers)), each, random) for each in plan.hands
        ]
        for _ in range(_STAGINGS):
            try:
                return _staged(plan, hands, index_width, random)
            except NoRoom:
                continue


def _staged(plan: Plan, hands: list[PlayedHand], index_width: float, random: Random) -> Script:
    view = View.over(plan.players, plan.size, random.uniform(0.25, 0.75) if plan.rough else 0.35, random)
    stage = Stage(TableLayout(plan.players, view, index_width, random), random, float(plan.rough))
    for player in range(plan.players):
        stage.table.hold_fan(player)
    asides.set_dishes(stage)
    moves, labelled = [], []
    for number, played in enumerate(hands):
        acting = Acting(stage, played, number)
        labelled.append(acting.act())
        moves += acting.moves
        if number + 1 < len(hands):
            dealing.sweep(acting.lying, hands[number + 1].start.dealer)
    seconds = round(stage.now, 1)
    incidents = stage.incidents + (_camera_incidents(stage, random) if plan.rough else [])
    film = Film(
        file=f"{plan.name}.mp4",
        players=plan.players,
        preset=plan.preset,
        scene="rough" if plan.rough else "calm",
        seconds=seconds,
        moves=tuple(moves),
        hands=tuple(labelled),
        incidents=tuple(sorted(incidents, key=lambda incident: incident.at)),
    )
    return Script(film, view, stage.timeline)


def _camera_incidents(stage: Stage, random: Random) -> list[Incident]:
    """None falls on a card that shows only briefly, which nobody could then read."""
    brief = [incident.at for incident in stage.incidents if incident.type in _BRIEF]
    incidents = []
    for kind, between in _SECONDS_BETWEEN.items():
        at = random.uniform(4, between)
        while at < stage.now - 4:
            if all(abs(at - moment) > 1.5 for moment in brief):
                incidents.append(Incident(kind, round(at, 1)))
            at += between * random.uniform(0.5, 1.5)
    return incidents
