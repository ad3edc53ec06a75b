"""The two figures, a walker in profile and a turning square, and the places where they can be sampled.

Lengths are degrees of visual angle, +x to the right and +y up. A figure is held in its reference direction
(leftward, clockwise); the other direction is its mirror image. The picture repeats after one step or a
quarter turn, so only the distinct postures are held: frame `t` shows posture `t % n_postures`.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.gait import walker as body
from eigenwalker.gait.walker_set import WalkerSet, built_in

FigureName = Literal["walker", "square"]

N_FRAMES = 60
N_TEMPLATES = 8
# One random byte picks a site. Neighbouring sites are about 0.1° apart, an eighth of a patch's sigma.
N_SITES = 256
HEIGHT_DEG = 9.0
MIRROR = np.array([-1.0, 1.0])

WALKER_JOINTS = (
    body.HEAD, body.CLAVICLES, body.PELVIS,
    body.LEFT_ELBOW, body.LEFT_WRIST, body.RIGHT_ELBOW, body.RIGHT_WRIST,
    body.LEFT_KNEE, body.LEFT_ANKLE, body.RIGHT_KNEE, body.RIGHT_ANKLE,
)  # fmt: skip
WALKER_LIMBS = (
    ("neck", 1, 0), ("trunk", 1, 2),
    ("upper arm", 1, 3), ("forearm", 3, 4), ("upper arm", 1, 5), ("forearm", 5, 6),
    ("thigh", 2, 7), ("shank", 7, 8), ("thigh", 2, 9), ("shank", 9, 10),
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Figure:
    """`limbs` is (postures, limbs, 2 ends, 2) and `templates` (8, limbs, 2 ends, 2).

    `dots`, shape (postures, dots, 2), is the point-light version. A frame shows `n_patches` patches, and
    patch `i` falls on one of the sites of zone `i % n_zones`; the zones share the sites equally.
    """

    name: FigureName
    directions: tuple[str, str]
    limb_names: tuple[str, ...]
    limbs: Floats
    templates: Floats
    dots: Floats
    n_patches: int
    n_zones: int

    @property
    def n_postures(self) -> int:
        return len(self.limbs)

    @cached_property
    def site_places(self) -> tuple[Ints, Floats]:
        """Each site's limb and its place along it (0 to 1), evenly spread over the limbs' mean lengths."""
        lengths = np.linalg.norm(self.limbs[:, :, 1] - self.limbs[:, :, 0], axis=-1).mean(axis=0)
        ends = np.cumsum(lengths)
        along = (np.arange(N_SITES) + 0.5) / N_SITES * ends[-1]
        limb = np.searchsorted(ends, along)
        return limb, 1 - (ends[limb] - along) / lengths[limb]

    @cached_property
    def sites(self) -> Floats:
        """Where a patch can fall, shape (postures, 256, 2)."""
        limb, place = self.site_places
        start, end = self.limbs[:, limb, 0], self.limbs[:, limb, 1]
        return start + place[:, None] * (end - start)

    @cached_property
    def orientations(self) -> Floats:
        """The angle of the opposite figure's nearest limb at each site, shape (postures, 256), in radians."""
        return nearest_limb(self.sites, self.limbs * MIRROR)[1]


def nearest_limb(points: Floats, limbs: Floats) -> tuple[Floats, Floats]:
    """The distance to the nearest limb and its angle (0 to π, anticlockwise from horizontal).

    `points` is (..., n, 2) and `limbs` (..., limbs, 2 ends, 2); both results are (..., n).
    """
    start = limbs[..., None, :, 0, :]
    span = limbs[..., None, :, 1, :] - start
    offset = points[..., None, :] - start
    # Stopping just short of the joints decides between two limbs by geometry, not by rounding error.
    place = np.clip((offset * span).sum(axis=-1) / (span**2).sum(axis=-1), 1e-4, 1 - 1e-4)
    distances = np.linalg.norm(offset - place[..., None] * span, axis=-1)
    nearest = distances.round(9).argmin(axis=-1)[..., None]
    angles = np.broadcast_to(np.arctan2(span[..., 1], span[..., 0]) % np.pi, distances.shape)
    return distances.min(axis=-1), np.take_along_axis(angles, nearest, axis=-1)[..., 0]


def figure(stimulus: FigureName, walkers: WalkerSet | None = None) -> Figure:
    """The square, or the mean walker of a set (by default the built-in one)."""
    return _square() if stimulus == "square" else _walker(walkers or built_in())


@lru_cache(maxsize=8)
def _walker(walkers: WalkerSet) -> Figure:
    mean = walkers.coefficients.mean(axis=0)
    # Averaged with its mirror image, the walker's two steps look exactly alike in profile.
    symmetric = (mean + body.mirror(mean)) / 2

    def step(n_postures: int) -> Floats:
        poses = body.poses(symmetric, body.cycle(n_postures) / 2)[:, WALKER_JOINTS]
        return np.stack([-poses[..., 0], poses[..., 2]], axis=-1)

    joints = step(N_FRAMES // 2)
    heights = joints[..., 1]
    centre = [joints[:, WALKER_JOINTS.index(body.PELVIS), 0].mean(), (heights.max() + heights.min()) / 2]
    scale = HEIGHT_DEG / np.ptp(heights)
    dots, templates = (joints - centre) * scale, (step(N_TEMPLATES) - centre) * scale
    ends = [limb[1:] for limb in WALKER_LIMBS]
    return Figure(
        name="walker",
        directions=("left", "right"),
        limb_names=tuple(limb[0] for limb in WALKER_LIMBS),
        limbs=dots[:, ends],
        templates=templates[:, ends],
        dots=dots,
        n_patches=2,
        n_zones=1,
    )


@lru_cache(maxsize=1)
def _square() -> Figure:
    # Over a turn, a square's height averages 4/π of its side.
    radius = HEIGHT_DEG * np.pi / 4 / np.sqrt(2)

    def quarter_turn(n_postures: int) -> Floats:
        angles = np.pi / 4 + body.cycle(4) - body.cycle(n_postures)[:, None] / 4
        corners = radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
        return np.stack([corners, np.roll(corners, -1, axis=1)], axis=2)

    edges = quarter_turn(N_FRAMES // 4)
    return Figure(
        name="square",
        directions=("clockwise", "anticlockwise"),
        limb_names=("edge",) * 4,
        limbs=edges,
        templates=quarter_turn(N_TEMPLATES),
        dots=np.concatenate([edges[:, :, 0], edges.mean(axis=2)], axis=1),
        n_patches=4,
        n_zones=4,
    )
