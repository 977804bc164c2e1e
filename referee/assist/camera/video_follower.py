"""Follows a video or a recording, and lists what was entered, called, asked and warned about."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from referee.assist.camera.follower_output import FollowerOutput, ProposedEnding, TableQuestion
from referee.assist.camera.match_follower import MatchFollower
from referee.assist.camera.recording import RecordedFrame
from referee.rules.messages import reasons
from referee.rules.messages.descriptions import describe_move
from referee.rules.model import moves
from referee.rules.model.state import Hand, Match
from referee.rules.play.decide import decide

OutputLine = dict[str, Any]

_MAX_STEPS_PER_SNAPSHOT = 4
_NO_HAND = "No hand was found in the video. The discard pile has to be in view."


@dataclass(frozen=True)
class ConfirmDelays:
    """Roughly how many seconds a user would take to confirm an ending."""

    showdown: float = 1.5  # Every hand is shown.
    out: float = 6.0  # Longer, since play may turn out to continue.
    incomplete: float = 15.0  # A hand is still to be shown.

    def of(self, offer: ProposedEnding) -> float:
        if offer.ruling is None:
            return self.incomplete
        return self.out if offer.kind == "out" else self.showdown


_DELAYS = ConfirmDelays()


def choose_if_play_stops(question: TableQuestion, _now: float) -> int | None:
    """Leaves other questions open: the moves assume the likeliest answer, and may still be revised."""
    return 0 if question.stops_play else None


class VideoFollower:
    """Stands in for the users, unless the recording says what they did."""

    def __init__(
        self,
        first: RecordedFrame,
        choose_answer: Callable[[TableQuestion, float], int | None] = choose_if_play_stops,
    ) -> None:
        """Takes the match from the first frame, which must then be given to `follow` like the others."""
        assert first.match is not None
        self.match, self._has_users = first.match, first.has_users
        self._choose_answer = choose_answer
        self._first_hand = len(self.match.finished)
        self._follower, self._output = MatchFollower(), FollowerOutput()
        self._first_entered_at: dict[object, float] = {}
        self._notices: dict[object, OutputLine] = {}
        self._offered: tuple[ProposedEnding, float] | None = None
        self._now = 0.0

    def follow(self, frame: RecordedFrame) -> None:
        self._now = round(frame.snapshot.timestamp, 2)
        self._repeat_users(frame)
        self._follower.observe(frame.snapshot, self.match)
        for _ in range(_MAX_STEPS_PER_SNAPSHOT):
            self._output = output = self._follower.next_output(self.match)
            if output.step:
                self._enter(output.step)
                self._follower.step_entered(self.match)
                continue
            self._note(output)
            if self._has_users or not (step := self._reply_to(output)):
                break
            self._enter(step)

    def finish(self, truncation: str | None = None) -> list[OutputLine]:
        """Confirms any pending ending, and returns the moves, fouls, questions and warnings in time order."""
        if self._offered:
            self._enter(self._offered[0].moves)
        lines, notices = [], list(self._notices.values())
        for key, line in _output_lines(self.match, self._first_hand):
            at = self._first_entered_at[key]
            while notices and notices[0]["at"] < at:
                lines.append(notices.pop(0))
            lines.append({"at": at, **line})
        number = self.match.hand_number
        unfinished = f"The video ends in the middle of hand {number}, so that hand has no result."
        warnings = None if lines else _NO_HAND, unfinished if self.match.hand else None, truncation
        return lines + notices + [self._notice("warning", message) for message in warnings if message]

    def seats(self) -> dict[str, float]:
        """Returns the bearing of each player whose seat is known, by name."""
        return {self.match.name(player): at for player, at in self._follower.seats(self.match).items()}

    def describe_hand(self) -> list[str]:
        """Returns the latest hand's moves, and then whatever the app would be showing."""
        latest = len(self.match.finished) - (self.match.hand is None)
        played = [line["message"] for _, line in _output_lines(self.match, max(latest, self._first_hand))]
        offer = self._output.offer
        proposed = [f"offer: {line}" for line in (*offer.lines, offer.ruling) if line] if offer else []
        return played + proposed + [f"{kind}: {message}" for kind, _, message in _notices(self._output)]

    def _repeat_users(self, frame: RecordedFrame) -> None:
        """Any step that an answer or the seats led to is already in the frame's match."""
        for choice in frame.answers:
            if (question := self._output.question) and 0 <= choice < len(question.answers):
                self._follower.answer(question.id, choice)
                self._output = self._follower.next_output(self.match)
        if frame.seats:
            self._follower.set_seats(frame.seats, self.match)
        if frame.match:
            self._set_match(frame.match)

    def _note(self, output: FollowerOutput) -> None:
        for kind, key, message in _notices(output):
            self._notices.setdefault((kind, key), self._notice(kind, message))
        if output.offer is None:
            self._offered = None
        elif self._offered is None or self._offered[0].id != output.offer.id:
            self._offered = output.offer, self._now
            if output.offer.kind == "out":
                self._record_times(decide(self.match, output.offer.moves).match)

    def _reply_to(self, output: FollowerOutput) -> tuple[moves.Move, ...]:
        """Responds as a user would, and returns the step to enter, if any."""
        if output.question and (choice := self._choose_answer(output.question, self._now)) is not None:
            return self._follower.answer(output.question.id, choice)
        if output.offer and self._offered and self._now - self._offered[1] >= _DELAYS.of(output.offer):
            return output.offer.moves
        return ()

    def _notice(self, kind: str, message: str) -> OutputLine:
        return {"at": self._now, "type": kind, "message": message}

    def _enter(self, step: tuple[moves.Move, ...]) -> None:
        self._set_match(decide(self.match, step).match)

    def _set_match(self, match: Match) -> None:
        self._record_times(match)
        self.match, self._offered = match, None

    def _record_times(self, match: Match) -> None:
        for key, _ in _output_lines(match, self._first_hand):
            self._first_entered_at.setdefault(key, self._now)


