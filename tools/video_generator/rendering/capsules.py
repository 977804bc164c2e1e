"""Rasterizes shaded capsules into a depth buffer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from card_vision.geometry import Array
from tools.video_generator.camera import Camera
from tools.video_generator.geometry import normalize, transform

_NEAR_MM = 40


@dataclass(frozen=True)
class Material:
    color: tuple[float, ...]
    plaid: float = 0
    """How much darker the stripes are, from 0 to 1."""


class CapsuleLayer(NamedTuple):
    color: Array
    """Black where there is no capsule."""
    mask: Array
    depth: Array


def render_capsules(
    capsules: Array, materials: Sequence[Material], camera: Camera, backdrop_depth: Array, lamp: Array
) -> CapsuleLayer:
    """Draws each capsule as a disk that is swept along its projected axis. `lamp` is the lamp's position."""
    depth = backdrop_depth.copy()
    shade, numbers = np.zeros_like(depth), np.zeros(depth.shape, np.uint8)
    ends = capsules.reshape(-1, 2, 4)
    centers, radii = _clip_near(transform(camera.extrinsics, ends[..., :3]), ends[..., 3]), ends[..., 3]
    pixels = (centers @ camera.intrinsics.T)[..., :2] / centers[..., 2:]
    pixel_radii = (camera.focal_length * radii / centers[..., 2])[..., None]
    low = np.clip((pixels - pixel_radii).min(1), 0, camera.size).astype(int)
    high = np.clip((pixels + pixel_radii).max(1) + 1, 0, camera.size).astype(int)
    light = normalize(transform(camera.extrinsics, lamp) - centers.mean(1))
    in_view = (high > low).all(1) & (centers[..., 2] > radii).all(1)
    spheres = np.dstack([pixels, pixel_radii, centers[..., 2], radii])
    palette = {material: number for number, material in enumerate(dict.fromkeys(materials), 1)}
    for index in np.flatnonzero(in_view).tolist():
        (left, top), (right, bottom) = low[index], high[index]
        area = np.s_[top:bottom, left:right]
        x, y = np.arange(left, right, dtype=np.float32), np.arange(top, bottom, dtype=np.float32)[:, None]
        length = math.dist(*ends[index, :, :3])
        own_depth, own_shade, inside = _sweep(
            x, y, spheres[index], light[index], length, materials[index].plaid
        )
        visible = (inside & (own_depth < depth[area])).view(np.uint8)
        cv2.copyTo(own_depth, visible, depth[area])
        cv2.copyTo(own_shade, visible, shade[area])
        numbers[area][visible.view(bool)] = palette[materials[index]]
    colors = np.zeros((256, 1, 3), np.uint8)
    colors[1 : len(palette) + 1, 0] = [material.color for material in palette]
    shades = cv2.cvtColor(cv2.convertScaleAbs(shade, alpha=255), cv2.COLOR_GRAY2RGB)
    color = cv2.multiply(cv2.applyColorMap(numbers, colors), shades, scale=1 / 255)
    return CapsuleLayer(color, cv2.threshold(numbers, 0, 255, cv2.THRESH_BINARY)[1], depth)


def _clip_near(centers: Array, radii: Array) -> Array:
    """Shortens capsules that reach behind the lens. One that is wholly behind it gets a depth of 1."""
    shortfall = _NEAR_MM + radii - centers[..., 2]
    rise = shortfall - shortfall[:, ::-1]
    share = np.clip(shortfall / np.maximum(rise, 1e-6), 0, 1)
    clipped = centers + share[..., None] * (centers[:, ::-1] - centers)
    clipped[(shortfall > 0).all(1), :, 2] = 1
    return np.asarray(clipped)


def _sweep(
    x: Array, y: Array, spheres: Array, light: Array, length: float, plaid: float
) -> tuple[Array, Array, Array]:
    """Returns each pixel's depth, its brightness, and whether it is inside the capsule."""
    start_x, start_y, start_px, start_depth, _ = spheres[0].tolist()
    run_x, run_y, run_px, run_depth, _ = (spheres[1] - spheres[0]).tolist()
    radius, (light_x, light_y, light_z) = float(spheres[:, 4].mean()), light.tolist()
    x, y, squared = x - start_x, y - start_y, run_x**2 + run_y**2 + 1e-3
    along = (x * (run_x / squared) + y * (run_y / squared)).clip(0, 1)
    scale = 1 / (start_px + along * run_px)
    normal_x, normal_y = (x - along * run_x) * scale, (y - along * run_y) * scale
    facing = 1 - normal_x * normal_x - normal_y * normal_y
    inside = facing > 0
    facing = np.sqrt(np.abs(facing))
    shade = 0.6 + normal_x * (0.24 * light_x) + normal_y * (0.24 * light_y) + facing * (0.2 - 0.24 * light_z)
    if plaid:
        across = (normal_x * run_y - normal_y * run_x) * (radius / math.sqrt(squared))
        shade *= 1 - np.float32(plaid) * (np.sin(along * (length / 7)) > 0)
        shade *= 1 - np.float32(plaid) * (np.sin(across / 7) > 0)
    return start_depth + along * run_depth - facing * radius, shade, inside
