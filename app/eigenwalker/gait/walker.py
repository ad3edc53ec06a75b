"""A walker as 226 numbers (Troje 2008, equation 2).

The numbers are the mean pose and the sin ωt, cos ωt, sin 2ωt and cos 2ωt terms, each 15 joints × 3
coordinates, then ω in rad/s. Lengths are millimetres: +x is the walking direction, +y the walker's left and
+z up, with the floor at z = 0. The functions take one walker, shape (226,), or a stack, shape (..., 226).
"""

from typing import Literal

import numpy as np

from eigenwalker.arrays import Floats

JOINTS = (
    "head", "clavicles",
    "left_shoulder", "left_elbow", "left_wrist",
    "right_shoulder", "right_elbow", "right_wrist",
    "pelvis",
    "left_hip", "left_knee", "left_ankle",
    "right_hip", "right_knee", "right_ankle",
)  # fmt: skip
(
    HEAD, CLAVICLES,
    LEFT_SHOULDER, LEFT_ELBOW, LEFT_WRIST,
    RIGHT_SHOULDER, RIGHT_ELBOW, RIGHT_WRIST,
    PELVIS,
    LEFT_HIP, LEFT_KNEE, LEFT_ANKLE,
    RIGHT_HIP, RIGHT_KNEE, RIGHT_ANKLE,
) = range(len(JOINTS))  # fmt: skip
BONES = (
    (HEAD, CLAVICLES), (CLAVICLES, PELVIS),
    (CLAVICLES, LEFT_SHOULDER), (LEFT_SHOULDER, LEFT_ELBOW), (LEFT_ELBOW, LEFT_WRIST),
    (CLAVICLES, RIGHT_SHOULDER), (RIGHT_SHOULDER, RIGHT_ELBOW), (RIGHT_ELBOW, RIGHT_WRIST),
    (PELVIS, LEFT_HIP), (LEFT_HIP, LEFT_KNEE), (LEFT_KNEE, LEFT_ANKLE),
    (PELVIS, RIGHT_HIP), (RIGHT_HIP, RIGHT_KNEE), (RIGHT_KNEE, RIGHT_ANKLE),
)  # fmt: skip
OTHER_SIDE = (0, 1, 5, 6, 7, 2, 3, 4, 8, 12, 13, 14, 9, 10, 11)

WalkPart = Literal["both", "build", "movement"]

N_TERMS = 5
N_POSE = len(JOINTS) * 3
N_COEFFICIENTS = N_TERMS * N_POSE + 1


def terms(coefficients: Floats) -> Floats:
    """The mean pose and the four harmonic terms, shape (..., 5, 15, 3)."""
    return coefficients[..., :-1].reshape(*coefficients.shape[:-1], N_TERMS, len(JOINTS), 3)


def assemble(pose_terms: Floats, omega: Floats | float) -> Floats:
    """The inverse of `terms`: shape (..., 5, 15, 3) and ω to shape (..., 226)."""
    stack = pose_terms.shape[:-3]
    last = np.broadcast_to(omega, stack)[..., None]
    return np.concatenate([pose_terms.reshape(*stack, -1), last], axis=-1)


def part_of(step: Floats, part: WalkPart) -> Floats:
    """What a step does to the mean pose (`build`), to the harmonics and ω (`movement`), or to `both`."""
    is_build = np.arange(N_COEFFICIENTS) < N_POSE
    return step if part == "both" else step * (is_build == (part == "build"))


def basis(phases: Floats) -> Floats:
    """The weights of the five terms at each phase ωt in radians, shape (..., 5)."""
    waves = [np.sin(phases), np.cos(phases), np.sin(2 * phases), np.cos(2 * phases)]
    return np.stack([np.ones_like(phases), *waves], axis=-1)


def cycle(n_frames: int) -> Floats:
    """Evenly spaced phases of one gait cycle, from phase 0."""
    return np.linspace(0, 2 * np.pi, n_frames, endpoint=False)


def poses(coefficients: Floats, phases: Floats) -> Floats:
    """Joint positions at the given phases, shape (..., len(phases), 15, 3)."""
    stack = coefficients.shape[:-1]
    flat = basis(phases) @ coefficients[..., :-1].reshape(*stack, N_TERMS, N_POSE)
    return flat.reshape(*stack, len(phases), len(JOINTS), 3)


def shift_phase(coefficients: Floats, angle: Floats | float) -> Floats:
    """The walker whose phase 0 is this one's phase `angle`: one angle, or one a joint, shape (15,)."""
    mean, *waves = np.moveaxis(terms(coefficients), -3, 0)
    shifted = [mean]
    for harmonic in (1, 2):
        turn = harmonic * np.asarray(angle)[..., None]
        sine, cosine = waves[2 * harmonic - 2 : 2 * harmonic]
        shifted += [sine * np.cos(turn) - cosine * np.sin(turn), sine * np.sin(turn) + cosine * np.cos(turn)]
    return assemble(np.stack(shifted, axis=-3), coefficients[..., -1])


def mirror(coefficients: Floats) -> Floats:
    """The mirror image: sides swapped and half a cycle later, so that the left ankle still leads."""
    swapped = terms(coefficients)[..., OTHER_SIDE, :] * [1, -1, 1]
    half_cycle = np.array([1, -1, -1, 1, 1])[:, None, None]
    return assemble(swapped * half_cycle, coefficients[..., -1])


def body_size(coefficients: Floats) -> Floats:
    """The mean leg length plus pelvis to clavicles, averaged over the cycle, in millimetres."""
    frames = poses(coefficients, cycle(16))
    starts = [LEFT_HIP, LEFT_KNEE, RIGHT_HIP, RIGHT_KNEE, PELVIS]
    ends = [LEFT_KNEE, LEFT_ANKLE, RIGHT_KNEE, RIGHT_ANKLE, CLAVICLES]
    lengths = np.linalg.norm(frames[..., starts, :] - frames[..., ends, :], axis=-1).mean(axis=-2)
    return np.asarray(lengths @ [0.5, 0.5, 0.5, 0.5, 1])
