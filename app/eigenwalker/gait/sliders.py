"""The axes that a set offers without any rating: its first Eigenwalkers, and what is known of its walkers."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Literal

from eigenwalker.arrays import Floats
from eigenwalker.errors import ConflictError
from eigenwalker.gait.attribute_axis import attribute_axis
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker import body_size
from eigenwalker.gait.walker_set import WalkerSet, values_by_attribute

Value = str | float | None

EIGENWALKERS = tuple(f"eigenwalker{number}" for number in range(1, 11))
SHOWN_ATTRIBUTES = 20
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
    """Those that the explorer shows, by name. `find_slider` also knows the attributes past the first 20."""
    attributes = (find_slider(walker_set, name) for name in _known(walker_set))
    eigenwalkers = (find_slider(walker_set, name) for name in EIGENWALKERS)
    found = [*islice(filter(None, attributes), SHOWN_ATTRIBUTES), *filter(None, eigenwalkers)]
    return {slider.name: slider for slider in found}


def find_slider(walker_set: WalkerSet, name: str) -> Slider | None:
    """None where there is no such axis, as for an attribute that few walkers have or that has many names."""
    with suppress(ConflictError):
        if name in EIGENWALKERS:
            return _eigenwalker(Space.of(walker_set), EIGENWALKERS.index(name))
        if name in _known(walker_set):
            return _attribute(walker_set, name)
    return None


def _eigenwalker(space: Space, index: int) -> Slider | None:
    if index >= len(space.eigenwalkers):
        return None
    return Slider(
        EIGENWALKERS[index], "eigenwalker", f"Eigenwalker {index + 1}", "−", "+", space.eigenwalkers[index],
        len(space), variance_share=float(space.variance_shares[index]),
    )  # fmt: skip


@lru_cache(maxsize=256)
def _attribute(walker_set: WalkerSet, name: str) -> Slider:
    label, low, high = WORDS.get(name, (name, "low", "high"))
    fit = attribute_axis(Space.of(walker_set), _known(walker_set)[name])
    low, high = fit.level_labels or [low, high]
    return Slider(
        name, "attribute", label, low, high, fit.axis.step, fit.sample_size,
        loo_r=fit.axis.loo_r, p_value=fit.axis.p_value, loo_accuracy=fit.accuracy,
    )  # fmt: skip


@lru_cache(maxsize=8)
def _known(walker_set: WalkerSet) -> dict[str, list[Value]]:
    """Each attribute's value for every walker. A set's own column wins over a derived one of its name."""
    walkers = walker_set.walkers
    own = values_by_attribute(walkers)
    derived: dict[str, list[Value]] = {
        "size": body_size(walker_set.coefficients).tolist(),
        "speed": [walker.speed_m_s for walker in walkers],
    }
    if HEIGHT in own and MASS in own:
        # Size and body mass index then stand for these two.
        derived["bmi"] = list(map(_body_mass_index, own.pop(HEIGHT), own.pop(MASS)))
    known = derived | own
    return {name: known[name] for name in (*WORDS, *known) if name in known}


def _body_mass_index(height: Value, mass: Value) -> float | None:
    if isinstance(height, int | float) and isinstance(mass, int | float) and height > 0:
        return mass / height**2
    return None
