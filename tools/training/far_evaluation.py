"""Scores the tracker's reading of far indices, by their size, on tiles made from held-out fonts and art."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np

from card_vision.networks import Networks
from card_vision.video.config import TRACKS
from card_vision.video.region_reader import read_region
from card_vision.video.table_plane import CardShape, TablePlane
from tools.training.data_generation.canvas import CARD, is_legible
from tools.training.data_generation.far_tiles import INDEX_PX, FarTile
from tools.training.data_generation.scene_renderer import decode_image

_SIZES_PX = (3.5, 4.5, 5.5, 7, 10)  # In the direction that is foreshortened most.
_SURE_PROBABILITY = 0.9


def score(tiles: Iterable[FarTile], models: Path) -> dict[str, Counter[str]]:
    """Reads one frame of each tile, once, and counts what became of each legible index."""
    networks, names = Networks(models), [f"{low}-{high} px" for low, high in pairwise(_SIZES_PX)]
    counts_by_size = {name: Counter[str]() for name in names}
    for tile in tiles:
        frame = decode_image(tile.frames[0])
        stretch = tile.size / frame.shape[1::-1]
        plane = TablePlane(np.diag([*stretch * CardShape.index_size / INDEX_PX, 1]))
        corners = np.array([(0, 0), frame.shape[1::-1]])
        found = read_region([frame], corners, plane, TRACKS.index_px[0], lambda _: True, networks).detections
        counts = counts_by_size[names[bisect(_SIZES_PX[1:-1], INDEX_PX / stretch.max())]]
        for index in tile.indices[is_legible(tile.indices)]:
            near = (d for d in found if math.dist(d.center * stretch, index[:2]) < INDEX_PX / 2)
            best = max(near, key=lambda d: d.confidence, default=None)
            counts["indices"] += 1
            if best and best.confidence > TRACKS.min_card_confidence:
                is_right, is_sure = (
                    best.card_id == int(index[CARD]),
                    best.card_probability > _SURE_PROBABILITY,
                )
                counts["found"] += 1
                counts["right"] += is_right
                counts["sure"] += is_sure
                counts["sure but wrong"] += is_sure and not is_right
    return counts_by_size
