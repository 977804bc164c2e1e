"""Follows a match with nobody to ask: an ending is taken as confirmed, and the likeliest answer stands."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from card_vision.video.snapshot import TableSnapshot
from referee.assist.camera.follower_output import FollowerOutput, ProposedEnding, ProposedStep
from referee.assist.camera.match_follower import MatchFollower
from referee.rules.messages import reasons
from referee.rules.messages.descriptions import describe
from referee.rules.model import moves
from referee.rules.model.state import Hand, Match
from referee.rules.play.decide import decide

OutputLine = dict[str, Any]

_CONFIRMED_AFTER, _CONFIRMED_INCOMPLETE_AFTER = {"showdown": 1.5, "out": 6.0}, 15.0
"""About when a table would tap. It would not confirm that a player is out, and then play on."""
_MAX_STEPS_A_VIEW = 4


class VideoFollower:
    def __init__(self, match: Match) -> None:
        self.match = match
        self._follower = MatchFollower()
        self._first_entered: dict[object, float] = {}
        self._said: dict[int, OutputLine] = {}
        self._offered: tuple[ProposedEnding, float] | None = None
        self._now = 0.0

    def see(self, view: TableSnapshot) -> None:
        self._now = round(view.timestamp, 2)
        self._follower.see(view, self.match)
        for _ in range(_MAX_STEPS_A_VIEW):
            advice = self._follower.advise(self.match)
            if advice.entry:
                self._enter(advice.entry)
                self._follower.entered(self.match)
            elif not self._reply_to(advice):
                break

    def finish(self) -> list[OutputLine]:
        """The moves as they stand, with the fouls and questions among them in order of time."""
        if self._offered:
            self._enter(ProposedStep(self._offered[0].moves))
        lines, said = [], sorted(self._said.values(), key=lambda line: line["at"])
        for key, line in _lines(self.match):
            at = self._first_entered[key]
            while said and said[0]["at"] < at:
                lines.append(said.pop(0))
            lines.append({"at": at, **line})
        return lines + said

    def warning(self, message: str) -> OutputLine:
        return {"at": self._now, "type": "warning", "message": message}

    def _reply_to(self, advice: FollowerOutput) -> bool:
        """Whether it changed the match."""
        if advice.foul:
            self._say(advice.foul.id, "foul", advice.foul.message)
        if question := advice.question:
            self._say(question.id, "question", question.text)
            # Any other question is left open: its likeliest answer is in the moves, and may yet be mended.
            if question.stops_play and (entry := self._follower.answer(question.id, 0)):
                self._enter(entry)
                return True
        if advice.offer is None:
            self._offered = None
        elif self._offered is None or self._offered[0].id != advice.offer.id:
            self._offered = advice.offer, self._now
            if advice.offer.kind == "out":
                self._note_times(decide(self.match, advice.offer.moves).match)
        elif self._now - self._offered[1] >= (
            _CONFIRMED_AFTER[advice.offer.kind] if advice.offer.ruling else _CONFIRMED_INCOMPLETE_AFTER
        ):
            self._enter(ProposedStep(advice.offer.moves))
            return True
        return False

    def _say(self, number: int, kind: str, message: str) -> None:
        self._said.setdefault(number, {"at": self._now, "type": kind, "message": message})

    def _enter(self, entry: ProposedStep) -> None:
        after = decide(self.match, entry.moves).match
        self._note_times(after)
        self.match, self._offered = after, None

    def _note_times(self, after: Match) -> None:
        for key, _ in _lines(after, since=len(self.match.finished)):
            self._first_entered.setdefault(key, self._now)


def _lines(match: Match, since: int = 0) -> Iterator[tuple[object, OutputLine]]:
    """Each with a key that stays the same when the hand is rewritten round it."""
    hands = [*(done.play for done in match.finished), match.hand]
    for number, hand in list(enumerate(hands))[since:]:
        seen: Counter[object] = Counter()
        for move in hand.moves if hand else ():
            line = _line(move, hand, match)
            key = number, line["type"], line.get("player"), frozenset(line["cards"])
            seen[key] += 1
            yield (key, seen[key]), line | {"hand": number}
        if number < len(match.finished):
            result = match.finished[number].result
            message = f"{reasons.headline(result, match.names)}. {reasons.reason(result, match.names)}"
            ending = {"type": "result", "ending": result.ending, "winners": list(result.winners)}
            yield (number, result.winners), ending | {"message": message, "hand": number}


def _line(move: moves.HandMove, hand: Hand | None, match: Match) -> OutputLine:
    assert hand is not None
    line: OutputLine = {"type": move.__struct_config__.tag}
    if not isinstance(move, moves.Deal | moves.OpeningTonk | moves.Correct):
        line["player"] = move.player
    named = [getattr(move, field, None) for field in ("card", "upcard")]
    line["cards"] = [str(card) for card in getattr(move, "cards", None) or filter(None, named)]
    if isinstance(move, moves.Hit):
        line["owner"] = hand.spreads[move.spread].owner
    return line | {"message": f"{describe(move, match.names)}."}
