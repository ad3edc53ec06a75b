"""From recorded gait cycles to a walker's 226 numbers (Troje 2008, equation 2)."""

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait import walker as w
from eigenwalker.gait.vectors import dot, length

ANKLES = [w.LEFT_ANKLE, w.RIGHT_ANKLE]
KNEES = [w.LEFT_KNEE, w.RIGHT_KNEE]
HIPS = [w.LEFT_HIP, w.RIGHT_HIP]
SHOULDERS = [w.LEFT_SHOULDER, w.RIGHT_SHOULDER]
WRISTS = [w.LEFT_WRIST, w.RIGHT_WRIST]
# The lowest that an ankle's centre comes to the floor, as a share of the leg's length.
ANKLE_HEIGHT_PER_LEG = 0.08


def leg_length(frames: Floats) -> Floats:
    """Hip to knee to ankle, the mean of both legs: shape (..., 15, 3) to shape (...)."""
    knees = frames[..., KNEES, :]
    return np.asarray(
        (length(frames[..., HIPS, :] - knees) + length(knees - frames[..., ANKLES, :])).mean(-1)
    )


def harmonics(cycles: Floats, phases: Floats) -> Floats:
    """The least-squares terms, shape (c, 5, 15, 3), of evenly sampled cycles, shape (c, n, 15, 3)."""
    # Over one whole cycle the five waves are orthogonal.
    waves = w.basis(phases)
    weights = (waves / (waves**2).sum(axis=-2, keepdims=True)).swapaxes(-1, -2)
    flat = weights @ cycles.reshape(*cycles.shape[:2], w.N_POSE)
    return np.asarray(flat.reshape(len(cycles), w.N_TERMS, len(w.JOINTS), 3))


def starting_phase(pose_terms: Floats) -> Floats:
    """The phase at which terms of shape (..., 5, 15, 3) start, if the left ankle is to swing as +sin ωt.

    The ankles are half a cycle apart, so the right one's phasor is flipped before the two are averaged.
    """
    phasors = pose_terms[..., 1, ANKLES, 0] + 1j * pose_terms[..., 2, ANKLES, 0]
    directions = np.exp(1j * np.angle(phasors))
    return np.asarray(np.angle(directions[..., 0] - directions[..., 1]))


def sample_phases(cycles: Floats) -> Floats:
    """The phase of each sample in cycles of shape (c, n, 15, 3), as shape (c, n)."""
    even = w.cycle(cycles.shape[1])
    return (starting_phase(harmonics(cycles, even))[:, None] + even) % (2 * np.pi)


def in_phase(coefficients: Floats) -> Floats:
    return w.shift_phase(coefficients, -starting_phase(w.terms(coefficients)))


def rounded(coefficients: Floats) -> Floats:
    """To a hundredth of a millimetre, far below what can be seen, which keeps stored sets small."""
    return np.append(coefficients[:-1].round(2), coefficients[-1].round(5)) + 0.0  # Turns -0.0 into 0.0.


def floor_height(coefficients: Floats) -> float:
    """Where the floor is under a walker. Labs put z = 0 in different places, so the ankles tell."""
    frames = w.poses(coefficients, w.cycle(64))
    lowest = frames[:, ANKLES, 2].min(axis=0).mean()
    return float(lowest - ANKLE_HEIGHT_PER_LEG * leg_length(frames).mean())


def on_floor(coefficients: Floats) -> Floats:
    pose_terms = w.terms(coefficients).copy()
    pose_terms[0, :, 2] -= floor_height(coefficients)
    return w.assemble(pose_terms, coefficients[-1])


def cycle_terms(cycles: Floats) -> Floats:
    """The terms, shape (c, 5, 15, 3), of each of the cycles, shape (c, n, 15, 3), in the common phase.

    Averaging these, and not the frames, keeps a cadence that wanders from blurring the walker.
    """
    return harmonics(cycles, sample_phases(cycles))


def mean_square(pose_terms: Floats) -> Floats:
    """A joint's squared length in terms of shape (..., 5, 15, 3), averaged over the joints and the cycle."""
    return np.asarray(dot(pose_terms, pose_terms).mean(axis=-1) @ [1, 0.5, 0.5, 0.5, 0.5])


def explained_variance(cycles: Floats, pose_terms: Floats) -> float:
    """The share of the joints' movement within the cycles that each cycle's own terms reproduce."""
    moving = mean_square(pose_terms * np.sign(np.arange(w.N_TERMS))[:, None, None])
    return float(moving.sum() / cycles.var(axis=1).sum(axis=-1).mean(axis=-1).sum())
