"""Compares what `follow` printed with a video's labels, hand by hand."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from tools.video_generator.labels import FoulLabel, HandLabel, MoveLabel, VideoLabel
from tools.video_generator.scoring.lines import Line

_IN_FLIGHT_SECONDS = 1.0
"""For this long before a card touches the table, it is being played and no longer held."""
_LATEST_CALL_SECONDS = 2.0
"""A foul's call counts until this long after the player reaches to take the cards back."""


class Event(NamedTuple):
    player: int | None
    card: str
    place: str

    def __str__(self) -> str:
        return f"{self.player} {self.card} {self.place}".replace("  ", " ")


@dataclass(frozen=True)
class HandScore:
    video: VideoLabel
    hand: HandLabel
    missed: tuple[Event, ...]
    extra: tuple[Event, ...]
    plays_right: bool
    """Whether it is exact but for the names of discards, on which no ruling depends."""
    result: Line | None
    delays: tuple[float, ...]
    questions: tuple[Line, ...]
    warnings: tuple[Line, ...]
    uncalled: tuple[FoulLabel, ...]
    false_fouls: tuple[Line, ...]
    held_named: tuple[str, ...]

    @property
    def exact(self) -> bool:
        return not self.missed and not self.extra

    @property
    def waits_right(self) -> bool:
        return self.result is not None and self.result.waits == self.hand.waits

    @property
    def winners_right(self) -> bool:
        return self.result is not None and self.result.winners == self.hand.winners

    @property
    def silently_wrong(self) -> bool:
        right = self.plays_right and self.waits_right and self.winners_right
        return not right and not self.questions and not self.warnings

    def problems(self) -> list[str]:
        waits, winners = (self.result.waits, self.result.winners) if self.result else (None, None)
        return [
            *["SILENTLY WRONG"] * self.silently_wrong,
            *(f"missed {event}" for event in self.missed),
            *(f"extra {event}" for event in self.extra),
            *[f"waits {waits}, not {self.hand.waits}"] * (not self.waits_right),
            *[f"winners {winners}, not {self.hand.winners}"] * (not self.winners_right),
            *(f"{foul.type} at {foul.at} not called" for foul in self.uncalled),
            *(f"false foul at {line.at}" for line in self.false_fouls),
            *(f"named {card} while it was held" for card in self.held_named),
            *(f"{line.type} at {line.at}: {line.message}" for line in (*self.questions, *self.warnings)),
        ]


def compare(video: VideoLabel, lines: Sequence[Line]) -> list[HandScore]:
    """A line belongs to the hand whose deal began last before it, and a result to the hand of its moves."""
    starts = [hand.started_at for hand in video.hands[1:]]
    by_hand: list[list[Line]] = [[] for _ in video.hands]
    last_move_at = 0.0
    for line in lines:
        by_hand[bisect_right(starts, last_move_at if line.type == "result" else line.at)].append(line)
        if line.player is not None:
            last_move_at = line.at
    return [_score(video, number, hand_lines) for number, hand_lines in enumerate(by_hand)]


def _score(video: VideoLabel, number: int, lines: Sequence[Line]) -> HandScore:
    def of_type(kind: str) -> tuple[Line, ...]:
        return tuple(line for line in lines if line.type == kind)

    hand, calls, results = video.hands[number], of_type("foul"), of_type("result")
    moves, answers = [move for move in video.moves if move.hand == number], of_type("answer")
    true, true_times = _events(moves, sum(move.at <= answers[-1].at for move in moves) if answers else 0)
    said, said_times = _events(lines, _count_caught_up(lines) if answers else 0)
    blocks = SequenceMatcher(None, true, said, autojunk=False).get_matching_blocks()
    pairs = {a + step: b + step for a, b, size in blocks for step in range(size)}
    return HandScore(
        video=video,
        hand=hand,
        missed=tuple(event for index, event in enumerate(true) if index not in pairs),
        extra=tuple(event for index, event in enumerate(said) if index not in pairs.values()),
        plays_right=_without_discard_names(true) == _without_discard_names(said),
        result=results[0] if len(results) == 1 else None,
        delays=tuple(said_times[b] - true_times[a] for a, b in pairs.items() if true_times[a] >= 0),
        questions=of_type("question"),
        warnings=of_type("warning"),
        uncalled=_uncalled(hand.fouls, calls),
        false_fouls=tuple(call for call in calls if not any(_is_about(call, foul) for foul in hand.fouls)),
        held_named=tuple(sorted({card for line in lines for card in line.named & _secret(hand, line.at)})),
    )


def _count_caught_up(lines: Sequence[Line]) -> int:
    """Returns how many lines lead up to the one that sets the turn, once a family has said whose it is."""
    in_play = takewhile(lambda line: line.type not in ("drop", "stock_out"), lines)
    return max((count for count, line in enumerate(in_play, 1) if line.type == "correct"), default=0)


def _events(moves: Sequence[MoveLabel | Line], caught_up: int) -> tuple[list[Event], list[float]]:
    """Returns each card and its time. Cards laid in one turn may come in any order, as may shown hands.

    Of the first `caught_up` moves, which nobody followed, it returns only in whose spread each card lies.
    """
    found: list[tuple[tuple[float, bool], Event, float]] = []
    turn = 0
    for number, move in enumerate(moves):
        place = {
            "spread": f"laid on {move.player}",
            "hit": f"laid on {move.owner}",
            "discard": "discarded",
            "drop": "drop",
            "reveal": "shown",
        }.get(move.type)
        order = (math.inf if move.type == "reveal" else turn, move.type == "discard")
        if number < caught_up:
            laid = move.cards if move.type in ("spread", "hit") else None
            found += [((-1, False), Event(None, card, place or ""), -math.inf) for card in laid or ()]
        elif place:
            found += [(order, Event(move.player, card, place), move.at) for card in move.cards or [""]]
        turn += move.type in ("discard", "drop")
    found.sort(key=lambda each: (each[0], str(each[1])))
    return [event for _, event, _ in found], [at for _, _, at in found]


def _without_discard_names(events: Sequence[Event]) -> list[Event]:
    return [event._replace(card="") if event.place == "discarded" else event for event in events]


def _is_about(call: Line, foul: FoulLabel) -> bool:
    return foul.at - _IN_FLIGHT_SECONDS <= call.at <= foul.until + _LATEST_CALL_SECONDS


def _uncalled(fouls: Sequence[FoulLabel], calls: Sequence[Line]) -> tuple[FoulLabel, ...]:
    """One call counts for one foul."""
    unused, uncalled = sorted(calls, key=lambda call: call.at), []
    for foul in fouls:
        if call := next((call for call in unused if _is_about(call, foul)), None):
            unused.remove(call)
        else:
            uncalled.append(foul)
    return tuple(uncalled)


def _secret(hand: HandLabel, at: float) -> set[str]:
    """Returns the cards that are in someone's hand, and have never been on the table."""
    held = {label.card for label in hand.cards if label.place == "held" and label.at <= at}
    seen = {
        label.card for label in hand.cards if label.place != "held" and label.at - _IN_FLIGHT_SECONDS <= at
    }
    return held - seen
