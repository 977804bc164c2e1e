"""A follower that keeps a recording of the last hand in memory, for a bug report."""

import gzip
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from card_vision.video.snapshot import TableSnapshot
from referee.assist.camera.follower_output import FollowerOutput
from referee.assist.camera.match_follower import MatchFollower
from referee.assist.camera.observers.card_clusters import is_clear
from referee.assist.camera.recording import RecordedFrame, encode_frame, numbered_players
from referee.rules.model.moves import Move
from referee.rules.model.state import Match

_FRAMES_PER_CHUNK, _MAX_CHUNKS = 100, 60  # Twenty minutes at five frames a second.


@dataclass
class _Chunk:
    """Consecutive frames. They are compressed together once there are enough."""

    opening: RecordedFrame
    """The first frame, with all that a recording needs to start there."""
    first: RecordedFrame
    """The first frame, as it follows the previous chunk."""
    hands_finished: int | None
    """Set if a hand can be followed from here: none is in play, and the table is bare."""
    lines: list[bytes] = field(default_factory=list)
    compressed: bytes = b""


class RecordingFollower(MatchFollower):
    """Records each snapshot, and each tap, answer and choice of seats, but no name and no image."""

    def __init__(self) -> None:
        super().__init__()
        self._chunks: deque[_Chunk] = deque(maxlen=_MAX_CHUNKS)
        self._match_seen: Match | None = None
        self._next_frame = RecordedFrame(TableSnapshot(0.0))
        """Holds what users have done since the last frame, and that frame's snapshot."""
        self._seats_set: dict[int, float] | None = None

    def observe(self, snapshot: TableSnapshot, match: Match) -> None:
        self._note_taps(match)
        frame, self._next_frame = replace(self._next_frame, snapshot=snapshot), RecordedFrame(snapshot)
        is_bare = match.hand is None and not any(map(is_clear, snapshot.cards))
        last, finished = self._chunks[-1] if self._chunks else None, len(match.finished) if is_bare else None
        is_new_start = is_bare and all(chunk.hands_finished != finished for chunk in self._chunks)
        if last and len(last.lines) < _FRAMES_PER_CHUNK and not is_new_start:
            last.lines.append(encode_frame(frame))
        else:
            opening = RecordedFrame(snapshot, _anonymized(match), seats=self._seats_set, has_users=True)
            self._add_chunk(_Chunk(opening, frame, finished), len(match.finished))
        super().observe(snapshot, match)

    def next_output(self, match: Match) -> FollowerOutput:
        self._note_taps(match)
        return super().next_output(match)

    def step_entered(self, match: Match) -> None:
        self._match_seen = match
        super().step_entered(match)

    def answer(self, question: int, choice: int) -> tuple[Move, ...]:
        step = super().answer(question, choice)
        self._next_frame = replace(self._next_frame, answers=(*self._next_frame.answers, choice))
        return step

    def set_seats(self, bearings: Mapping[int, float], match: Match) -> tuple[Move, ...]:
        step = super().set_seats(bearings, match)
        self._seats_set = dict(bearings)
        self._next_frame = replace(self._next_frame, seats=self._seats_set)
        return step

    def recording(self) -> bytes:
        """Returns the last finished hand and the one in play, gzipped, or no bytes before the first frame."""
        if not self._chunks:
            return b""
        parts: list[bytes] = []
        for chunk in self._chunks:
            parts += [gzip.compress(encode_frame(chunk.first if parts else chunk.opening)), chunk.compressed]
        ending = [*self._chunks[-1].lines, encode_frame(replace(self._next_frame, last=True))]
        return b"".join([*parts, gzip.compress(b"".join(ending))])

    def _note_taps(self, match: Match) -> None:
        if match != self._match_seen:
            self._match_seen, self._next_frame = match, replace(self._next_frame, match=_anonymized(match))

    def _add_chunk(self, chunk: _Chunk, hands_finished: int) -> None:
        chunks = self._chunks
        if chunks:
            chunks[-1].compressed, chunks[-1].lines = gzip.compress(b"".join(chunks[-1].lines)), []
        chunks.append(chunk)
        starts = (
            index
            for index, each in enumerate(chunks)
            if each.hands_finished is not None and each.hands_finished < hands_finished
        )
        for _ in range(max(starts, default=0)):
            chunks.popleft()


def _anonymized(match: Match) -> Match:
    return replace(match, players=numbered_players(len(match.players)), adjustments=(), paid=())
