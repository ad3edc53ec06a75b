"""The axes that a set offers without any rating: its first Eigenwalkers, and what is known of its walkers."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from eigenwalker.arrays import Floats
from eigenwalker.errors import ConflictError
from eigenwalker.gait.attribute_axis import attribute_axis
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker import body_size
from eigenwalker.gait.walker_set import Walker, WalkerSet

EIGENWALKERS = 10
WEAK_P, WEAK_R = 0.05, 0.3
HEIGHT, MASS = "height_m", "mass_kg"
# An attribute's label, then its low and its high end.
WORDS = {
    "sex": ("Sex", "low", "high"),
    "age": ("Age", "younger", "older"),
    "bmi": ("Body mass index", "lighter", "heavier"),
    "size": ("Size", "smaller", "larger"),
    "speed": ("Walking speed", "slower", "faster"),
}


@dataclass(frozen=True, eq=False)
class Slider:
    """`step`, shape (226,), is one standard deviation of the set towards `high`."""

    name: str
    kind: Literal["eigenwalker", "attribute", "trait"]
    label: str
    low: str
    high: str
    step: Floats
    sample_size: int
    """Walkers; for a trait, raters."""
    variance_share: float | None = None
    loo_r: float | None = None
    p_value: float | None = None
    loo_accuracy: float | None = None
    """For an attribute with two values: the share of left-out walkers that are classified correctly."""

    @property
    def is_weak(self) -> bool:
        """Whether a fitted axis could be chance, or predicts too little to be worth believing."""
        return (self.p_value or 0) >= WEAK_P or (self.loo_r is not None and self.loo_r < WEAK_R)


@lru_cache(maxsize=8)
def sliders(walker_set: WalkerSet) -> Mapping[str, Slider]:
    """By name. A set whose walkers do not differ has none."""
    try:
        space = Space.of(walker_set)
    except ConflictError:
        return {}
    return {slider.name: slider for slider in (*_attributes(walker_set, space), *_eigenwalkers(space))}


def _eigenwalkers(space: Space) -> Iterator[Slider]:
    for number, step in enumerate(space.eigenwalkers[:EIGENWALKERS], 1):
        share = float(space.variance_shares[number - 1])
        yield Slider(
            f"eigenwalker{number}", "eigenwalker", f"Eigenwalker {number}", "−", "+", step, len(space), share
        )


def _known(walker: Walker) -> dict[str, str | float | None]:
    """A set's own column wins over a derived one of the same name."""
    own = dict(walker.attributes)
    derived = {"size": float(body_size(walker.coefficients)), "speed": walker.speed_m_s}
    height, mass = own.get(HEIGHT), own.get(MASS)
    if isinstance(height, int | float) and isinstance(mass, int | float) and height > 0:
        derived["bmi"] = mass / height**2
        # Size and body mass index say the same.
        del own[HEIGHT], own[MASS]
    return {**derived, **own}


def _attributes(walker_set: WalkerSet, space: Space) -> Iterator[Slider]:
    known = [_known(walker) for walker in walker_set.walkers]
    for name in dict.fromkeys([*WORDS, *(name for values in known for name in values)]):
        label, low, high = WORDS.get(name, (name, "low", "high"))
        # An attribute that too few walkers have, or that has many named values, makes no axis.
        with suppress(ConflictError):
            fit = attribute_axis(space, [values.get(name) for values in known])
            if fit.levels:
                low, high = (level if isinstance(level, str) else f"{level:g}" for level in fit.levels)
            yield Slider(
                name, "attribute", label, low, high, fit.axis.step, fit.sample_size,
                loo_r=fit.axis.loo_r, p_value=fit.axis.p_value, loo_accuracy=fit.accuracy,
            )  # fmt: skip
