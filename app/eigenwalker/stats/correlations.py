"""Correlations between the columns of a table with missing cells, and the eigenvalues that chance gives."""

import numpy as np

from eigenwalker.arrays import Floats

MIN_SHARED_ROWS = 3
PERMUTATIONS = (20, 200)
PERMUTATION_BUDGET = 1e9
CHANCE_PERCENTILE = 95


def standardise(table: Floats) -> Floats:
    return np.asarray((table - np.nanmean(table, axis=0)) / np.nanstd(table, axis=0, ddof=1))


def correlate(table: Floats) -> Floats:
    """Pearson's r over the rows that each pair of standardised columns shares.

    NaN for a pair that shares fewer than 3 rows, or of which one is constant on those rows.
    """
    present = (~np.isnan(table)).astype(float)
    if present.all():
        return np.asarray(np.clip(table.T @ table / (len(table) - 1), -1, 1))
    filled = np.nan_to_num(table)
    shared = present.T @ present
    sums = filled.T @ present
    means = sums / np.where(shared >= MIN_SHARED_ROWS, shared, np.nan)
    squares = (filled**2).T @ present - sums * means
    spread = np.sqrt(np.where(squares > 1e-10, squares, np.nan))
    return np.asarray(np.clip((filled.T @ filled - sums * means.T) / (spread * spread.T), -1, 1))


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
    for _ in range(int(np.clip(PERMUTATION_BUDGET / cost, *PERMUTATIONS))):
        shuffled = rng.permuted(columns, axis=1)
        if complete:  # With more columns than rows, the smaller product has the same non-zero eigenvalues.
            matrix = (shuffled @ shuffled.T if n_columns <= n_rows else shuffled.T @ shuffled) / (n_rows - 1)
        else:
            columns[present] = shuffled[~np.isnan(shuffled)]
            matrix = np.nan_to_num(correlate(columns.T))
        draws.append(np.linalg.eigvalsh(matrix)[::-1])
    return np.asarray(np.percentile(draws, CHANCE_PERCENTILE, axis=0))
