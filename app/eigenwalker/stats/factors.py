"""The main dimensions of a stimulus × trait table: principal components or common factors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import ConflictError, InvalidInputError, TooLargeError
from eigenwalker.stats.correlations import MIN_SHARED_ROWS, chance_eigenvalues, correlate, standardise
from eigenwalker.stats.rotation import promax, varimax

Extraction = Literal["components", "common"]
Rotation = Literal["none", "varimax", "promax"]

MIN_TRAITS = 2
MAX_TRAITS = 2000
MAX_ROTATED = 50
MAX_ITERATIONS = 500
MIN_UNIQUENESS = 0.005
NEGLIGIBLE = 1e-8
SCREE_LENGTH = 15


@dataclass(frozen=True, eq=False)
class FactorAnalysis:
    """With n stimuli, p traits and k factors.

    `correlations` is (p, p). `eigenvalues` and `chance` are the scree and its parallel analysis, which
    `suggested` counts. `loadings` (p, k) is the pattern matrix under promax. `explained_variance` (k,) holds
    shares of all the variance after rotation. `scores` is (n, k), NaN for a stimulus with no value.
    `left_out` gives the reason for each trait that could not be used.
    """

    traits: tuple[str, ...]
    stimuli: tuple[str, ...]
    method: Extraction
    rotation: Rotation
    correlations: Floats
    eigenvalues: Floats
    chance: Floats
    suggested: int
    loadings: Floats
    explained_variance: Floats
    communalities: Floats
    factor_correlations: Floats
    scores: Floats
    left_out: Mapping[str, str]
    notes: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        word = "Component" if self.method == "components" else "Factor"
        return [f"{word} {number}" for number in range(1, self.loadings.shape[1] + 1)]

    @property
    def scree(self) -> tuple[Floats, Floats]:
        """The observed and chance eigenvalues that are worth drawing."""
        count = max(SCREE_LENGTH, self.suggested + 3)
        return self.eigenvalues[:count], self.chance[:count]

    @property
    def trait_order(self) -> list[int]:
        """Traits grouped by the factor on which they load most, the strongest first."""
        strength = np.abs(self.loadings)
        return [int(trait) for trait in np.lexsort((-strength.max(axis=1), strength.argmax(axis=1)))]

    def to_json(self) -> dict[str, object]:
        def by_name(names: Sequence[str], values: Floats) -> dict[str, object]:
            return dict(zip(names, values.tolist(), strict=True))

        return {
            "method": self.method,
            "rotation": self.rotation,
            "n_factors": len(self.names),
            "suggested_factors": self.suggested,
            "explained_variance": self.explained_variance.tolist(),
            "loadings": by_name(self.traits, self.loadings),
            "communalities": by_name(self.traits, self.communalities),
            "factor_correlations": self.factor_correlations.tolist(),
            "eigenvalues": self.eigenvalues.tolist(),
            "chance_eigenvalues": self.chance.tolist(),
            "correlations": by_name(self.traits, self.correlations),
            "scores": by_name(self.stimuli, self.scores),
            "left_out": dict(self.left_out),
            "notes": list(self.notes),
        }


def analyse_factors(
    table: Floats,
    traits: Sequence[str],
    stimuli: Sequence[str],
    *,
    n_factors: int | None = None,
    method: Extraction = "components",
    rotation: Rotation = "none",
) -> FactorAnalysis:
    """Factors of the correlations in `table`, shape (stimuli, traits), with NaN for missing cells.

    Without `n_factors`, parallel analysis chooses the number. Common factors are found by iterated principal
    axes. Factors are ordered by variance, and each points towards its strongest traits.
    """
    for field, value, allowed in (("method", method, Extraction), ("rotation", rotation, Rotation)):
        if value not in get_args(allowed):
            choices = ", ".join(get_args(allowed))
            raise InvalidInputError(f"The {field} {value!r} is not one of {choices}.", field=field)
    z, correlations, used, left_out = _usable_traits(table, traits)
    n_stimuli, n_traits = int((~np.isnan(z)).any(axis=1).sum()), len(used)
    eigenvalues, unrotated = _principal_axes(correlations, min(n_stimuli - 1, n_traits))
    chance = chance_eigenvalues(z)[: len(eigenvalues)]
    suggested = int(np.cumprod(eigenvalues > chance).sum())

    notes = []
    if suggested == 0:
        notes.append("No eigenvalue exceeds chance, so these factors may be noise.")
    if n_traits >= n_stimuli:
        notes.append(f"With {n_traits} traits on {n_stimuli} stimuli, small loadings are uncertain.")
    if n_missing := int(np.isnan(z).sum()):
        notes.append(
            f"Empty cells: {n_missing:,} of {z.size:,}. Each correlation uses the stimuli its pair shares."
        )
    n_factors = _choose_number(n_factors, suggested, eigenvalues, n_traits, method)
    loadings = unrotated[:, :n_factors]
    if method == "common":
        loadings, settled = _common_factors(correlations, loadings)
        if not settled:
            notes.append("The communalities did not settle; try fewer factors.")
    communalities = (loadings**2).sum(axis=1)
    if method == "common" and communalities.max() > 1 - MIN_UNIQUENESS:
        notes.append(
            f"{used[communalities.argmax()]} has no unique variance (a Heywood case); try fewer factors."
        )
    loadings, phi, variance = _rotate(loadings, rotation)
    return FactorAnalysis(
        traits=used,
        stimuli=tuple(stimuli),
        method=method,
        rotation=rotation,
        correlations=correlations,
        eigenvalues=eigenvalues,
        chance=chance,
        suggested=suggested,
        loadings=loadings,
        explained_variance=variance / n_traits,
        communalities=communalities,
        factor_correlations=phi,
        scores=_scores(z, loadings, phi, communalities, method),
        left_out=left_out,
        notes=tuple(notes),
    )


def _usable_traits(
    table: Floats, traits: Sequence[str]
) -> tuple[Floats, Floats, tuple[str, ...], dict[str, str]]:
    """The usable columns, standardised, with their correlations and names, and why the others are not."""
    if len(traits) > MAX_TRAITS:
        raise TooLargeError(f"Factor analysis takes up to {MAX_TRAITS:,} traits; there are {len(traits):,}.")
    present = ~np.isnan(table)
    if (n_stimuli := int(present.any(axis=1).sum())) < MIN_SHARED_ROWS and len(traits) >= MIN_TRAITS:
        raise ConflictError(
            f"Factor analysis needs at least {MIN_SHARED_ROWS} stimuli; there are {n_stimuli}."
        )
    reasons = {}
    for column, values in enumerate(table.T):
        if present[:, column].sum() < MIN_SHARED_ROWS:
            reasons[column] = f"fewer than {MIN_SHARED_ROWS} values"
        elif np.nanstd(values) <= 1e-12 * np.nanmax(np.abs(values)):
            reasons[column] = "the same value throughout"
    kept = np.array([column for column in range(len(traits)) if column not in reasons], np.intp)
    z = standardise(table[:, kept]) if len(kept) else table[:, kept]
    correlations = correlate(z)
    unknown, usable = np.isnan(correlations), np.ones(len(kept), bool)
    while (gaps := unknown.sum(axis=0)).any():
        worst = np.lexsort((present[:, kept].sum(axis=0), -gaps))[0]
        reasons[int(kept[worst])] = f"too few stimuli shared with {traits[kept[unknown[worst].argmax()]]}"
        unknown[worst] = unknown[:, worst] = usable[worst] = False
    left_out = {traits[column]: reason for column, reason in reasons.items()}
    if usable.sum() < MIN_TRAITS:
        why = "".join(f"; {trait} has {reason}" for trait, reason in list(left_out.items())[:3])
        raise ConflictError(
            f"Factor analysis needs at least {MIN_TRAITS} traits and has {usable.sum()}{why}."
        )
    names = tuple(traits[column] for column in kept[usable])
    return z[:, usable], correlations[np.ix_(usable, usable)], names, left_out


def _principal_axes(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues, and their eigenvectors scaled to loadings."""
    values, vectors = np.linalg.eigh(matrix)
    values = np.maximum(values[::-1][:count], 0)
    return values, vectors[:, ::-1][:, :count] * np.sqrt(values)


