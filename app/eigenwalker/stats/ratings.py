"""Ratings of walkers by raters in long form, and the model `rating = walker + rater's leniency + noise`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from eigenwalker.arrays import Floats, Ints

TOLERANCE = 1e-7


@dataclass(frozen=True)
class AdditiveFit:
    """Least squares with one effect a walker and one a rater.

    `n_groups` counts the sets of raters that share no walker with each other. Leniency averages zero over the
    ratings of each, as nothing tells a lenient group from well-liked walkers.
    """

    walker_effects: Floats
    leniency: Floats
    residual_squares: float
    n_groups: int


@dataclass(frozen=True, eq=False)
class Ratings:
    """At most one value for each walker and rater. Raters ascend from 0 without gaps.

    Where a value is the mean of several ratings, `repeats` has the number behind each value, and
    `repeat_squares` their sum of squares about those means.
    """

    walkers: Ints
    raters: Ints
    values: Floats
    n_walkers: int
    repeats: Ints | None = None
    repeat_squares: float = 0

    @classmethod
    def from_long(cls, walkers: ArrayLike, raters: ArrayLike, values: ArrayLike, n_walkers: int) -> Self:
        """`walkers` are positions below `n_walkers` and `raters` any integers. Repeats are averaged."""
        walker, value = np.asarray(walkers, np.intp), np.asarray(values, np.float64)
        rater = _renumber(np.asarray(raters, np.intp))
        cells = rater * n_walkers + walker
        ordered = cells.astype(np.min_scalar_type(cells.max(initial=1 << 16)))  # Narrow integers sort faster.
        ordered.sort()
        if (ordered[1:] == ordered[:-1]).any():
            cells, cell, repeats = np.unique(cells, return_inverse=True, return_counts=True)
            rater, walker = np.divmod(cells, n_walkers)
            means = totals(cell, value, len(cells)) / repeats
            scatter = value - means[cell]
            return cls(walker, rater, means, n_walkers, repeats, float(scatter @ scatter))
        if (rater[1:] < rater[:-1]).any():
            order = np.argsort(rater, kind="stable")
            walker, rater, value = walker[order], rater[order], value[order]
        return cls(walker, rater, value, n_walkers)

    @classmethod
    def from_table(cls, table: Floats) -> Self:
        """One row a walker and one column a rater, with NaN where there is no rating."""
        table = table[:, np.lexsort(table)]  # So that no result depends on the order of the columns.
        raters, walkers = np.nonzero(~np.isnan(table.T))
        return cls(walkers, _renumber(raters), table[walkers, raters], len(table))

    @cached_property
    def per_walker(self) -> Ints:
        return np.bincount(self.walkers, minlength=self.n_walkers)

    @cached_property
    def per_rater(self) -> Ints:
        return np.diff(self._starts, append=len(self.raters))

    @cached_property
    def _starts(self) -> Ints:
        return np.searchsorted(self.raters, np.arange(self.raters.max(initial=-1) + 1))

    @property
    def n_raters(self) -> int:
        return len(self.per_rater)

    @cached_property
    def means(self) -> Floats:
        """Each walker's mean, NaN without a rating."""
        return divide(totals(self.walkers, self.values, self.n_walkers), self.per_walker)

    @cached_property
    def walker_squares(self) -> Floats:
        """Each walker's sum of squares about its mean."""
        return totals(self.walkers, (self.values - self.means[self.walkers]) ** 2, self.n_walkers)

    @cached_property
    def within_raters(self) -> Floats:
        """Each value less its rater's mean."""
        return self.values - self._rater_means(self.values).repeat(self.per_rater)

    @cached_property
    def fit(self) -> AdditiveFit:
        target = totals(self.walkers, self.within_raters, self.n_walkers)
        effects = self._solve(target)
        leniency = self._rater_means(self.values - effects[self.walkers])
        walker_group, rater_group = self._groups()
        sizes = totals(rater_group, self.per_rater.astype(float), self.n_walkers)
        level = divide(totals(rater_group, leniency * self.per_rater, self.n_walkers), sizes)
        residual = max(float(self.within_raters @ self.within_raters - effects @ target), 0)
        n_groups = int(np.count_nonzero(sizes))
        return AdditiveFit(effects + level[walker_group], leniency - level[rater_group], residual, n_groups)

    def _rater_means(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._starts) / self.per_rater

    def _solve(self, target: Floats) -> Floats:
        """The walkers' normal equations with raters eliminated, by preconditioned conjugate gradients.

        A step passes twice over the ratings and no matrix is formed. A complete table takes one step, and a
        random design about five.
        """
        from scipy.sparse import diags_array
        from scipy.sparse.linalg import LinearOperator, cg

        def equations(effects: Floats) -> Floats:
            by_rater = self._rater_means(effects[self.walkers]).repeat(self.per_rater)
            return self.per_walker * effects - totals(self.walkers, by_rater, self.n_walkers)

        operator = LinearOperator((self.n_walkers,) * 2, equations, dtype=float)
        scale = diags_array(1 / np.maximum(self.per_walker, 1))
        rounding = 1e-12 * np.linalg.norm(self.values) + 1e-100
        return np.asarray(cg(operator, target, rtol=TOLERANCE, atol=rounding, M=scale)[0])

    def _groups(self) -> tuple[Ints, Ints]:
        """For each walker and each rater, a number shared by all that a chain of ratings links it to."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        # The nodes are the walkers, then the raters, and each rating leads from its rater to its walker.
        rows = np.concatenate([np.zeros(self.n_walkers, np.intp), self._starts, [len(self.raters)]])
        links = csr_array((np.ones(len(self.raters)), self.walkers.copy(), rows), (len(rows) - 1,) * 2)
        groups = connected_components(links, directed=False)[1].astype(np.intp)
        return groups[: self.n_walkers], groups[self.n_walkers :]


def totals(groups: Ints, values: Floats, n_groups: int) -> Floats:
    return np.bincount(groups, values, n_groups).astype(np.float64, copy=False)


def divide(top: Floats, bottom: Floats | Ints) -> Floats:
    """NaN wherever `bottom` is not positive."""
    return top / np.where(bottom > 0, bottom, np.nan)


def _renumber(ids: Ints) -> Ints:
    if not len(ids):
        return ids
    offsets: Ints = ids - ids.min()
    if offsets.max() > 20 * len(ids):
        return np.unique(ids, return_inverse=True)[1]
    taken = np.bincount(offsets) > 0
    return offsets if taken.all() else np.take(np.cumsum(taken) - 1, offsets)
