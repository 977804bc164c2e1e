"""The cards that have been noticed in one part of the table, by the marks of their corners."""

from collections.abc import Iterable

from card_vision.video.snapshot import TrackedCard

_PLAIN = 0.6


class KnownCards:
    def __init__(self) -> None:
        self._names: dict[int, str | None] = {}
        """None for a corner that was only guessed at."""

    def has(self, card: TrackedCard) -> bool:
        return any(mark in self._names for mark in card.track_ids)

    def is_news(self, card: TrackedCard) -> bool:
        """A card that lands where another's corner showed may take over its mark, but not its name."""
        names = [self._names[mark] for mark in card.track_ids if mark in self._names]
        if not names:
            return True
        return (
            is_plain(card) and card.name not in names and (len(names) < len(card.track_ids) or not any(names))
        )

    def add(self, cards: Iterable[TrackedCard]) -> None:
        for card in cards:
            for mark in card.track_ids:
                self._names[mark] = card.name if is_plain(card) else self._names.get(mark)

    def forget(self, marks: Iterable[int]) -> None:
        for mark in marks:
            self._names.pop(mark, None)

    def join(self, other: "KnownCards") -> None:
        self._names |= other._names


def is_plain(card: TrackedCard) -> bool:
    return card.confidence * card.probabilities[0][1] > _PLAIN
