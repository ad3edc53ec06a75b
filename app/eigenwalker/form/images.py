"""Classification images: where a patch has to fall for the answer to follow position, or orientation.

Patches fall only on the figure, so an image is one value a site, shape (postures, 256), in the reference
direction. Positive values go with answers that follow position.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from eigenwalker.arrays import Bools, Floats
from eigenwalker.errors import ConflictError
from eigenwalker.form.figures import N_FRAMES, N_SITES, Figure
from eigenwalker.form.fitting import DEFAULT_OBSERVER, FITTING_TRIALS, balanced_weight
from eigenwalker.form.observer import Observer, Singles
from eigenwalker.form.samples import Samples, draw
from eigenwalker.stats.correlations import pearson

UNCORRECTED_Z = 1.65
SMOOTHING_DEG = 0.4
PERMUTATIONS = 200
MODEL_TRIALS = 10_000


@dataclass(frozen=True, eq=False)
class ClassificationImage:
    """`z`, and `null`: the same for each shuffle of the answers, shape (permutations, postures, 256)."""

    z: Floats
    null: Floats
    n_participants: int
    n_trials: int

    @property
    def corrected_z(self) -> float:
        """The level that chance passes anywhere in the image, in either sign, in 5% of studies."""
        return float(np.quantile(np.abs(self.null).max(axis=(1, 2)), 0.95, method="higher"))


@dataclass(frozen=True)
class Correlation:
    """Pearson's `r` between two images, its `z` against the permutation null, and the one-sided `p`."""

    r: float
    z: float
    p: float


def regress(samples: Samples, answers: Singles) -> Singles:
    """The least-squares weight of each site on each frame, shape (60 × 256, k) for answers (trials, k).

    The predictors count the patches at a site. They outnumber the trials, so their own covariance cannot be
    inverted, but the design gives it: patches are independent and uniform, which leaves the covariance of
    predictor and answer over the expected count.
    """
    from scipy.sparse import csc_array

    n_trials, _, n_patches = samples.shape
    predictors = (samples + N_SITES * np.arange(N_FRAMES)[:, None]).ravel()
    starts = np.arange(n_trials + 1) * N_FRAMES * n_patches
    counts = np.ones(len(predictors), dtype=np.float32)
    design = csc_array((counts, predictors, starts), shape=(N_FRAMES * N_SITES, n_trials))
    return np.asarray(design @ ((answers - answers.mean(axis=0)) * (N_SITES / (n_trials * n_patches))))


def classification_image(
    figure: Figure,
    participants: Iterable[tuple[Samples, Bools]],
    *,
    permutations: int = PERMUTATIONS,
) -> ClassificationImage:
    """The group image from each participant's samples and whether each answer followed position.

    The answers and their shuffles within each participant all go through the same steps. Someone who always
    followed one cue has no image and is left out.
    """
    generator = np.random.default_rng(0)
    pooled = np.zeros((N_FRAMES * N_SITES, 1 + permutations), dtype=np.float32)
    n_participants = n_trials = 0
    for samples, followed in participants:
        if followed.all() or not followed.any():
            continue
        answers = np.tile(followed.astype(np.float32)[:, None], 1 + permutations)
        answers[:, 1:] = generator.permuted(answers[:, 1:], axis=0)
        weights = regress(samples, answers)
        # Every frame has the same number of patches, so the weights' mean is already zero.
        weights /= np.sqrt(np.einsum("ij,ij->j", weights, weights) / len(weights))
        pooled += weights * np.float32(np.sqrt(len(followed)))  # A short run's image is noisier.
        n_participants += 1
        n_trials += len(followed)
    if not n_participants:
        raise ConflictError("A classification image needs answers that follow each of the two cues.")
    folded = pooled.reshape(-1, figure.n_postures, N_SITES, 1 + permutations).mean(axis=0)
    smoothed = _smooth(figure, folded / np.sqrt(n_trials))
    observed, null = smoothed[0], smoothed[1:]
    # A shuffle is scaled by the others only, as the observed image is, or the null would be too narrow.
    squares = (null**2).sum(axis=0)
    return ClassificationImage(
        z=observed / np.sqrt(squares / permutations),
        null=null / np.sqrt((squares - null**2) / (permutations - 1)),
        n_participants=n_participants,
        n_trials=n_trials,
    )


def _smooth(figure: Figure, images: Floats) -> Floats:
    """A two-dimensional Gaussian over each posture: (postures, 256, k) to (k, postures, 256)."""
    smoothed = [
        np.exp(-((sites[:, None] - sites) ** 2).sum(axis=-1) / (2 * SMOOTHING_DEG**2)) @ image
        for sites, image in zip(figure.sites, images, strict=True)
    ]
    return np.moveaxis(np.stack(smoothed), -1, 0)


def model_image(figure: Figure, observer: Observer = DEFAULT_OBSERVER) -> ClassificationImage:
    """The image of the observer at the weight that gives 50%, through the same steps as people's."""
    weight = balanced_weight(figure, observer)
    # Trials of its own: any shared with a simulated participant would inflate their correlation.
    samples = draw(figure, 0, range(-FITTING_TRIALS - MODEL_TRIALS, -FITTING_TRIALS))
    return classification_image(figure, [(samples, observer.watch(figure, samples).follows_position(weight))])


def correlate(people: ClassificationImage, model_z: Floats) -> Correlation:
    """Whether people's image resembles the model's more than their shuffled answers' images do."""
    images = np.concatenate([people.z[None], people.null]).reshape(-1, model_z.size)
    r, *null = pearson(model_z.ravel(), images)
    return Correlation(
        r=float(r),
        z=float((r - np.mean(null)) / np.std(null, ddof=1)),
        p=float((1 + np.count_nonzero(null >= r)) / (1 + len(null))),
    )