def _choose_number(asked: int | None, suggested: int, eigenvalues: Floats, n_traits: int, method: str) -> int:
    most = int((eigenvalues > NEGLIGIBLE).sum())
    if method == "common":  # Ledermann's bound: more factors would have more parameters than correlations.
        most = min(most, int((2 * n_traits + 1 - np.sqrt(8 * n_traits + 1)) / 2))
        if most < 1:
            raise ConflictError(f"Common factors need at least 3 traits; there are {n_traits}.")
    if asked is not None and not 1 <= asked <= most:
        kind = "components" if method == "components" else "common factors"
        raise InvalidInputError(f"These data allow 1 to {most} {kind}, not {asked}.", field="factors")
    return asked or min(max(suggested, 1), most)


def _common_factors(correlations: Floats, loadings: Floats) -> tuple[Floats, bool]:
    """Starts from the components, as squared multiple correlations fail with more traits than stimuli."""
    reduced = correlations.copy()
    for _ in range(MAX_ITERATIONS):
        communalities = np.minimum((loadings**2).sum(axis=1), 1)
        if settled := bool(np.abs(communalities - reduced.diagonal()).max() < 1e-5):
            break
        np.fill_diagonal(reduced, communalities)
        values, loadings = _principal_axes(reduced, loadings.shape[1])
        if (found := int((values > NEGLIGIBLE).sum())) < len(values):
            raise ConflictError(f"These traits share only {found} common factors.", field="factors")
    return loadings, settled


