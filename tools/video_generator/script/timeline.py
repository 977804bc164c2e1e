"""Where each thing is at each moment."""

from bisect import bisect_right
from collections import defaultdict
from typing import Literal, NamedTuple

from tools.video_generator.script.poses import Pose

BACK = "back"
CHILD = -1
"""Stands for a player's number, for the arm of someone who is not playing."""
CARRIED, ARMS, FANS = 1e6, 2e6, 3e6
"""Layers. Whatever lies on the table is below them all."""


class Look(NamedTuple):
    kind: Literal["card", "stock", "plate", "mug", "arm", "fan"]
    cards: tuple[str, ...] = ()
    player: int = 0


class Key(NamedTuple):
    """A thing glides from one key to the next, in the earlier one's look and layer. No look hides it."""

    at: float
    pose: Pose
    look: Look | None
    layer: float


class Sprite(NamedTuple):
    layer: float
    look: Look
    pose: Pose
    speed: complex
    """In card heights a second."""


class Animation:
    def __init__(self) -> None:
        self._keys: defaultdict[str, list[Key]] = defaultdict(list)

    def add(self, thing: str, key: Key) -> None:
        keys = self._keys[thing]
        assert not keys or keys[-1].at <= key.at, f"{thing} is in two places at once"
        keys.append(key)

    def last(self, thing: str) -> Key | None:
        return self._keys[thing][-1] if thing in self._keys else None

    def sprites(self, moment: float) -> list[Sprite]:
        """From the lowest layer up."""
        sprites = (_sprite(keys, moment) for keys in self._keys.values())
        return sorted(filter(None, sprites), key=lambda sprite: sprite.layer)


def _sprite(keys: list[Key], moment: float) -> Sprite | None:
    following = bisect_right(keys, moment, key=lambda key: key.at)
    key = keys[following - 1]
    if not following or key.look is None:
        return None
    if following == len(keys) or keys[following].pose == key.pose:
        return Sprite(key.layer, key.look, key.pose, 0j)
    goal = keys[following]
    share = (moment - key.at) / (goal.at - key.at)
    speed = (goal.pose.at - key.pose.at) / (goal.at - key.at) * 6 * share * (1 - share)
    return Sprite(key.layer, key.look, key.pose.towards(goal.pose, share**2 * (3 - 2 * share)), speed)
