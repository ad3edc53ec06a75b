"""What a rater may be looking at: the prior of the default estimator.

People see a walk as a whole, and often one thing in it stands out for them. So a trait is taken to be a broad
blend of everything visible plus, usually, one leading cue. The cues are not picked by hand: they are the same
few quantities for every joint and every link between joints, averaged over the left and the right side.
"""

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait import walker as w
from eigenwalker.gait.regression import Prior
from eigenwalker.gait.space import Space, per_space, principal_components, standardise

LINKS = (*w.BONES, *((joint, other) for joint, other in enumerate(w.OTHER_SIDE) if joint < other))
LEADING_EIGENWALKERS = 5
SAME_CUE_ABOVE = 0.98
BLEND_COMPONENTS = 200


def _cues(coefficients: Floats) -> list[Floats]:
    """Each link's mean extent, each joint's and link's amplitude, and each joint's speed."""
    joints = w.terms(coefficients)
    starts, ends = np.array(LINKS).T
    links = joints[:, :, starts] - joints[:, :, ends]
    speeds = coefficients[:, -1:] * np.sqrt(np.einsum("t,ntjc->nj", [0, 1, 1, 4, 4], joints**2))
    parts = [links[:, 0], np.linalg.norm(joints[:, 1:], axis=1), np.linalg.norm(links[:, 1:], axis=1), speeds]
    return [part.reshape(len(coefficients), -1) for part in parts]


def _blend(parts: list[tuple[float, Floats]]) -> Floats:
    """Few columns that describe all the parts, each part with its share of a total variance of 1."""
    columns = np.hstack([part * np.sqrt(share / (part.var(axis=0).sum() or 1)) for share, part in parts])
    vectors, squares = principal_components(columns)
    return np.ascontiguousarray((vectors * np.sqrt(squares))[:, :BLEND_COMPONENTS])


def _distinct(cues: Floats) -> Floats:
    """Standardised cues, without the constant ones and without near copies, which would count twice."""
    cues = standardise(cues)
    likeness = np.abs(cues.T @ cues) / len(cues)
    return cues[:, cues.any(axis=0) & ~np.triu(likeness > SAME_CUE_ABOVE, 1).any(axis=0)]


@per_space
def visible_prior(space: Space) -> Prior:
    walkers, mirrored = space.coefficients, w.mirror(space.coefficients)
    symmetric, frequency = (walkers + mirrored) / 2, walkers[:, -1:]
    extents, amplitudes, link_amplitudes, speeds = (
        (own + other) / 2 for own, other in zip(_cues(walkers), _cues(mirrored), strict=True)
    )
    # Dividing by the root of the deviation lets what moves a dot further count for more, but not for all.
    # The lopsided part leaves room for a trait that does take sides, such as a limp on the left.
    blend = _blend(
        [
            (0.4, standardise(symmetric, 0.5)),
            (0.1, standardise(walkers - mirrored, 0.5)),
            (0.15, standardise(extents)),
            (0.15, standardise(amplitudes)),
            (0.15, standardise(link_amplitudes)),
            (0.05, standardise(frequency)),
        ]
    )
    leading = space.scores[:, :LEADING_EIGENWALKERS]
    cues = [symmetric[:, : w.N_POSE], extents, amplitudes, link_amplitudes, frequency, speeds, leading]
    return Prior(blend, _distinct(np.hstack(cues)))


def _lengths(differences: Floats) -> list[Floats]:
    """The size of a difference: in millimetres, in standard deviations, and in its movement alone."""
    ways = [differences, standardise(differences), differences[:, w.N_POSE :]]
    return [np.linalg.norm(way, axis=1) for way in ways]


@per_space
def asymmetry_prior(space: Space) -> Prior:
    """How far each walker is from its mirror image, as a whole and in the swing of the arms and the legs."""
    lopsided = space.coefficients - w.mirror(space.coefficients)
    swings = np.linalg.norm(w.terms(space.coefficients)[:, 1:], axis=(1, 3))
    limbs = [np.abs(swings[:, left] - swings[:, w.OTHER_SIDE[left]]) for left in (w.LEFT_WRIST, w.LEFT_ANKLE)]
    return Prior(np.empty((len(space), 0)), _distinct(np.column_stack(_lengths(lopsided) + limbs)))


@per_space
def distance_prior(space: Space) -> Prior:
    """How far each walker is from the average one."""
    distances = _lengths(space.coefficients - space.mean)
    return Prior(np.empty((len(space), 0)), _distinct(np.column_stack(distances)))