def _rotate(loadings: Floats, rotation: Rotation) -> tuple[Floats, Floats, Floats]:
    """The loadings, the factors' correlations and each factor's variance, largest first."""
    if rotation != "none" and loadings.shape[1] > MAX_ROTATED:
        message = f"Up to {MAX_ROTATED} factors can be rotated, not {loadings.shape[1]}."
        raise InvalidInputError(message, field="factors")
    phi: Floats = np.eye(loadings.shape[1])
    if rotation == "varimax":
        loadings = varimax(loadings)
    elif rotation == "promax":
        loadings, phi = promax(loadings)
    variance = np.diag(phi @ loadings.T @ loadings)
    signs = np.where((loadings**3).sum(axis=0) < 0, -1, 1)
    order = np.argsort(-variance, kind="stable")
    return (loadings * signs)[:, order], (phi * np.outer(signs, signs))[np.ix_(order, order)], variance[order]


def _scores(z: Floats, loadings: Floats, phi: Floats, communalities: Floats, method: Extraction) -> Floats:
    """Regression scores from the traits that each stimulus has.

    Component scores are exact for a complete row, and shrink towards 0 with the share that a row lacks.
    """
    present = ~np.isnan(z)
    uniqueness = np.maximum(1 - communalities, MIN_UNIQUENESS)
    if method == "common":
        if not present.all():  # Pairwise correlations can make a trait look noise-free, and so all-important.
            uniqueness = np.maximum(uniqueness, uniqueness.mean() / 2)
        weighted, shrinkage = loadings / uniqueness[:, None], np.ones(len(z))
    else:
        weighted, shrinkage = loadings, uniqueness.mean() * (1 - present.mean(axis=1))
    prior, sums = np.linalg.inv(phi), np.nan_to_num(z) @ weighted
    scores = np.full(sums.shape, np.nan)
    complete = present.all(axis=1)
    groups = [np.flatnonzero(complete)] if complete.any() else []
    for rows in [*groups, *np.flatnonzero(~complete & present.any(axis=1))[:, None]]:
        has = present[rows[0]]
        normal = weighted[has].T @ loadings[has] + shrinkage[rows[0]] * prior
        scores[rows] = np.linalg.solve(normal, sums[rows].T).T
    return scores
