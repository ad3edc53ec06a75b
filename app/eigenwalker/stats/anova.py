"""Analysis of variance with any number of within-participant factors and one between-participant factor."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import ConflictError

# Sums of squares below this share of the scores' own are rounding error.
ROUNDING_SHARE = 1e-24


@dataclass(frozen=True)
class Effect:
    """`p_corrected` applies the Greenhouse-Geisser `epsilon`. Without error variance, the tests are NaN."""

    name: str
    df_effect: int
    df_error: int
    f: float
    p: float
    epsilon: float
    p_corrected: float
    partial_eta_squared: float


def mixed_anova(groups: Sequence[Floats], within: Sequence[str], between: str = "group") -> list[Effect]:
    """Every main effect and interaction. One group gives a plain repeated-measures analysis.

    Each group's scores have shape (participants, levels of the first factor, levels of the second, ...).
    Groups of unequal size count equally (type III sums of squares).
    """
    sizes = np.array([len(group) for group in groups])
    if not sizes.size or sizes.min() < 2:
        raise ConflictError("An analysis of variance needs at least 2 participants in each group.")
    levels = groups[0].shape[1:]
    df_participants = int(sizes.sum()) - len(groups)
    noise = ROUNDING_SHARE * sum(float((group**2).sum()) for group in groups)
    effects = []
    for order in range(len(within) + 1):
        for factors in combinations(range(len(within)), order):
            contrasts = _contrasts(levels, factors)
            scores = [group.reshape(len(group), -1) @ contrasts for group in groups]
            means = np.array([score.mean(axis=0) for score in scores])
            residuals = np.concatenate([score - mean for score, mean in zip(scores, means, strict=True)])
            error = residuals.T @ residuals
            names = [within[axis] for axis in factors]
            if factors:
                squares = (means.sum(axis=0) ** 2).sum() / (1 / sizes).sum()
                effects.append(_test(names, squares, 1, error, df_participants, noise))
            if len(groups) > 1:
                squares = sizes @ ((means - sizes @ means / sizes.sum()) ** 2).sum(axis=1)
                effects.append(
                    _test([*names, between], squares, len(groups) - 1, error, df_participants, noise)
                )
    return effects


def _contrasts(levels: Sequence[int], factors: Sequence[int]) -> Floats:
    """Orthonormal columns over the cells: the differences within `factors`, averaged over the other ones."""
    contrasts = np.ones((1, 1))
    for axis, n_levels in enumerate(levels):
        basis = np.linalg.qr(np.ones((n_levels, 1)), mode="complete").Q
        contrasts = np.kron(contrasts, basis[:, 1:] if axis in factors else basis[:, :1])
    return contrasts


def _test(
    names: list[str], squares: float, df_groups: int, error: Floats, df_participants: int, noise: float
) -> Effect:
    from scipy.special import fdtrc

    name = " × ".join(names)
    df_effect, df_error = df_groups * len(error), df_participants * len(error)
    error_squares = np.trace(error)
    if error_squares <= noise:
        return Effect(name, df_effect, df_error, np.nan, np.nan, np.nan, np.nan, np.nan)
    f = (squares / df_effect) / (error_squares / df_error)
    epsilon = error_squares**2 / (len(error) * (error**2).sum())
    return Effect(
        name,
        df_effect,
        df_error,
        f=float(f),
        p=float(fdtrc(df_effect, df_error, f)),
        epsilon=float(epsilon),
        p_corrected=float(fdtrc(epsilon * df_effect, epsilon * df_error, f)),
        partial_eta_squared=float(squares / (squares + error_squares)),
    )
