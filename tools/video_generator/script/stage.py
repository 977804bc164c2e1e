"""What arms do with things: lay them, take them, slide them and turn them over. Each takes its time."""

from collections.abc import Iterable, Mapping
from itertools import count
from random import Random

from tools.video_generator.labels import Incident, IncidentKind
from tools.video_generator.script.poses import Pose, facing, middle
from tools.video_generator.script.table import TableLayout
from tools.video_generator.script.timeline import ARMS, BACK, CARRIED, FANS, Animation, Key, Look

FACE_DOWN = Look("card", (BACK,))
_REACH = 0.55
"""Seconds for an arm to cross from its seat, at an easy pace."""


class Stage:
    def __init__(self, table: TableLayout, random: Random, roughness: float) -> None:
        self.table, self.random, self.roughness = table, random, roughness
        self.timeline = Animation()
        self.incidents: list[Incident] = []
        self.now = 0.0
        self.pace = 1.0
        """What the time of every gesture and pause is multiplied by."""
        self._layers = count(1)

    def happens(self, chance: float) -> bool:
        """Whether a disturbance comes. None does in a calm film."""
        return self.random.random() < chance * self.roughness

    def note(self, kind: IncidentKind) -> None:
        self.incidents.append(Incident(kind, round(self.now, 1)))

    def pause(self, shortest: float, longest: float) -> None:
        self.now += self.random.uniform(shortest, longest) * self.pace

    def key(self, thing: str) -> Key:
        key = self.timeline.last(thing)
        assert key is not None
        return key

    def put(self, thing: str, pose: Pose, look: Look | None = None) -> None:
        """With no arm: for what is there when the film starts, or comes from under something else."""
        self.timeline.add(thing, Key(self.now, pose, look or Look("card", (thing,)), next(self._layers)))

    def remove(self, things: Iterable[str]) -> None:
        for thing in things:
            self.timeline.add(thing, self.key(thing)._replace(at=self.now, look=None))

    def hold(self, player: int, cards: Iterable[str]) -> None:
        seat = self.table.seats[player]
        seen = tuple(card if seat.shows_faces else BACK for card in cards)
        look = Look("fan", seen, player) if seen else None
        self.timeline.add(f"fan {player}", Key(self.now, seat.fan, look, FANS + player))

    def lay(
        self, player: int, places: Mapping[str, Pose], look: Look | None = None, under: str = ""
    ) -> float:
        """Brings things from the player's seat, and gives the moment at which the hand has left them."""
        away = self._rest(player) - middle(places.values())
        for thing, pose in places.items():
            self.put(thing, pose.moved(away), look)
        self.carry(player, places)
        for thing in places if under else ():
            self.timeline.add(thing, self.key(thing)._replace(layer=self.key(under).layer - 0.01))
        self.pause(0.1, 0.25)
        let_go = self.now
        self.withdraw(player)
        return round((let_go + self.now) / 2, 1)

    def take(self, player: int, things: Iterable[str]) -> None:
        poses = {thing: self.key(thing).pose for thing in things}
        self.reach(player, middle(poses.values()))
        self.pause(0.08, 0.2)
        away = self._rest(player) - middle(poses.values())
        self.carry(player, {thing: pose.moved(away) for thing, pose in poses.items()})
        self.remove([*poses, f"arm {player}"])

    def slide(self, player: int, places: Mapping[str, Pose], seconds: float = _REACH) -> None:
        """The arm stays out afterwards."""
        self.reach(player, middle(self.key(thing).pose for thing in places), seconds)
        self.carry(player, places, seconds)

    def turn_over(self, things: Iterable[str], look: Look | None) -> None:
        """To this look, or with none to each card's face."""
        for thing in things:
            key = self.key(thing)
            turned = key._replace(look=look or Look("card", (thing,)))
            self.timeline.add(thing, key._replace(at=self.now))
            self.timeline.add(thing, turned._replace(at=self.now + 0.2, pose=key.pose._replace(width=0.1)))
            self.timeline.add(thing, turned._replace(at=self.now + 0.4))
        self.now += 0.4

    def carry(self, player: int, places: Mapping[str, Pose], seconds: float = _REACH) -> None:
        began = self.now
        self.reach(player, middle(places.values()), seconds)
        for thing in sorted(places, key=lambda thing: self.key(thing).layer):
            key, layer = self.key(thing), next(self._layers)
            self.timeline.add(thing, key._replace(at=began, layer=CARRIED + layer))
            self.timeline.add(thing, Key(self.now, places[thing], key.look, layer))

    def reach(self, player: int, point: complex, seconds: float = _REACH) -> None:
        arm, look = f"arm {player}", Look("arm", player=player)
        last = self.timeline.last(arm)
        start = last.pose if last and last.look else self._arm(player, self._rest(player))
        self.timeline.add(arm, Key(self.now, start, look, ARMS + player))
        self.pause(seconds * 0.9, seconds * 1.15)
        self.timeline.add(arm, Key(self.now, self._arm(player, point), look, ARMS + player))

    def withdraw(self, player: int) -> None:
        self.reach(player, self._rest(player), _REACH * 0.85)
        self.remove([f"arm {player}"])

    def _rest(self, player: int) -> complex:
        seat = self.table.seats[player]
        return seat.edge + seat.side

    def _arm(self, player: int, point: complex) -> Pose:
        seat = self.table.seats[player]
        shoulder = seat.edge + seat.side * 3
        return Pose(point, facing(shoulder - point))
