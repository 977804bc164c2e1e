"""The result of reading a photo. Positions are fractions of the upright photo's width and height."""

import json
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class SeenCard:
    """One card, such as "10H", however many of its corners show."""

    card: str
    confidence: float
    alternatives: tuple[str, ...]
    """The other cards that it may be, most likely first."""
    corners: tuple[tuple[float, float], ...]
    """The center of each of its indices."""
    doubtful: bool
    """Whether a player should check this card."""


@dataclass(frozen=True)
class Group:
    """Cards that lie together, such as a hand or a spread."""

    cards: tuple[str, ...]
    box: tuple[float, float, float, float]
    """Left, top, right, bottom."""


@dataclass(frozen=True)
class Reading:
    """The cards in a photo. `sure` claims that none is wrong, missed or extra."""

    sure: bool
    advice: str | None
    """What to do about an unsure reading; None when it is sure."""
    cards: tuple[SeenCard, ...]
    groups: tuple[Group, ...]
    unread: tuple[tuple[float, float], ...] = ()
    """The position of each card that was counted but not read."""

    def as_dict(self) -> dict[str, Any]:
        """Returns the reading as JSON-compatible types."""
        return dict(json.loads(json.dumps(asdict(self))))
