"""A cutout as the camera sees it: warped once, and then cheap to lay on any frame."""

import cmath
import math
from typing import NamedTuple

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.video_generator.drawing.cutouts import Cutout, grey
from tools.video_generator.script.poses import Pose
from tools.video_generator.script.view import View

_SWAY_ROOM = 30
"""Pixels kept beyond the frame's edge, which a swaying fan may bring into view."""


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def area(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def within(self, other: "Box") -> "Box | None":
        box = Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))
        return box if box.left < box.right and box.top < box.bottom else None

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    @property
    def pixels(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top)

    def moved(self, across: int, down: int) -> "Box":
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)


class Patch(NamedTuple):
    colour: Array
    clear: Array
    """How much of what is below shows through."""
    box: Box

    def lay_on(self, frame: Array, clip: Box) -> None:
        if box := self.box.within(clip):
            own, below = box.moved(-self.box.left, -self.box.top).area, frame[box.area]
            cv2.multiply(below, self.clear[own], below, 1 / 255)
            cv2.add(below, self.colour[own], below)


def merged(boxes: list[Box]) -> list[Box]:
    """Joins the boxes that are cheaper to draw as one."""
    kept: list[Box] = []
    for box in boxes:
        for number, other in enumerate(kept):
            if box.joined(other).pixels <= box.pixels + other.pixels:
                kept[number] = box.joined(other)
                break
        else:
            kept.append(box)
    return kept


def flat(cutout: Cutout, pose: Pose, view: View) -> list[complex]:
    """The pixels of a cutout's corners when it lies on the table."""
    offsets = (complex(offset.real * pose.width, offset.imag) for offset in _corners(cutout))
    return [view.pixel(pose.point(offset)) for offset in offsets]


def raised(cutout: Cutout, pose: Pose, view: View) -> list[complex]:
    """The same, when it is held above the table and so is not foreshortened."""
    anchor = view.pixel(pose.at)
    turn = cmath.rect(view.scale(pose.at), cmath.phase(view.pixel(pose.point(0.1j)) - anchor) - math.pi / 2)
    return [anchor + offset * turn for offset in _corners(cutout)]


def warp(
    cutout: Cutout,
    corners: list[complex],
    size: tuple[int, int],
    softness: float,
    smear: complex,
    coarse: int,
) -> Patch | None:
    """`smear` is the motion in pixels while the shutter is open. `coarse` divides the resolution."""
    quad = _points(corners)
    low, high = -_SWAY_ROOM, complex(*size) + _SWAY_ROOM * (1 + 1j)
    frame = _points([complex(low, low), complex(high.real, low), high, complex(low, high.imag)])
    area, seen = cv2.intersectConvexConvex(quad, frame)
    if area < 1:
        return None
    left, top, width, height = cv2.boundingRect(seen)
    across, down = abs(round(smear.real / coarse)), abs(round(smear.imag / coarse))
    left, top = left - across * coarse // 2, top - down * coarse // 2
    width, height = width // coarse + across + 1, height // coarse + down + 1
    source = _points([offset * cutout.scale + cutout.anchor for offset in _corners(cutout)])
    matrix = cv2.getPerspectiveTransform(source, ((quad - (left, top)) / coarse).astype(np.float32))
    pixels = cv2.warpPerspective(cutout.pixels, matrix, (width, height))
    if max(across, down) > 1:
        pixels = cv2.blur(pixels, (across + 1, down + 1))
    elif coarse == 1:
        pixels = cv2.GaussianBlur(pixels, (0, 0), softness)
    x, y, width, height = cv2.boundingRect(cv2.extractChannel(pixels, 3))
    if not width:
        return None
    pixels, left, top = pixels[y : y + height, x : x + width], left + x * coarse, top + y * coarse
    colour, clear = cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), cv2.bitwise_not(cv2.extractChannel(pixels, 3))
    if coarse > 1:
        colour, clear = (cv2.resize(part, None, fx=coarse, fy=coarse) for part in (colour, clear))
    return Patch(colour, grey(clear), Box(left, top, left + width * coarse, top + height * coarse))


def backdrop(surface: Array, grain: complex, view: View) -> Array:
    """The bare table. `grain` is the size and direction, on the table, of one pixel of the surface."""
    square = [0j, 100 + 0j, 100 + 100j, 100j]
    matrix = cv2.getPerspectiveTransform(_points(square), _points([view.pixel(at * grain) for at in square]))
    return cv2.warpPerspective(surface, matrix, view.size, borderMode=cv2.BORDER_REFLECT)


def _corners(cutout: Cutout) -> list[complex]:
    height, width = cutout.pixels.shape[:2]
    return [(at - cutout.anchor) / cutout.scale for at in (0, width, complex(width, height), height * 1j)]


def _points(points: list[complex]) -> Array:
    return np.array([(point.real, point.imag) for point in points], np.float32)
