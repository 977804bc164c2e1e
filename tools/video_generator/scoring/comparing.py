"""Compares what a follower printed with a film's labels, hand by hand. It is pure."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from tools.video_generator.labels import Film, FoulLabel, HandLabel, MoveLabel
from tools.video_generator.scoring.lines import Line
from tools.video_generator.scoring.waits import final_waits

_EARLIEST_CALL, _LATEST_CALL = 1.0, 2.0
"""Seconds before a foul's cards lie clear, and after they are reached for, within which a call counts."""


class Event(NamedTuple):
    player: int | None
    card: str
    place: str

    def __str__(self) -> str:
        return f"{self.player} {self.card} {self.place}".replace("  ", " ")


@dataclass(frozen=True)
class HandScore:
    missed: tuple[Event, ...]
    extra: tuple[Event, ...]
    delays: tuple[float, ...]
    true_waits: tuple[int, ...]
    waits: tuple[int, ...] | None
    questions: int
    fouls: int
    uncalled: tuple[FoulLabel, ...]
    false_fouls: tuple[Line, ...]
    held_named: tuple[str, ...]

    @property
    def exact(self) -> bool:
        return not self.missed and not self.extra

    @property
    def waits_right(self) -> bool:
        return self.waits == self.true_waits

    def faults(self) -> list[str]:
        return [
            *(f"missed {event}" for event in self.missed),
            *(f"extra {event}" for event in self.extra),
            *([] if self.waits_right else [f"waits {self.waits or 'not reached'}, not {self.true_waits}"]),
            *(f"{foul.type} at {foul.at} not called" for foul in self.uncalled),
            *(f"false foul at {line.at}" for line in self.false_fouls),
            *(f"named {card} while it was held" for card in self.held_named),
        ]


def compare(film: Film, lines: Sequence[Line]) -> list[HandScore]:
    """A line belongs to the hand that was last dealt at its time."""
    later_deals = [hand.dealt_at for hand in film.hands[1:]]
    return [
        _score(film, number, [line for line in lines if bisect_right(later_deals, line.at) == number])
        for number in range(len(film.hands))
    ]


def _score(film: Film, number: int, lines: Sequence[Line]) -> HandScore:
    hand = film.hands[number]
    true, said = _events([move for move in film.moves if move.hand == number]), _events(lines)
    matcher = SequenceMatcher(
        None, [event for event, _ in true], [event for event, _ in said], autojunk=False
    )
    pairs = {a + step: b + step for a, b, size in matcher.get_matching_blocks() for step in range(size)}
    calls = [line for line in lines if line.type == "foul"]
    return HandScore(
        missed=tuple(event for at, (event, _) in enumerate(true) if at not in pairs),
        extra=tuple(event for at, (event, _) in enumerate(said) if at not in pairs.values()),
        delays=tuple(said[b][1] - true[a][1] for a, b in pairs.items()),
        true_waits=hand.waits,
        waits=final_waits(lines, film.players, film.preset, hand.dealer),
        questions=sum(line.type == "question" for line in lines),
        fouls=len(hand.fouls),
        uncalled=_uncalled(hand.fouls, calls),
        false_fouls=tuple(call for call in calls if not any(_is_about(call, foul) for foul in hand.fouls)),
        held_named=_held_named(hand, lines),
    )


def _events(moves: Sequence[MoveLabel | Line]) -> list[tuple[Event, float]]:
    """Each card, with its time. Cards laid in one turn may come in any order, and so may shown hands."""
    found, turn = [], 0
    for move in moves:
        place = {
            "spread": f"laid on {move.player}",
            "hit": f"laid on {move.owner}",
            "discard": "discarded",
            "drop": "drop",
            "reveal": "shown",
        }.get(move.type)
        order = (math.inf if move.type == "reveal" else turn, move.type == "discard")
        if place:
            found += [(order, Event(move.player, card, place), move.at) for card in move.cards or [""]]
        turn += move.type in ("discard", "drop")
    return [(event, at) for _, event, at in sorted(found, key=lambda each: (each[0], str(each[1])))]


def _is_about(call: Line, foul: FoulLabel) -> bool:
    return foul.at - _EARLIEST_CALL <= call.at <= foul.until + _LATEST_CALL


def _uncalled(fouls: Sequence[FoulLabel], calls: Sequence[Line]) -> tuple[FoulLabel, ...]:
    """One call answers for one foul."""
    unused, uncalled = sorted(calls, key=lambda call: call.at), []
    for foul in fouls:
        if call := next((call for call in unused if _is_about(call, foul)), None):
            unused.remove(call)
        else:
            uncalled.append(foul)
    return tuple(uncalled)


def _held_named(hand: HandLabel, lines: Sequence[Line]) -> tuple[str, ...]:
    until = hand.held_until | dict.fromkeys(hand.held_only, math.inf)
    return tuple(sorted({card for line in lines for card in line.named if line.at < until.get(card, 0)}))
