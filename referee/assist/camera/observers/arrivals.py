"""Works out when a card was laid, and by which arm, if it could be read only later.

The tracker gives such a card the time of some arm that passed over it.
"""

import math
from collections import deque
from dataclasses import replace
from typing import NamedTuple

from card_vision.video.snapshot import (
    Arm,
    Point,
    TableSnapshot,
    TrackedCard,
    UnreadPatch,
    angle_between,
    bearing,
)
from referee.assist.camera.observers.config import ARRIVALS, CARDS


class _Sighting(NamedTuple):
    at: float
    arm: Arm


_Visit = list[_Sighting]


class Arrivals:
    def __init__(self) -> None:
        self._blind_arms: deque[_Sighting] = deque(maxlen=ARRIVALS.max_sightings)
        self._blind_from, self._blind_until = math.inf, -math.inf
        self._last_read: tuple[TrackedCard, ...] = ()
        """The cards in the last frame before the blur."""
        self._patches: list[tuple[float, UnreadPatch]] = []
        """Each recent unread patch, and when it was seen."""

    def update(self, snapshot: TableSnapshot) -> None:
        now = snapshot.timestamp
        if snapshot.is_blind:
            self._blind_arms.extend(_Sighting(now, arm) for arm in snapshot.arms)
            self._blind_from, self._blind_until = min(self._blind_from, now), now
        elif now - self._blind_until > ARRIVALS.reading_seconds:
            self._blind_arms.clear()
            self._blind_from, self._last_read = math.inf, snapshot.cards
        self._patches = [(at, patch) for at, patch in self._patches if now - at < ARRIVALS.patch_seconds]
        self._patches += [(now, patch) for patch in snapshot.unread]

    def correct(self, card: TrackedCard, center: Point) -> TrackedCard:
        """Takes a card that has just been read. Only the top card of a group may be a later hit."""
        if self._blind_from <= card.still_since <= self._blind_until:
            stops, reaches = self._stops_at(card), self._reaches_across(card, center)
            if visits := stops + reaches:
                chosen = max(visits, key=_start) if card.whole else min(stops or reaches, key=_start)
                at, arm = chosen[len(chosen) // 2]
                return replace(card, still_since=at, brought_from=arm.bearing)
        for _, patch in () if card.whole else self._patches:
            is_within = math.dist(patch.position, card.position) < patch.size / 2
            if is_within and patch.still_since < card.still_since:
                return replace(card, still_since=patch.still_since, brought_from=patch.brought_from)
        return card

    def _stops_at(self, card: TrackedCard) -> list[_Visit]:
        """A player's hand passes over their own spreads on every turn, so it counts only if it stops."""
        stops = filter(_is_stop, self._visits(card, ARRIVALS.touch_distance))
        # What a hand had laid there as the blur began was still seen, and this card was not among it.
        was_seen = any(
            math.dist(each.position, card.position) < CARDS.touching_distance for each in self._last_read
        )
        return [visit for visit in stops if not (was_seen and _start(visit) == self._blind_from)]

    def _reaches_across(self, card: TrackedCard, center: Point) -> list[_Visit]:
        """Another player's hand comes there only to hit, so it may be quicker, or be seen less exactly."""
        near = filter(_is_stop, self._visits(card, ARRIVALS.reach_distance))
        side = bearing(card.position, center)
        return [
            visit
            for visit in (*self._visits(card, ARRIVALS.touch_distance), *near)
            if all(abs(angle_between(side, each.arm.bearing)) > ARRIVALS.across_degrees for each in visit)
        ]

    def _visits(self, card: TrackedCard, distance: float) -> list[_Visit]:
        visits: list[_Visit] = []
        for each in self._blind_arms:
            if math.dist(each.arm.tip, card.position) < distance:
                if not visits or each.at - visits[-1][-1].at > ARRIVALS.min_stop_seconds:
                    visits.append([])
                visits[-1].append(each)
        return visits


def _start(visit: _Visit) -> float:
    return visit[0].at


def _is_stop(visit: _Visit) -> bool:
    return visit[-1].at - visit[0].at >= ARRIVALS.min_stop_seconds
