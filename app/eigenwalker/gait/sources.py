"""Removes what is left of the difference between labs once their joints have one definition."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eigenwalker.arrays import Bools, Floats
from eigenwalker.gait import walker as w
from eigenwalker.gait.fit import in_phase, on_floor, rounded
from eigenwalker.gait.walker_set import Walker

MIN_WALKERS_PER_SOURCE = 5


def remove_source_offsets(walkers: Sequence[Walker]) -> tuple[Walker, ...]:
    """Moves each source's mean walker to the mean of them all, and leaves ω as recorded.

    This also removes any true difference between the sources' people, so it is not for groups that are to
    be compared. A source with too few walkers to estimate an offset from keeps its own.
    """
    sources = np.array([walker.source for walker in walkers])
    groups = [
        group for name in np.unique(sources) if (group := sources == name).sum() >= MIN_WALKERS_PER_SOURCE
    ]
    if len(groups) < 2:
        return tuple(walkers)
    pose_terms = w.terms(np.stack([walker.coefficients for walker in walkers])).copy()
    common = pose_terms[np.any(groups, axis=0)].mean(axis=0)
    for group in groups:
        pose_terms[group] += common - pose_terms[group].mean(axis=0)
    necks = pose_terms[:, :, w.HEAD] - pose_terms[:, :, w.CLAVICLES]
    pose_terms[:, :, w.HEAD] = pose_terms[:, :, w.CLAVICLES] + _equally_spread(necks, groups)
    return tuple(
        replace(walker, coefficients=rounded(on_floor(in_phase(w.assemble(own, walker.coefficients[-1])))))
        for walker, own in zip(walkers, pose_terms, strict=True)
    )


def _equally_spread(necks: Floats, groups: list[Bools]) -> Floats:
    """Shrinks each source's variety of necks, shape (n, 5, 3), to that of the source with the least.

    An estimated head varies too little and a skeleton's head too much, and either would give the lab away.
    Walkers outside the groups shrink as much as any.
    """
    centre = necks[np.any(groups, axis=0)].mean(axis=0)
    spreads = np.maximum([necks[group].std(axis=0) for group in groups], 1e-9)
    factors = np.broadcast_to(spreads.min(axis=0) / spreads.max(axis=0), necks.shape).copy()
    for group, spread in zip(groups, spreads, strict=True):
        factors[group] = spreads.min(axis=0) / spread
    return np.asarray(centre + factors * (necks - centre))
