"""Finds cards that lie on the table but were not read: the face-up area that no read card accounts for."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from card_vision.geometry import Array
from card_vision.video.arm_history import ArmHistory
from card_vision.video.downscaled_frames import copy_cells, dilate
from card_vision.video.overhead_grid import OverheadGrid
from card_vision.video.plane_fit import PlaneFit
from card_vision.video.region_reader import RegionResult
from card_vision.video.snapshot import CARD_SIZE, Point, TableSnapshot, TrackedCard, UnreadPatch
from card_vision.video.tracks import Track


@dataclass(frozen=True)
class UnreadConfig:
    reach_meters: float = 0.45  # From the pile. Beyond it, cards are held.
    cell_meters: float = 0.004
    min_face_probability: float = 0.8
    margin_meters: float = 0.008  # Around a read card, for the error in its place and in the face map.
    min_width_meters: float = 0.012  # Of a patch. A card in a spread shows a strip of about 0.02.
    min_length_meters: float = 0.06  # Two thirds of a card, and more than a chip or a coin.
    pile_meters: float = 0.11  # The radius within which old discards stick out from under the top one.
    same_place_meters: float = 0.04
    same_move_seconds: float = 1.5  # Between two changes that one arm made.
    still_seconds: float = 2.0  # Every read of a region is over by then, and a held card has swayed.
    max_moving: float = 0.2  # The share of a patch that may move meanwhile, as under a shadow.
    row_meters: tuple[float, float] = (0.075, 0.115)  # The height of a row of cards that is a little uneven.
    min_card_width_meters: float = 0.045  # A bridge card's, less the margins.
    min_fill: float = 0.8  # Of the rectangle around such a row.
    min_held_certainty: float = 0.9  # Of an index's reading.
    min_held_size_error: float = 2.0  # Standard deviations.
    max_ink_level: float = 0.65  # Relative to the paper.
    min_ink: float = 0.012  # The share of a patch. Even an ace has twice as much.


CONFIG = UnreadConfig()


@dataclass(frozen=True)
class TableImage:
    """A frame, the history of each of its cells, and what was found in it besides the cards on the table."""

    still_seconds: Array
    changed_at: Array  # When something was last put down or taken away there.
    image: Array
    held_indices: Sequence[Point]  # Where they would be on the table.
    joker_corners: Sequence[Point]


@dataclass(frozen=True)
class _Candidate:
    mask: Array  # On the grid.
    position: Point
    size: float
    is_joker: bool


class UnreadCardFinder:
    def __init__(self, thumbnail: Array) -> None:
        self._faces: Array = np.zeros(thumbnail.shape[:2], np.uint8)  # The probability, out of 255.
        self._patches: tuple[UnreadPatch, ...] = ()

    def clear(self, cells: Array) -> None:
        copy_cells(self._faces, np.zeros_like(self._faces), cells)

    def record(self, cells: Array, result: RegionResult, image: Array) -> None:
        """Keeps the face map of a read, which is finer than the cells."""
        step, scale = image.shape[1] / self._faces.shape[1], 1 / result.face_map.cell_px
        from_thumbnail = np.array([[step, 0, step / 2], [0, step, step / 2], [0, 0, 1]])
        to_map = (
            np.array([[scale, 0, -0.5], [0, scale, -0.5], [0, 0, 1]]) @ result.homography @ from_thumbnail
        )
        probabilities = (255 * result.face_map.probabilities).astype(np.uint8)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        copy_cells(
            self._faces,
            cv2.warpPerspective(probabilities, to_map, self._faces.shape[::-1], flags=flags),
            cells,
        )

    def apply_shift(self, thumbnail_shift: Array) -> None:
        self._faces = cv2.warpAffine(self._faces, thumbnail_shift, self._faces.shape[::-1])

    def update(self, snapshot: TableSnapshot, table: TableImage, arms: ArmHistory) -> tuple[UnreadPatch, ...]:
        """A patch keeps its time and its arm for as long as it stays in its place."""
        grid = OverheadGrid(snapshot.view, snapshot.center, CONFIG.reach_meters, CONFIG.cell_meters)
        faces = grid.warp(self._faces) > 255 * CONFIG.min_face_probability
        patches = []
        for found in _find_candidates(faces, snapshot, table, grid):
            if known := next((p for p in self._patches if _is_same_place(p.position, found.position)), None):
                patches.append(replace(known, may_be_joker=found.is_joker))
            elif _has_settled(found, table, grid) and (
                found.is_joker or _has_ink(found.mask, table.image, grid)
            ):
                placed_at = round(
                    snapshot.timestamp - float(np.median(grid.warp(table.still_seconds)[found.mask])), 3
                )
                arm = arms.find_bearing(found.position, placed_at, snapshot.view, snapshot.center)
                patches.append(
                    UnreadPatch(found.position, round(found.size, 3), placed_at, found.is_joker, arm)
                )
        self._patches = tuple(patches)
        return self._patches


def is_clearly_held(track: Track, fit: PlaneFit) -> bool:
    """Whether an index is well read, and has the wrong size for the table. A faint one proves nothing."""
    is_clear = (
        track.confidence * track.whole_probability * track.probabilities.max() > CONFIG.min_held_certainty
    )
    return is_clear and not track.on_table and abs(fit.size_error(track.pose)) > CONFIG.min_held_size_error


def _find_candidates(
    faces: Array,
    snapshot: TableSnapshot,
    table: TableImage,
    grid: OverheadGrid,
) -> Iterator[_Candidate]:
    pile, margin = grid.disc(snapshot.center, CONFIG.pile_meters), grid.count(CONFIG.margin_meters)
    discards = [card for card in snapshot.cards if _is_same_place(card.position, snapshot.center)]
    is_top_read = _shows_top(
        discards, grid.warp(table.changed_at)[grid.disc(snapshot.center, CONFIG.margin_meters)].min()
    )
    outlines = grid.fill([card.outline for card in snapshot.cards if card not in discards])
    read_pile = pile & is_top_read
    no_joker = read_pile | grid.fill([card.outline for card in snapshot.cards if card.whole]) | ~faces
    corners = [
        point for point in table.joker_corners if (grid.disc(point, CONFIG.cell_meters) & ~no_joker).any()
    ]
    for mask, position, sides in _find_patches(faces & ~dilate(outlines | read_pile, margin), grid):
        around = dilate(mask, 2 * margin)
        area = mask.sum() * CONFIG.cell_meters**2
        if any((mask & grid.disc(point, 0)).any() for point in table.held_indices):
            continue
        if (around & outlines).any() or (discards and (mask & pile).any()) or _is_card_shaped(sides, area):
            own = [point for point in corners if (around & grid.disc(point, 0)).any()]
            corners = [point for point in corners if point not in own]
            yield _Candidate(mask, position, float(sides.max()), is_joker=bool(own))
    # A joker in the middle of a spread lies within the outlines of its neighbors.
    for point in corners:
        if (outlines & (spot := grid.disc(point, CONFIG.margin_meters))).any():
            nearest = min(snapshot.cards, key=lambda card: math.dist(card.position, point))
            yield _Candidate(spot, nearest.position, CARD_SIZE, is_joker=True)


def _find_patches(unread: Array, grid: OverheadGrid) -> Iterator[tuple[Array, Point, Array]]:
    """Yields the mask, the position and the sides, in meters, of each patch that could be part of a card."""
    strip = np.ones((grid.count(CONFIG.min_width_meters),) * 2, np.uint8)
    wide = cv2.morphologyEx(unread.astype(np.uint8), cv2.MORPH_OPEN, strip)
    for contour in cv2.findContours(wide, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        middle, sides, _ = cv2.minAreaRect(contour)
        if (meters := np.add(sides, 1) * CONFIG.cell_meters).max() >= CONFIG.min_length_meters:
            yield cv2.fillPoly(np.zeros_like(wide), [contour], 1) > 0, grid.to_table(middle), meters


def _is_card_shaped(sides: Array, area: float) -> bool:
    """Whether it is a rectangle as high as a card, like a row on the table and unlike a held fan."""
    low, high = CONFIG.row_meters
    is_whole = sides.min() > CONFIG.min_card_width_meters and area > CONFIG.min_fill * sides.prod()
    return bool(is_whole and ((low < sides) & (sides < high)).any())


def _has_settled(found: _Candidate, table: TableImage, grid: OverheadGrid) -> bool:
    """A joker is wanted at once, since its spread is not one without it."""
    is_moving = table.still_seconds <= (0 if found.is_joker else CONFIG.still_seconds)
    return bool(grid.warp(is_moving)[found.mask].mean() <= CONFIG.max_moving)


def _has_ink(mask: Array, image: Array, grid: OverheadGrid) -> bool:
    """Plates, napkins and glare can fool the detector."""
    inside = grid.warp(image)[~dilate(~mask, 1)].min(axis=1)
    return bool(
        inside.size and (inside < CONFIG.max_ink_level * np.percentile(inside, 80)).mean() > CONFIG.min_ink
    )


def _shows_top(discards: Sequence[TrackedCard], changed_at: float) -> bool:
    """Whether one of the pile's cards that were read may be the one on top."""
    return any(
        card.whole or card.hidden or card.still_since > changed_at - CONFIG.same_move_seconds
        for card in discards
    )


def _is_same_place(a: Point, b: Point) -> bool:
    return math.dist(a, b) < CONFIG.same_place_meters
