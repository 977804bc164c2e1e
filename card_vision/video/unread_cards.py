"""Finds cards that lie on the table but were not read: the face-up area that no read card accounts for."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.arm_history import ArmHistory
from card_vision.video.config import UNREAD
from card_vision.video.downscaled_frames import copy_cells, dilate
from card_vision.video.outlines import paper_channel
from card_vision.video.overhead_grid import OverheadGrid
from card_vision.video.region_reader import RegionResult
from card_vision.video.snapshot import CARD_SIZE, Point, TableSnapshot, TrackedCard, UnreadPatch


@dataclass(frozen=True)
class TableImage:
    """A frame, the history of each of its cells, and what was found in it besides the cards on the table."""

    still_seconds: Array
    changed_at: Array  # When something was last let go or taken away there.
    image: Array
    held_at: Array  # When a card was last read there that did not fit the table's plane.
    joker_corners: Sequence[Point]


@dataclass(frozen=True)
class _Candidate:
    mask: Array  # On the grid.
    position: Point
    size: float
    is_joker: bool
    is_apart: bool  # From the pile, and from every card that was read.

    def is_same_as(self, patch: UnreadPatch) -> bool:
        """A joker is found now by one corner and now by another, so it may be anywhere on its card."""
        is_joker = self.is_joker and patch.may_be_joker
        reach = CARD_SIZE if is_joker else UNREAD.same_place_meters
        return math.dist(self.position, patch.position) < reach


class UnreadCardFinder:
    def __init__(self, thumbnail: Array) -> None:
        self._faces: Array = np.zeros(thumbnail.shape[:2], np.uint8)  # The probability, out of 255.
        self._seen_at: dict[UnreadPatch, float] = {}

    def clear(self, cells: Array) -> None:
        copy_cells(self._faces, np.zeros_like(self._faces), cells)

    def record(self, cells: Array, result: RegionResult, image: Array) -> None:
        """Adds the face map of a read, which is finer than the cells. Any one read may leave holes."""
        step, scale = image.shape[1] / self._faces.shape[1], 1 / result.face_map.cell_px
        from_thumbnail = np.array([[step, 0, step / 2], [0, step, step / 2], [0, 0, 1]])
        to_map = (
            np.array([[scale, 0, -0.5], [0, scale, -0.5], [0, 0, 1]]) @ result.homography @ from_thumbnail
        )
        probabilities = (255 * result.face_map.probabilities).astype(np.uint8)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        faces = cv2.warpPerspective(probabilities, to_map, self._faces.shape[::-1], flags=flags)
        copy_cells(self._faces, faces, cells)

    def apply_shift(self, thumbnail_shift: Array) -> None:
        self._faces = cv2.warpAffine(self._faces, thumbnail_shift, self._faces.shape[::-1])

    def update(self, snapshot: TableSnapshot, table: TableImage, arms: ArmHistory) -> tuple[UnreadPatch, ...]:
        """A patch keeps its place, time and arm, even if it is covered for a moment."""
        now = snapshot.timestamp
        grid = OverheadGrid(snapshot.view, snapshot.center, UNREAD.reach_meters, UNREAD.cell_meters)
        faces = grid.warp(self._faces) > 255 * UNREAD.min_face_probability
        self._seen_at = {patch: at for patch, at in self._seen_at.items() if now - at < UNREAD.memory_seconds}
        for found in _find_candidates(faces, snapshot, table, grid):
            if known := next((patch for patch in self._seen_at if found.is_same_as(patch)), None):
                is_joker = known.may_be_joker or found.is_joker
                if not is_joker and not _has_ink(found.mask, table.image, grid):
                    continue  # The rim of a plate passes for ink now and then.
                del self._seen_at[known]
                self._seen_at[replace(known, may_be_joker=is_joker)] = now
            elif patch := _confirm(found, snapshot, table, grid, arms):
                self._seen_at[patch] = now
        return tuple(
            patch
            for patch, at in self._seen_at.items()
            if now - at <= UNREAD.joker_gap_seconds * patch.may_be_joker
        )


def _confirm(
    found: _Candidate, snapshot: TableSnapshot, table: TableImage, grid: OverheadGrid, arms: ArmHistory
) -> UnreadPatch | None:
    """Returns None unless it has come to rest, has ink, and is not a fan that is held very still."""
    still_seconds = grid.warp(table.still_seconds)[found.mask]
    # A joker is wanted at once, since its spread is not one without it.
    is_moving = still_seconds <= (0 if found.is_joker else UNREAD.still_seconds)
    if is_moving.mean() > UNREAD.max_moving:
        return None
    if not found.is_joker and not _has_ink(found.mask, table.image, grid):
        return None
    still = float(np.median(still_seconds))
    placed_at = round(snapshot.timestamp - still, 3)
    arm = arms.find_bearing(found.position, placed_at, snapshot.view, snapshot.center)
    was_always_there = still > table.still_seconds.max() - UNREAD.same_move_seconds
    if found.is_apart and arm is None and not was_always_there:
        return None
    if not found.is_joker and _is_held(found.mask, placed_at, table, grid):
        return None
    return UnreadPatch(found.position, round(found.size, 3), placed_at, found.is_joker, arm)


def _is_held(mask: Array, placed_at: float, table: TableImage, grid: OverheadGrid) -> bool:
    """Whether a held card was seen there lately, and nothing has been let go there since."""
    changed_at, held_at = (np.median(grid.warp(each)[mask]) for each in (table.changed_at, table.held_at))
    was_let_go = changed_at > placed_at - UNREAD.same_move_seconds
    return bool(held_at > (changed_at if was_let_go else -np.inf))


def _find_candidates(
    faces: Array, snapshot: TableSnapshot, table: TableImage, grid: OverheadGrid
) -> Iterator[_Candidate]:
    pile, margin = grid.disc(snapshot.center, UNREAD.pile_meters), grid.count(UNREAD.margin_meters)
    cards = _find_legible(snapshot.cards)
    discards = [
        card for card in cards if math.dist(card.position, snapshot.center) < UNREAD.same_place_meters
    ]
    middle = grid.disc(snapshot.center, UNREAD.margin_meters)
    is_top_read = _shows_top(discards, grid.warp(table.changed_at)[middle].min())
    outlines = grid.fill([card.outline for card in cards if card not in discards])
    read_pile = pile & is_top_read
    no_joker = read_pile | grid.fill([card.outline for card in cards if card.whole]) | ~faces
    corners = [
        point for point in table.joker_corners if (grid.disc(point, UNREAD.cell_meters) & ~no_joker).any()
    ]
    for mask, position, sides in _find_patches(faces & ~dilate(outlines | read_pile, margin), grid):
        around = dilate(mask, 2 * margin)
        is_apart = not (around & outlines).any() and not (cards and (mask & middle).any())
        if not is_apart or _is_card_shaped(mask, sides):
            own = [point for point in corners if (around & grid.disc(point, 0)).any()]
            corners = [point for point in corners if point not in own]
            yield _Candidate(mask, position, float(sides.max()), is_joker=bool(own), is_apart=is_apart)
    # A joker in the middle of a spread lies within the outlines of its neighbors.
    for point in corners:
        if (outlines & (spot := grid.disc(point, UNREAD.margin_meters))).any():
            nearest = min(cards, key=lambda card: math.dist(card.position, point))
            yield _Candidate(spot, nearest.position, CARD_SIZE, is_joker=True, is_apart=False)


def _find_legible(cards: Sequence[TrackedCard]) -> list[TrackedCard]:
    """Returns the cards that are clear, and those beside one, whose names the game's rules may settle."""
    clear = [
        card.position for card in cards if card.confidence * card.probabilities[0][1] > UNREAD.min_certainty
    ]
    return [card for card in cards if any(math.dist(card.position, each) < CARD_SIZE for each in clear)]


