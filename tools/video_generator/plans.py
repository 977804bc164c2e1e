"""What each video is to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from tools.video_generator.camera import PLACEMENTS
from tools.video_generator.script.hands import HandGoal

SCENARIOS = {
    "busy": "take-backs, quick turns, moved spreads, a knocked camera and changing light",
    "fouls": "one or two bad spreads, bad hits or early drops in each hand",
    "lost-focus": "the image is blurred for 10 to 30 s",
    "late-start": "the video starts after one of the first three discards",
    "two-hands": "the cards are gathered up and dealt again",
    "mirrored": "as by a selfie camera",
    "black-bars": "around the image",
    "frozen": "one frame repeats for 10 to 20 s while play goes on",
    "jokers": "a joker is laid",
    "wild-deuces": "a deuce is laid as a wild card",
    "short": "few turns, played briskly",
}
_HOUSE_RULES = {"jokers": "jokers", "wild-deuces": "wild_deuces"}
_STANDARD_MIX = ((), ("busy",), ("fouls",), ("lost-focus",), ("busy", "fouls"), ("late-start",))
MAX_PLAYERS = 6
"""More would not fit around the table."""
STANDARD_COUNT = len(PLACEMENTS) * len(_STANDARD_MIX)


@dataclass(frozen=True)
class Plan:
    name: str
    """Names the file, and seeds every random choice."""
    placement: str
    players: int
    hands: tuple[HandGoal, ...]
    scenarios: tuple[str, ...] = ()
    preset: str = "pull-up"
    size: tuple[int, int] | None = None
    """The frame size, if it is not the placement's."""
    shows_deal: bool = True
    """If not, the video starts just before the upcard is turned."""

    @property
    def rules(self) -> dict[str, bool]:
        return {rule: True for scenario, rule in _HOUSE_RULES.items() if scenario in self.scenarios}


SAMPLES = (
    Plan(
        "quick-hand",
        "overhead",
        2,
        (HandGoal(drop=True, max_turns=6, hit=True, wait=True),),
        ("short",),
        size=(1280, 720),
        shows_deal=False,
    ),
    Plan(
        "three-players",
        "overhead",
        3,
        (HandGoal(drop=False, max_turns=4, hit=True),),
        ("short",),
        size=(1280, 720),
    ),
)


def make_plan(
    seed: int,
    number: int,
    placement: str | None = None,
    players: int | None = None,
    scenarios: Sequence[str] | None = None,
) -> Plan:
    """Plans one of a seed's videos. The first 36 pair each placement with each of six mixes of scenarios."""
    lap, column = divmod(number, len(PLACEMENTS))
    placement = placement or list(PLACEMENTS)[column]
    players = players or 2 + (seed + lap + 2 * column) % (MAX_PLAYERS - 1)
    chosen = _STANDARD_MIX[(lap + column) % len(_STANDARD_MIX)] if scenarios is None else tuple(scenarios)
    name = f"{placement}-{seed}-{number:02}"
    random = Random(f"{name} plan")
    preset = "playmore" if random.random() < 0.15 else "pull-up"
    short = "short" in chosen
    goals = tuple(
        HandGoal(
            drop=random.random() < 0.6,
            max_turns=2 * players + (2 if short else 5),
            hit=random.random() < 0.85,
            full_set="busy" in chosen and random.random() < 0.3,
            wait=preset == "pull-up" and not short and random.random() < 0.7,
        )
        for _ in range(2 if "two-hands" in chosen else 1)
    )
    return Plan(name, placement, players, goals, chosen, preset)
