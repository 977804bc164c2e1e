"""The frames of a video file, as a live camera would have given them."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2

from card_vision.errors import PhotoError, TruncatedVideo
from card_vision.indices import Array
from card_vision.tracking.containers import is_intact

FRAMES_A_SECOND = 5
_USUAL_RATE = 30.0
_MAX_RETRIES = 10_000


class BadFilm(PhotoError):
    """The file is missing, empty or no video."""

    code = "bad_film"


def frames(path: Path) -> Iterator[tuple[float, Array]]:
    """Each with its second, in RGB. A faster film is thinned to about `FRAMES_A_SECOND`."""
    film = _opened(path)
    try:
        rate = film.get(cv2.CAP_PROP_FPS)
        rate = rate if math.isfinite(rate) and 0 < rate <= 1000 else _USUAL_RATE
        number, due, given, at = 0, 0.0, 0, 0.0
        while film.grab():
            # A phone's film has no fixed rate, so its own clock is preferred.
            at = film.get(cv2.CAP_PROP_POS_MSEC) / 1000 or number / rate
            number += 1
            if at >= due and (picture := film.retrieve()[1]) is not None:
                due, given = at + 0.9 / FRAMES_A_SECOND, given + 1
                yield at, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
        # OpenCV reports a frame that it cannot decode as the end, but only a real end has no frame after it.
        if given and (not is_intact(path) or any(film.grab() for _ in range(_MAX_RETRIES))):
            raise TruncatedVideo(
                f"{path} is cut off or damaged. The last frame read is at {at // 60:.0f}:{int(at % 60):02}."
            )
        if number < 2 or not given:
            raise _no_video(path)
    finally:
        film.release()


def _opened(path: Path) -> cv2.VideoCapture:
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise BadFilm(f"{path} is empty. Film the hand again.")
    except OSError as error:
        raise BadFilm(f"Cannot open {path}: {error.strerror}. Check its name.") from error
    # By its absolute path, so that no name is taken for a web address.
    film = cv2.VideoCapture(str(path.absolute()))
    if not film.isOpened():
        raise _no_video(path)
    return film


def _no_video(path: Path) -> BadFilm:
    return BadFilm(f"{path} is not a video that can be read. Give a film, such as an MP4.")
