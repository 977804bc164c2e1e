"""Answers the camera's questions from a video's labels, going only by the words that a family would read."""

from collections.abc import Sequence

from card_vision.video.snapshot import angle_between, bearing
from referee.assist.camera.follower_output import TableQuestion
from referee.assist.camera.resync import SIDES
from referee.assist.camera.video_follower import choose_if_play_stops
from tools.video_generator.labels import MoveLabel, VideoLabel
from tools.video_generator.scoring.lines import Line

_ANSWER_SECONDS = 3.0
"""To read a question and tap. The bots play on meanwhile."""


class Family:
    """It names players. Any other question is treated as `follow` treats it."""

    def __init__(self, video: VideoLabel) -> None:
        self._video = video
        self._asked_at: dict[int, float] = {}
        self.turn_answers: list[Line] = []

    def choose_answer(self, question: TableQuestion, now: float) -> int | None:
        if now - self._asked_at.setdefault(question.id, now) < _ANSWER_SECONDS:
            return None
        played = [move for move in self._video.moves if move.at <= now]
        if "whose turn is it now" in question.text.lower():
            self.turn_answers.append(Line("answer", now))
            turns = sum(move.type in ("discard", "drop") for move in played)
            return question.players.index((self._video.hands[0].dealer + 1 + turns) % self._video.players)
        player = self._who_played(question.text, played, now)
        return choose_if_play_stops(question, now) if player is None else question.players.index(player)

    def _who_played(self, text: str, played: Sequence[MoveLabel], now: float) -> int | None:
        def latest(*kinds: str) -> list[MoveLabel]:
            return [move for move in reversed(played) if move.type in kinds]

        named = Line("question", now, message=text).named
        spreads = [move for move in latest("spread") if not named or named & {*move.cards}]
        if side := next((side for side in SIDES if side in text), None):
            spreads.sort(key=lambda move: abs(angle_between(self._bearing_of(move), SIDES[side])))
        candidates = {
            "Whose spread": spreads,
            "Who laid down": spreads,
            "Who hit": [move for move in latest("hit") if not named or named & {*move.cards}],
            "Who put the last card": latest("discard"),
            "Who put the next-to-last card": latest("discard")[1:],
            "Who dropped": latest("drop"),
        }
        moves = (move for start, moves in candidates.items() if text.startswith(start) for move in moves)
        return next((move.player for move in moves), None)

    def _bearing_of(self, spread: MoveLabel) -> float:
        places = (label for label in self._video.hands[spread.hand].cards if label.place == "spread")
        x, y = next(label.center for label in places if label.card in spread.cards and label.center)
        return bearing((x, -y), (0, 0))