def _find_patches(unread: Array, grid: OverheadGrid) -> Iterator[tuple[Array, Point, Array]]:
    """Yields the mask, the position and the sides, in meters, of each patch that could be part of a card."""
    strip = np.ones((grid.count(UNREAD.min_width_meters),) * 2, np.uint8)
    wide = cv2.morphologyEx(unread.astype(np.uint8), cv2.MORPH_OPEN, strip)
    for contour in cv2.findContours(wide, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        middle, sides, _ = cv2.minAreaRect(contour)
        if (meters := np.add(sides, 1) * UNREAD.cell_meters).max() >= UNREAD.min_length_meters:
            yield cv2.fillPoly(np.zeros_like(wide), [contour], 1) > 0, grid.to_table(middle), meters


def _is_card_shaped(mask: Array, sides: Array) -> bool:
    """Whether it is a rectangle as high as a card, like a row on the table and unlike a held fan."""
    low, high = UNREAD.row_meters
    area = cv2.contourArea(cv2.convexHull(np.argwhere(mask).astype(np.int32))) * UNREAD.cell_meters**2
    is_whole = sides.min() > UNREAD.min_card_width_meters and area > UNREAD.min_fill * sides.prod()
    return bool(is_whole and ((low < sides) & (sides < high)).any())


def _has_ink(mask: Array, image: Array, grid: OverheadGrid) -> bool:
    """Whether it has small marks with paper around them. Plates, napkins and glare can fool the detector."""
    levels = paper_channel(grid.warp(image))
    paper = cv2.morphologyEx(levels, cv2.MORPH_CLOSE, np.ones((grid.count(UNREAD.pip_meters),) * 2, np.uint8))
    is_ink = (levels < UNREAD.max_ink_level * paper)[~dilate(~mask, 1)]
    return bool(is_ink.sum() > UNREAD.min_ink * is_ink.size)


def _shows_top(discards: Sequence[TrackedCard], changed_at: float) -> bool:
    """Whether one of the pile's cards that were read may be the one on top."""
    return any(
        card.whole or card.hidden or card.still_since > changed_at - UNREAD.same_move_seconds
        for card in discards
    )
