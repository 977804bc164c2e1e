"""What the reader says of a photo. Positions are fractions of the upright photo's width and height."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class SeenCard:
    """One card, such as "10H", however many of its corners show."""

    card: str
    confidence: float
    alternatives: tuple[str, ...]
    """What else it may be, best first."""
    corners: tuple[tuple[float, float], ...]
    """The centre of each of its indices."""
    doubtful: bool
    """Whether a player should check this card."""


@dataclass(frozen=True)
class Group:
    """Cards that lie together."""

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
    """Where each card lies that was counted but not read."""

    def as_dict(self) -> dict[str, Any]:
        """The reading in JSON's types."""
        return {
            "sure": self.sure,
            "advice": self.advice,
            "cards": [
                {
                    "card": seen.card,
                    "confidence": seen.confidence,
                    "alternatives": list(seen.alternatives),
                    "corners": [list(corner) for corner in seen.corners],
                    "doubtful": seen.doubtful,
                }
                for seen in self.cards
            ],
            "groups": [{"cards": list(group.cards), "box": list(group.box)} for group in self.groups],
            "unread": [list(place) for place in self.unread],
        }
