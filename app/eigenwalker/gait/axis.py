"""An axis through the walker space, fitted to ratings (Troje 2008, equations 7 to 9)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from eigenwalker.arrays import Floats, Ints
from eigenwalker.errors import ConflictError, InvalidInputError
from eigenwalker.gait.anatomy import MAX_ALPHA, MIN_REACH, plausible_weights
from eigenwalker.gait.axis_prior import visible_prior
from eigenwalker.gait.clip import Clip, frames_needed
from eigenwalker.gait.notebook import animation, walking
from eigenwalker.gait.permutation import SHUFFLES, permutation_p
from eigenwalker.gait.reach import Range, alpha_range, ends, within_reach
from eigenwalker.gait.regression import BayesianRidge, LeastSquares
from eigenwalker.gait.space import Space
from eigenwalker.i18n import _
from eigenwalker.stats.correlations import pearson

Method = Literal["bayes", "paper"]
RatedValues = Floats | Ints | Sequence[float]
DEFAULT_METHOD: Method = "bayes"
PAPER_COMPONENTS = 10
MIN_FITTED_WALKERS = 3
# A site shows many axes, so the usual 5% would let chance ones through.
EVIDENCE_P, EVIDENCE_R = 0.01, 0.3


class _Walkers:
    """The walkers `mean + α × step`."""

    if TYPE_CHECKING:

        @property
        def space(self) -> Space: ...
        @property
        def step(self) -> Floats: ...
        @property
        def alpha_range(self) -> Range: ...

    @property
    def mean(self) -> Floats:
        return self.space.mean

    def at(self, alpha: float) -> Floats:
        return self.mean + alpha * self.step

    def clips(self) -> tuple[Clip, Clip]:
        """Of the mean walker and the step, with enough frames to stay within 1 mm at α = ±6."""
        n_frames = frames_needed(np.stack([self.at(-MAX_ALPHA), self.at(MAX_ALPHA)]))
        return Clip.of(self.mean, n_frames), Clip.of(self.step, n_frames)

    def _repr_html_(self) -> str:
        low, high = ends(self.alpha_range)
        places = {f"α = −{-low:g}": low, "average": 0, f"α = +{high:g}": high}
        return animation({caption: walking(self.at(alpha)) for caption, alpha in places.items()})


@dataclass(frozen=True, eq=False)
class GivenAxis(_Walkers):
    """For a step that is given rather than fitted."""

    space: Space
    step: Floats

    @cached_property
    def alpha_range(self) -> Range:
        low, high = alpha_range(self.space, self.step)
        return min(low, -MIN_REACH), max(high, MIN_REACH)

    def place(self, walkers: Floats) -> Floats:
        """The α of walkers, shape (..., 226), by projection in the space."""
        weights = self.space.weights_of(self.step)
        return np.asarray(self.space.weights_of(walkers - self.mean) @ weights / (weights @ weights or 1))


@dataclass(frozen=True, eq=False)
class Axis(_Walkers):
    """Fitted to ratings. The step and the statistics are computed when first read."""

    space: Space
    method: Method
    rated: Ints
    """The k rated walkers' places in the set, ascending."""
    ratings: Floats
    """Their mean ratings, shape (k,)."""
    scores: Floats
    """Every walker's place on the axis in standard deviations, shape (n,)."""
    components: int = PAPER_COMPONENTS

    @property
    def regression(self) -> BayesianRidge | LeastSquares:
        """Not kept: many axes are cached, and on a large set this takes megabytes."""
        return _regression(self.space, self.rated, self.method, self.components)

    @cached_property
    def _gauge(self) -> Floats:
        """How far along this axis each Eigenwalker leads."""
        return self.scores @ self.space.scores / len(self.space)

    @cached_property
    def _course(self) -> tuple[Floats, Range]:
        """The step as Eigenwalker weights, and its range.

        The paper steps along the regression weights (equation 8). The default steps to the average of the
        walkers that score +1, so that features which go together in real people change together.
        """
        weights = self._gauge / self.space.variances if self.method == "paper" else self._gauge
        weights = plausible_weights(self.space, weights / (weights @ self._gauge), self._gauge)
        share, reach = within_reach(self.space, weights @ self.space.eigenwalkers)
        return share * weights, reach

    @cached_property
    def alpha_range(self) -> Range:
        """The part of the line that means what its labels say: within ±6, and at least ±2."""
        return self._course[1]

    @cached_property
    def step(self) -> Floats:
        """One standard deviation of the set towards high ratings, shape (226,)."""
        return self._course[0] @ self.space.eigenwalkers

    @property
    def step_length(self) -> float:
        """The step in standard deviations: 1, or less where no full step leaves a walker at α = ±6."""
        return float(self._course[0] @ self._gauge)

    def place(self, walkers: Floats) -> Floats:
        """The `scores` of any walkers, shape (..., 226)."""
        return self.space.weights_of(walkers - self.mean) @ self._gauge

    @cached_property
    def loo_predictions(self) -> Floats:
        """Each rated walker's rating as predicted from all the others, shape (k,)."""
        return self.regression.leave_one_out(self.ratings)

    @cached_property
    def loo_r(self) -> float:
        return float(pearson(self.ratings, self.loo_predictions))

    @cached_property
    def p_value(self) -> float:
        """How often ratings shuffled among the walkers fit as well. It holds for one look."""
        regression = self.regression
        if isinstance(regression, BayesianRidge) and regression.is_beyond_chance(self.ratings):
            return 1 / (SHUFFLES + 1)
        return permutation_p(regression.strength, self.ratings)

    @property
    def has_evidence(self) -> bool:
        """Whether the axis may be offered and worded as a finding: it beats chance and predicts usefully."""
        return self.loo_r >= EVIDENCE_R and self.p_value <= EVIDENCE_P


