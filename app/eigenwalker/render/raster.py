"""Draws white dots on black as the page's player does. A pixel's grey is the share of it that is covered."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from eigenwalker.arrays import Floats
from eigenwalker.gait.stimulus import Motion
from eigenwalker.gait.walker import BONES
from eigenwalker.render.look import Look

Picture = NDArray[np.uint8]

WHITE = 255
LINE_WIDTH = 0.25
LINE_OPACITY = 0.5
DOT_PIXELS_AT_ONCE = 250_000


def pictures(motion: Motion, look: Look) -> Iterator[Picture]:
    """One grey picture a frame, shape (height, width)."""
    radius = look.dot_radius_px
    at_once = math.ceil(DOT_PIXELS_AT_ONCE / (2 * radius + 3) ** 2)
    for points in look.camera.project(motion.positions):
        picture = np.zeros((look.camera.height, look.camera.width), np.uint8)
        if look.lines:
            for bone in BONES:
                _draw_line(picture, points[bone[0]], points[bone[1]], LINE_WIDTH * radius)
        for start in range(0, len(points), at_once):
            _draw_dots(picture, points[start : start + at_once], radius)
        yield picture


def _coverage(distance: NDArray[np.floating], radius: float) -> NDArray[np.floating]:
    """The share of a pixel at this distance from the middle of a band `2 × radius` wide."""
    return np.clip(radius + 0.5 - distance, 0, min(1, 2 * radius))


def _draw_dots(picture: Picture, centres: Floats, radius: float) -> None:
    height, width = picture.shape
    reach = math.ceil(radius + 0.5)
    # The columns and the rows around each dot, shape (dots, 2, side).
    pixels = np.floor(centres).astype(np.intp)[..., None] + np.arange(-reach, reach + 1)
    outside = (pixels < 0) | (pixels >= np.array([[width], [height]]))
    squares = np.where(outside, np.inf, (pixels + 0.5 - centres[..., None]) ** 2).astype(np.float32)
    grey = (_coverage(np.sqrt(squares[:, 1, :, None] + squares[:, 0, None, :]), radius) * WHITE).round()
    lit = grey > 0
    places = pixels[:, 1, :, None] * width + pixels[:, 0, None, :]
    np.maximum.at(picture.reshape(-1), places[lit], grey[lit].astype(np.uint8))


def _draw_line(picture: Picture, start: Floats, end: Floats, radius: float) -> None:
    size = picture.shape[::-1]
    left, top = np.clip(np.minimum(start, end) - radius - 1, 0, size).astype(int)
    right, bottom = np.clip(np.maximum(start, end) + radius + 2, 0, size).astype(int)
    x = np.arange(left, right, dtype=np.float32) + float(0.5 - start[0])
    y = np.arange(top, bottom, dtype=np.float32)[:, None] + float(0.5 - start[1])
    dx, dy = (end - start).tolist()
    along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-9), 0, 1)
    distance = np.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2)
    region = picture[top:bottom, left:right]
    grey = (_coverage(distance, radius) * (WHITE * LINE_OPACITY)).round().astype(np.uint8)
    np.maximum(region, grey, out=region)
