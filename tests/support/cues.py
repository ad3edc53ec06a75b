"""Families of things that a simulated rater may judge. The estimator is given none of them."""

from collections.abc import Callable

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait import walker as w
from eigenwalker.gait.measures import X, Y, Z, measure
from eigenwalker.gait.space import Space

Cues = dict[str, Floats]
Family = Callable[[Floats], Cues]


def _frames(walkers: Floats) -> Floats:
    """Shape (joints, walkers, phases, 3)."""
    return np.moveaxis(w.poses(walkers, w.cycle(48)), 2, 0)


def _angles(walkers: Floats) -> Cues:
    at = _frames(walkers)

    def bend(first: int, middle: int, last: int) -> Floats:
        one, other = at[first] - at[middle], at[last] - at[middle]
        return np.asarray(np.arctan2(np.linalg.norm(np.cross(one, other), axis=-1), np.vecdot(one, other)))

    def rotation(left: int, towards: int) -> Floats:
        line = at[left] - at[w.OTHER_SIDE[left]]
        return np.asarray(np.ptp(np.arctan2(line[..., towards], line[..., Y]), axis=1))

    knee, elbow = (
        bend(w.LEFT_HIP, w.LEFT_KNEE, w.LEFT_ANKLE),
        bend(w.LEFT_SHOULDER, w.LEFT_ELBOW, w.LEFT_WRIST),
    )
    neck = (at[w.HEAD] - at[w.CLAVICLES]).mean(axis=1)
    return {
        "knee bend": knee.mean(axis=1),
        "knee range": np.ptp(knee, axis=1),
        "elbow bend": elbow.mean(axis=1),
        "elbow range": np.ptp(elbow, axis=1),
        "shoulder twist": rotation(w.LEFT_SHOULDER, X),
        "shoulder roll": rotation(w.LEFT_SHOULDER, Z),
        "hip twist": rotation(w.LEFT_HIP, X),
        "hip roll": rotation(w.LEFT_HIP, Z),
        "head tilt": np.arctan2(neck[:, X], neck[:, Z]),
    }


def _proportions(walkers: Floats) -> Cues:
    pose = _frames(walkers).mean(axis=2)
    return {
        "shoulders to hips": pose[w.LEFT_SHOULDER, :, Y] / pose[w.LEFT_HIP, :, Y],
        "leg share": pose[w.LEFT_HIP, :, Z] / pose[w.HEAD, :, Z],
        "knee width": pose[w.LEFT_KNEE, :, Y],
        "hand width": pose[w.LEFT_WRIST, :, Y],
        "hand height": pose[w.LEFT_WRIST, :, Z],
        "hands forward": pose[w.LEFT_WRIST, :, X],
        "shoulder drop": pose[w.CLAVICLES, :, Z] - pose[w.LEFT_SHOULDER, :, Z],
        "head forward": pose[w.HEAD, :, X] - pose[w.PELVIS, :, X],
        "size": w.body_size(walkers),
    }


def _dynamics(walkers: Floats) -> Cues:
    at = _frames(walkers)
    travel = np.ptp(at, axis=2)
    speeds = np.linalg.norm(np.roll(at, 1, axis=2) - at, axis=-1) * walkers[:, -1:]
    power = (w.terms(walkers) ** 2).sum(axis=(2, 3))
    return {
        "pace": travel[w.LEFT_ANKLE, :, X] * walkers[:, -1],
        "energy": (speeds**2).sum(axis=(0, 2)),
        "hand speed": speeds[w.LEFT_WRIST].mean(axis=1),
        "head bob": travel[w.HEAD, :, Z],
        "head sway": travel[w.HEAD, :, Y],
        "foot lift": travel[w.LEFT_ANKLE, :, Z],
        "knee lift": travel[w.LEFT_KNEE, :, Z],
        "second harmonic": power[:, 3:].sum(axis=1) / power[:, 1:3].sum(axis=1),
        "relative stride": travel[w.LEFT_ANKLE, :, X] / w.body_size(walkers),
    }


def _timing_and_shape(walkers: Floats) -> Cues:
    """Held out: no choice in the estimator was made by its results on these."""
    at = _frames(walkers)
    phasors = np.fft.rfft(at, axis=2)[:, :, 1]
    jolts = np.linalg.norm(np.roll(at, 1, axis=2) - 2 * at + np.roll(at, -1, axis=2), axis=-1)

    def path_area(joint: int) -> Floats:
        path, later = at[joint], np.roll(at[joint], 1, axis=1)
        return np.asarray(np.abs(np.cross(path, later)[..., Y].sum(axis=1)))

    outline = np.ptp(at, axis=0)
    return {
        "arm lag": np.angle(-phasors[w.LEFT_WRIST, :, X] / phasors[w.LEFT_ANKLE, :, X]),
        "shank lag": np.angle(phasors[w.LEFT_KNEE, :, X] / phasors[w.LEFT_ANKLE, :, X]),
        "foot loop": path_area(w.LEFT_ANKLE),
        "hand loop": path_area(w.LEFT_WRIST),
        "peak foot jolt": jolts[w.LEFT_ANKLE].max(axis=1) * walkers[:, -1] ** 2,
        "head against hips": at[w.HEAD, ..., Y].std(axis=1) / at[w.PELVIS, ..., Y].std(axis=1),
        "hand clearance": np.linalg.norm(at[w.LEFT_WRIST] - at[w.LEFT_HIP], axis=-1).min(axis=1),
        "frontal area": (outline[..., Y] * outline[..., Z]).mean(axis=1),
        "longest reach": outline[..., X].max(axis=1),
    }


def _both_sides(family: Family) -> Family:
    def cues(walkers: Floats) -> Cues:
        left, right = family(walkers), family(w.mirror(walkers))
        return {cue: left[cue] + right[cue] for cue in left}

    return cues


FAMILIES: dict[str, Family] = {
    "named measures": measure,
    "joint angles": _both_sides(_angles),
    "proportions": _both_sides(_proportions),
    "dynamics": _both_sides(_dynamics),
    "timing and shape": _both_sides(_timing_and_shape),
}


def cue_families(space: Space) -> dict[str, Cues]:
    return {name: family(space.coefficients) for name, family in FAMILIES.items()}


def odd_traits(space: Space) -> dict[str, Floats]:
    """Traits that no direction fits, measured otherwise than the verdict measures them."""
    at, mirrored = _frames(space.coefficients), _frames(w.mirror(space.coefficients))
    return {
        "asymmetry": np.linalg.norm(at - mirrored, axis=-1).mean(axis=(0, 2)),
        "distance": np.linalg.norm(at - at.mean(axis=1, keepdims=True), axis=-1).mean(axis=(0, 2)),
    }
