"""Pearson's r, also with missing cells, and the eigenvalues that chance gives."""

from collections.abc import Callable

import numpy as np

from eigenwalker.arrays import Floats

MIN_SHARED_ROWS = 3
PARALLEL_DRAWS = (20, 200)
PERMUTATION_BUDGET = 1e9
CHANCE_PERCENTILE = 95


def pearson(
    first: Floats,
    second: Floats,
    undefined: float = 0,
    products: Callable[[Floats, Floats], Floats] = np.vecdot,
) -> Floats:
    """Pearson's r along the last axis, over the places where neither side is NaN.

    It is `undefined` with fewer than 3 such places, or where a side is constant on them. `products` sums the
    products of two arrays' rows, and so decides which rows meet.
    """
    (x, has_x), (y, has_y) = _filled(first), _filled(second)
    shared = products(has_x, has_y)
    shared = np.where(shared >= MIN_SHARED_ROWS, shared, np.nan)
    sum_x, sum_y = products(x, has_y), products(has_x, y)
    spread = np.ones_like(shared)
    for squares, total in ((products(x**2, has_y), sum_x), (products(has_x, y**2), sum_y)):
        about_mean = squares - total**2 / shared
        spread *= np.where(about_mean > 1e-12 * squares + 1e-18, about_mean, np.nan)
    r = (products(x, y) - sum_x * sum_y / shared) / np.sqrt(spread)
    return np.asarray(np.nan_to_num(np.clip(r, -1, 1), nan=undefined))


def _filled(values: Floats) -> tuple[Floats, Floats]:
    present = ~np.isnan(values)
    return np.where(present, values, 0.0), present.astype(float)


def standardise(table: Floats) -> Floats:
    return np.asarray((table - np.nanmean(table, axis=0)) / np.nanstd(table, axis=0, ddof=1))


def correlate(table: Floats) -> Floats:
    """`pearson` of every pair of standardised columns, NaN where it is undefined."""
    if not np.isnan(table).any():
        return np.asarray(np.clip(table.T @ table / (len(table) - 1), -1, 1))
    return pearson(table.T, table.T, np.nan, np.inner)


def chance_eigenvalues(table: Floats) -> Floats:
    """Horn's parallel analysis: each eigenvalue's 95th percentile when every column is shuffled on its own.

    Shuffling keeps each column's distribution and its missing cells. A large table gets fewer shuffles; its
    eigenvalues also vary less.
    """
    n_rows, n_columns = table.shape
    columns = table.T[np.lexsort(table)]  # So that the result does not depend on the order of the columns.
    present = ~np.isnan(columns)
    complete = present.all()
    side = min(table.shape) if complete else n_columns
    cost = side**2 * max(table.shape) + 100 * table.size
    rng = np.random.default_rng(0)
    draws = []
    for _ in range(int(np.clip(PERMUTATION_BUDGET / cost, *PARALLEL_DRAWS))):
        shuffled = rng.permuted(columns, axis=1)
        if complete:  # With more columns than rows, the smaller product has the same non-zero eigenvalues.
            matrix = (shuffled @ shuffled.T if n_columns <= n_rows else shuffled.T @ shuffled) / (n_rows - 1)
        else:
            columns[present] = shuffled[~np.isnan(shuffled)]
            matrix = np.nan_to_num(correlate(columns.T))
        draws.append(np.linalg.eigvalsh(matrix)[::-1])
    return np.asarray(np.percentile(draws, CHANCE_PERCENTILE, axis=0))
