"""Undoes what a camera app does to the picture: black bars around it, and a selfie camera's mirroring."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.config import PICTURE
from card_vision.video.snapshot import TableView

Box = tuple[float, float, float, float]  # Left, top, right and bottom, as fractions of the frame.


WHOLE_FRAME = (0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True)
class Framing:
    """Where the picture is in a frame, and whether it is mirrored."""

    box: Box | None = None  # None while every frame has been black.
    is_mirrored: bool = False

    def widened_for(self, frame: Array) -> "Framing":
        """Bars never grow, so that dimming the lamp or a black sleeve does not move the picture."""
        if self.box == WHOLE_FRAME or (rows := _find_picture(frame)) is None:
            return self
        (top, bottom), (left, right) = rows, _find_picture(frame.swapaxes(0, 1)) or (0.0, 1.0)
        if self.box is None:
            return replace(self, box=(left, top, right, bottom))
        growth = np.subtract((left, top, right, bottom), self.box) * (-1, -1, 1, 1) * (frame.shape[1::-1] * 2)
        if growth.max() <= 2 * PICTURE.bar_margin_px:
            return self
        a, b, c, d = self.box
        return replace(self, box=(min(a, left), min(b, top), max(c, right), max(d, bottom)))

    def picture(self, frame: Array) -> Array:
        box_px = np.multiply(self.box or WHOLE_FRAME, frame.shape[1::-1] * 2)
        left, top, right, bottom = np.rint(box_px).astype(int)
        cropped = frame[top:bottom, left:right]
        return cv2.flip(cropped, 1) if self.is_mirrored else cropped

    def frame_view(self, view: TableView) -> TableView:
        """Converts a view of the picture to one of the frame as it was sent."""
        left, top, right, bottom = self.box or WHOLE_FRAME
        start, end = (right, left) if self.is_mirrored else (left, right)
        to_frame = np.array([[end - start, 0, start], [0, bottom - top, top], [0, 0, 1]])
        a, b, c = (tuple(row) for row in (to_frame @ view.homography).tolist())
        scale = view.min_readable_scale * (bottom - top)
        return replace(
            view, homography=(a, b, c), min_readable_scale=scale, picture=(left, top, right, bottom)
        )


def _find_picture(frame: Array) -> tuple[float, float] | None:
    """Returns where the picture starts and ends, as fractions of the height, or None if all is black."""
    height, width = frame.shape[:2]
    samples = frame[:, :: max(1, width // PICTURE.bar_samples)]
    lit: Array = np.asarray((samples > PICTURE.max_black).any(axis=2))
    if not (lit_columns := lit.any(axis=0)).any():
        return None
    shares = lit[:, lit_columns].mean(axis=1)
    if not (shares > PICTURE.max_bar_lit).any():
        return None
    return _bar_width(shares) / height, 1 - _bar_width(shares[::-1]) / height


def _bar_width(shares: Array) -> int:
    """Takes the share of each line that is lit, from one edge of the frame inward."""
    black = int((shares > PICTURE.max_bar_lit).argmax())
    width, run = black + PICTURE.bar_margin_px, 2 * PICTURE.bar_margin_px
    is_bar = black > 0 and (shares[width : width + run] > PICTURE.min_picture_lit).sum() == run
    return width if is_bar else 0
