"""Follows a recorded video with no user: it confirms endings itself and assumes the likeliest answers."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from referee.assist.camera.follower_output import FollowerOutput, ProposedEnding
from referee.assist.camera.match_follower import MatchFollower
from referee.assist.camera.recording import RecordedFrame
from referee.rules.messages import reasons
from referee.rules.messages.descriptions import describe_move
from referee.rules.model import moves
from referee.rules.model.state import Hand, Match
from referee.rules.play.decide import decide

OutputLine = dict[str, Any]

# Roughly when a user would confirm. Going out takes longer, since play may turn out to continue.
_CONFIRM_SECONDS = {"showdown": 1.5, "out": 6.0}
_CONFIRM_INCOMPLETE_SECONDS = 15.0
_MAX_STEPS_PER_SNAPSHOT = 4
_NO_HAND = "No hand was found in the video. The discard pile has to be in view."


class VideoFollower:
    def __init__(self) -> None:
        self.match: Match
        self._follower = MatchFollower()
        self._first_entered_at: dict[object, float] = {}
        self._notices: dict[int, OutputLine] = {}
        self._offered: tuple[ProposedEnding, float] | None = None
        self._now = 0.0

    def follow(self, frame: RecordedFrame) -> None:
        """Takes the next frame. The first must have a match."""
        self._now = round(frame.snapshot.timestamp, 2)
        if frame.match:
            self.match = frame.match
        self._follower.observe(frame.snapshot, self.match)
        for _ in range(_MAX_STEPS_PER_SNAPSHOT):
            output = self._follower.next_output(self.match)
            if output.step:
                self._enter(output.step)
                self._follower.step_entered(self.match)
            elif not self._reply_to(output):
                break

    def finish(self, truncation: str | None = None) -> list[OutputLine]:
        """Confirms any pending ending, and returns the moves, fouls, questions and warnings in time order."""
        if self._offered:
            self._enter(self._offered[0].moves)
        lines, notices = [], sorted(self._notices.values(), key=lambda line: line["at"])
        for key, line in _output_lines(self.match):
            at = self._first_entered_at[key]
            while notices and notices[0]["at"] < at:
                lines.append(notices.pop(0))
            lines.append({"at": at, **line})
        unfinished = (
            f"The video ends in the middle of hand {self.match.hand_number}, so that hand has no result."
        )
        warnings = None if lines else _NO_HAND, self.match.hand and unfinished, truncation
        return lines + notices + [{"at": self._now, "type": "warning", "message": w} for w in warnings if w]

    def _reply_to(self, output: FollowerOutput) -> bool:
        """Responds as a user would, and returns whether that changed the match."""
        if output.foul:
            self._add_notice(output.foul.id, "foul", output.foul.message)
        if question := output.question:
            self._add_notice(question.id, "question", question.text)
            # Other questions stay open: the moves assume the likeliest answer, and may still be revised.
            if question.stops_play and (step := self._follower.answer(question.id, 0)):
                self._enter(step)
                return True
        if output.offer is None:
            self._offered = None
        elif self._offered is None or self._offered[0].id != output.offer.id:
            self._offered = output.offer, self._now
            if output.offer.kind == "out":
                self._record_times(decide(self.match, output.offer.moves).match)
        elif self._now - self._offered[1] >= (
            _CONFIRM_SECONDS[output.offer.kind] if output.offer.ruling else _CONFIRM_INCOMPLETE_SECONDS
        ):
            self._enter(output.offer.moves)
            return True
        return False

    def _add_notice(self, number: int, kind: str, message: str) -> None:
        self._notices.setdefault(number, {"at": self._now, "type": kind, "message": message})

    def _enter(self, step: tuple[moves.Move, ...]) -> None:
        after = decide(self.match, step).match
        self._record_times(after)
        self.match, self._offered = after, None

    def _record_times(self, after: Match) -> None:
        for key, _ in _output_lines(after, since=len(self.match.finished)):
            self._first_entered_at.setdefault(key, self._now)


def _output_lines(match: Match, since: int = 0) -> Iterator[tuple[object, OutputLine]]:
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
            ending = {"type": "result", "ending": result.ending, "winners": list(result.winners)}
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