def _notices(output: FollowerOutput) -> Iterator[tuple[str, object, str]]:
    """Yields the type, an id and the message of everything that the app would tell the players."""
    if output.foul:
        yield "foul", output.foul.id, output.foul.message
    if output.question:
        yield "question", output.question.id, output.question.text
    if output.warning:
        yield "warning", output.warning.id, output.warning.message
    if output.waiting:
        yield "warning", output.waiting, output.waiting


def _output_lines(match: Match, since: int) -> Iterator[tuple[object, OutputLine]]:
    """Yields each output line with a key that survives a rewrite of the hand."""
    hands = [*(done.play for done in match.finished), match.hand]
    for number, hand in list(enumerate(hands))[since:]:
        seen: Counter[object] = Counter()
        for move in hand.moves if hand else ():
            line = _move_line(move, hand, match)
            key = number, line["type"], line.get("player"), frozenset(line["cards"])
            seen[key] += 1
            yield (key, seen[key]), line | {"hand": number}
        if number < len(match.finished):
            result = match.finished[number].result
            message = reasons.announce(result, match.names)
            ending: OutputLine = {"type": "result", "ending": result.ending, "winners": list(result.winners)}
            if hand:
                seats = (hand.seats.get(player) for player in range(len(match.players)))
                ending["waits"] = [seat.wait if seat else 0 for seat in seats]
            yield (number, result.winners), ending | {"message": message, "hand": number}


def _move_line(move: moves.HandMove, hand: Hand | None, match: Match) -> OutputLine:
    line: OutputLine = {"type": move.__struct_config__.tag}
    if not isinstance(move, moves.Deal | moves.OpeningTonk | moves.CorrectTracking):
        line["player"] = move.player
    named = [getattr(move, field, None) for field in ("card", "upcard")]
    line["cards"] = [str(card) for card in getattr(move, "cards", None) or filter(None, named)]
    if hand and isinstance(move, moves.Hit):
        line["owner"] = hand.spreads[move.spread].owner
    return line | {"message": f"{describe_move(move, match.names)}."}
