"""Animations for Jupyter: an SVG that moves by itself, so it needs no script and outlasts saving."""

import base64
from collections.abc import Mapping

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait.projection import FIELD_MM, HIGHEST, Camera
from eigenwalker.gait.walker import cycle, poses

WIDTH, HEIGHT, VIEW = 220, 320, 30
DOT_MM = 40
FRAMES = 32
Loop = tuple[Floats, float]


def walking(walker: Floats) -> Loop:
    return poses(walker, cycle(FRAMES)), float(walker[-1]) / (2 * np.pi)


def animation(scenes: Mapping[str, Loop]) -> str:
    """HTML of captioned scenes side by side, each frames of shape (N, dots, 3) and loops a second."""
    field_mm = max(FIELD_MM, *(frames[..., 2].mean(axis=0).max() / HIGHEST for frames, _ in scenes.values()))
    camera = Camera(VIEW, 0, WIDTH, HEIGHT, field_mm)
    parts = []
    for number, (caption, (frames, hertz)) in enumerate(scenes.items()):
        pixels = camera.project(np.concatenate([frames, frames[:1]]))
        parts.append(f'<svg x="{number * WIDTH}" width="{WIDTH}" height="{HEIGHT}">')
        for path in pixels.swapaxes(0, 1):
            places = [f"{x:.1f},{y:.1f}" for x, y in path]
            parts.append(
                f'<circle r="{DOT_MM * camera.pixels_per_mm / 2:.1f}" transform="translate({places[0]})">'
                f'<animateTransform attributeName="transform" type="translate" values="{";".join(places)}" '
                f'dur="{1 / max(hertz, 0.01):.4f}s" repeatCount="indefinite"/></circle>'
            )
        parts.append(f'<text x="50%" y="{HEIGHT - 6}" text-anchor="middle">{caption}</text></svg>')
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{len(scenes) * WIDTH}" height="{HEIGHT}" '
        f'fill="#fff" font-family="sans-serif" font-size="12">'
        f'<rect width="100%" height="100%" fill="#000"/>{"".join(parts)}</svg>'
    )
    source = base64.b64encode(svg.encode()).decode()
    return f'<img src="data:image/svg+xml;base64,{source}" alt="Point-light walkers in motion">'
