"""Draws what the tracker and the follower believe on a video's frames."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from card_vision.errors import BadVideo
from card_vision.geometry import Array
from card_vision.video.snapshot import Point, TableSnapshot, toward
from card_vision.video.video_file import FRAMES_PER_SECOND, read_frames
from referee.assist.camera.observers.card_clusters import is_clear
from referee.assist.camera.video_follower import VideoFollower

_Color = tuple[int, int, int]  # Red, green, blue.
CARD_COLOR, _DOUBTFUL_COLOR, _UNREAD_COLOR = (60, 230, 60), (255, 190, 40), (255, 70, 70)
_ARM_COLOR, _SEAT_COLOR, _TEXT_COLOR = (80, 200, 255), (255, 120, 255), (255, 255, 255)
_MAX_SIDE_PX, _LINE_PX = 1280, 22
_MAX_MOVES = 8
_SEAT_METERS = 0.55  # From the table's center to a player's shoulders.
_ASCII = str.maketrans({"♠": "S", "♥": "H", "♦": "D", "♣": "C", "’": "'"})  # OpenCV's font has no others.


class Overlay:
    """Reads the video in step with the snapshots, and writes each frame with its drawings."""

    def __init__(self, video: Path, output: Path) -> None:
        self._frames, self._output = read_frames(video), output
        self._writer: cv2.VideoWriter | None = None

    def add(self, snapshot: TableSnapshot, follower: VideoFollower) -> None:
        earliest = snapshot.timestamp - 0.5 / FRAMES_PER_SECOND
        image = next((image for at, image in self._frames if at >= earliest), None)
        if image is None:
            raise BadVideo("The video is shorter than the recording. Give the video that it was made from.")
        scale = min(1.0, _MAX_SIDE_PX / max(image.shape))
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        _draw_table(image, snapshot, follower)
        for row, text in enumerate(_captions(snapshot, follower), 1):
            _draw_text(image, text, (8, row * _LINE_PX), _TEXT_COLOR)
        self._writer = self._writer or self._open(image)
        self._writer.write(cv2.cvtColor(image, cv2.COLOR_RGB2BGR))

    def close(self) -> None:
        if self._writer:
            self._writer.release()

    def _open(self, image: Array) -> cv2.VideoWriter:
        codec, size = cv2.VideoWriter.fourcc(*"mp4v"), image.shape[1::-1]
        writer = cv2.VideoWriter(str(self._output.absolute()), cv2.CAP_FFMPEG, codec, FRAMES_PER_SECOND, size)
        if not writer.isOpened():
            raise BadVideo(f"Can't write {self._output}. Name an .mp4 file in a folder that exists.")
        return writer


def _captions(snapshot: TableSnapshot, follower: VideoFollower) -> list[str]:
    hint = f"  {snapshot.hint.value}" if snapshot.hint else ""
    return [f"{snapshot.timestamp:.1f} s{hint}", *follower.describe_hand()[-_MAX_MOVES:]]


def _draw_table(image: Array, snapshot: TableSnapshot, follower: VideoFollower) -> None:
    size = np.array(image.shape[1::-1])

    def to_pixels(*points: Point) -> Array:
        """Points outside the frame are moved to its edge."""
        return np.array(np.clip([snapshot.view.to_image(point) for point in points], 0, 1) * size, np.int32)

    for card in snapshot.cards:
        color = CARD_COLOR if is_clear(card) else _DOUBTFUL_COLOR
        cv2.polylines(image, [to_pixels(*card.outline)], True, color, 1 if card.hidden else 2, cv2.LINE_AA)
    for card in snapshot.cards:
        color = CARD_COLOR if is_clear(card) else _DOUBTFUL_COLOR
        _draw_text(image, card.name, to_pixels(min(card.outline))[0], color)
    for patch in snapshot.unread:
        _draw_text(
            image, "joker?" if patch.may_be_joker else "unread", to_pixels(patch.position)[0], _UNREAD_COLOR
        )
    for arm in snapshot.arms:
        shoulder, tip = to_pixels(toward(snapshot.center, arm.bearing, _SEAT_METERS), arm.tip).tolist()
        cv2.arrowedLine(image, shoulder, tip, _ARM_COLOR, 2, cv2.LINE_AA, tipLength=0.05)
    for name, bearing in follower.seats().items():
        _draw_text(image, name, to_pixels(toward(snapshot.center, bearing, _SEAT_METERS))[0], _SEAT_COLOR)


def _draw_text(image: Array, text: str, at: Sequence[int] | Array, color: _Color) -> None:
    """Draws the text on black, moved if need be to fit in the frame."""
    text, font = text.translate(_ASCII), (cv2.FONT_HERSHEY_SIMPLEX, 0.55)
    (width, height), descent = cv2.getTextSize(text, *font, 1)
    x = max(0, min(int(at[0]), image.shape[1] - width))
    y = max(height, min(int(at[1]), image.shape[0] - descent))
    cv2.rectangle(image, (x, y - height - 2), (x + width, y + descent), (0, 0, 0), cv2.FILLED)
    cv2.putText(image, text, (x, y), *font, color, 1, cv2.LINE_AA)