def mean_ratings(walker_indices: Ints | Sequence[int], values: RatedValues) -> tuple[Ints, Floats]:
    """The rated walkers, ascending, and the mean rating of each."""
    rated, places = np.unique(np.asarray(walker_indices, dtype=np.intp), return_inverse=True)
    return rated, np.bincount(places, values) / np.bincount(places)


def fit_axis(
    space: Space,
    walker_indices: Ints | Sequence[int],
    values: RatedValues,
    method: Method = DEFAULT_METHOD,
    components: int = PAPER_COMPONENTS,
) -> Axis:
    """Fit an axis to ratings on any scale, one value for each index. A walker's ratings are averaged first.

    `components` counts the Eigenwalkers of the `paper` method. ConflictError says why there is no axis.
    """
    if method not in get_args(Method):
        raise InvalidInputError(f"The method {method!r} is neither 'bayes' nor 'paper'.", field="method")
    rated, ratings = mean_ratings(walker_indices, values)
    if len(rated) < MIN_FITTED_WALKERS:
        raise ConflictError(
            f"An axis needs at least {MIN_FITTED_WALKERS} rated walkers, and there are {len(rated)}."
        )
    if not np.isfinite(ratings).all():
        raise InvalidInputError("Every rating must be a finite number.", field="values")
    if np.ptp(ratings) <= 1e-12 * np.abs(ratings).max():
        raise ConflictError(
            _("All the walkers have equal ratings, so nothing tells one end of the axis from the other.")
        )
    fitted = _regression(space, rated, method, components).predict(ratings)
    if fitted.std() <= 1e-9 * ratings.std():
        raise ConflictError(_("The ratings follow no direction among these walkers, so there is no axis."))
    return Axis(space, method, rated, ratings, (fitted - fitted.mean()) / fitted.std(), components)


def _regression(space: Space, rated: Ints, method: Method, components: int) -> BayesianRidge | LeastSquares:
    if method != "paper":
        return BayesianRidge.shared(visible_prior(space), tuple(rated.tolist()))
    if components < 1:
        raise InvalidInputError(f"components is {components}, but must be at least 1.", field="components")
    used = min(components, len(space.variances))
    if used > len(rated) - 2:
        raise ConflictError(
            _(
                "{n} rated walkers allow at most {most} components, not {asked}.",
                n=len(rated),
                most=len(rated) - 2,
                asked=components,
            ),
            field="components",
        )
    return LeastSquares(space.scores[:, :used] * np.sqrt(space.variances[:used]), rated)
