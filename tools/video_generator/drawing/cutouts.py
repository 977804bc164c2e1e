"""Pictures with soft edges and shadows, and how one is laid over another."""

from typing import NamedTuple

import cv2
import numpy as np

from card_vision.geometry import Array


class Cutout(NamedTuple):
    pixels: Array
    """RGBA, with the colour already multiplied by the cover."""
    anchor: complex
    """The pixel that a pose places."""
    scale: float
    """Pixels to a card's height."""


def cut_out(picture: Array, outline: Array, shadow: int, darkness: float) -> Array:
    """The picture inside its outline, with a margin of `shadow` pixels all round for its shadow."""
    cover = np.pad(outline, shadow)
    colour = cv2.multiply(np.pad(picture, ((shadow,) * 2, (shadow,) * 2, (0, 0))), grey(cover), scale=1 / 255)
    cast = cv2.convertScaleAbs(cv2.GaussianBlur(cover, (0, 0), shadow / 2.5), alpha=darkness)
    return np.dstack([colour, cv2.add(cover, cv2.multiply(cast, 255 - cover, scale=1 / 255))])


def paste(sheet: Array, cutout: Cutout, at: complex, angle: float, scale: float) -> None:
    """Lays a cutout on an RGBA sheet that has `scale` pixels to a card's height."""
    turn = complex(np.cos(angle), np.sin(angle)) * scale / cutout.scale
    shift = at - cutout.anchor * turn
    matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    warped = cv2.warpAffine(cutout.pixels, matrix, (sheet.shape[1], sheet.shape[0]))
    clear = cv2.merge([255 - warped[..., 3]] * 4)
    sheet[:] = cv2.add(cv2.multiply(sheet, clear, scale=1 / 255), warped)


def grey(levels: Array) -> Array:
    return cv2.cvtColor(levels, cv2.COLOR_GRAY2RGB)
