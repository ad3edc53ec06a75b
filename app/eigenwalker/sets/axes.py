"""A set's attribute as an axis, on all of the walkers' information or on a part (Troje 2008)."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal, get_args

from eigenwalker.errors import ConflictError, InvalidInputError
from eigenwalker.gait.attribute_axis import AttributeAxis, attribute_axis
from eigenwalker.gait.axis import DEFAULT_METHOD, PAPER_COMPONENTS, Method
from eigenwalker.gait.conditions import Condition, rated_space
from eigenwalker.gait.walker_set import WalkerSet, values_by_attribute
from eigenwalker.sets.attributes import Value, find_attribute
from eigenwalker.text import fold

Information = Literal["full", "size-normalised", "kinematic", "structural"]
INFORMATION: tuple[Information, ...] = get_args(Information)
_CONDITIONS: dict[Information, Condition] = {
    "full": "full",
    "size-normalised": "size_normalised",
    "kinematic": "kinematics_only",
    "structural": "structure_only",
}
# Leaving out the only walker of a group leaves nothing to learn that group from.
MIN_WALKERS_A_GROUP = 2
MIN_WALKERS_KNOWN = 5
MAX_LEVELS_OFFERED = 20


@dataclass(frozen=True)
class Contrast:
    """An attribute. Of one with more than two categories, `level` is the one to set against the others."""

    attribute: str
    level: str | None = None


@dataclass(frozen=True, eq=False)
class SetAxis:
    attribute: str
    information: Information
    low_label: str
    high_label: str
    fitted: AttributeAxis

    def summary(self) -> dict[str, Any]:
        """`accuracy` and `chance`, the larger group's share, are None for a graded attribute."""
        axis, wrong = self.fitted.axis, self.fitted.misclassified
        high_share = float((axis.ratings > 0).mean())
        return {
            "attribute": self.attribute,
            "information": self.information,
            "method": axis.method,
            "low_label": self.low_label,
            "high_label": self.high_label,
            "n_walkers": self.fitted.sample_size,
            "accuracy": self.fitted.accuracy,
            "errors": None if wrong is None else int(wrong.sum()),
            "chance": None if wrong is None else max(high_share, 1 - high_share),
            "loo_r": axis.loo_r,
            "p_value": axis.p_value,
        }

    def to_json(self, walker_set: WalkerSet) -> dict[str, Any]:
        axis = self.fitted.axis
        return self.summary() | {
            "scores": dict(zip(walker_set.ids, axis.scores.tolist(), strict=True)),
            "alpha_range": axis.alpha_range,
            "mean_coefficients": axis.mean.tolist(),
            "step_coefficients": axis.step.tolist(),
        }


def attribute_columns(walker_set: WalkerSet) -> dict[str, list[Value | None]]:
    """One value a walker for each attribute, then for the source and the measured speed."""
    columns = dict(sorted(values_by_attribute(walker_set.walkers).items(), key=lambda item: fold(item[0])))
    columns.setdefault("source", [walker.source or None for walker in walker_set.walkers])
    columns.setdefault("speed_m_s", [walker.speed_m_s for walker in walker_set.walkers])
    return columns


def contrasts(walker_set: WalkerSet) -> list[Contrast]:
    """Each axis that the set's attributes allow."""
    found = []
    for name, values in attribute_columns(walker_set).items():
        counts = _counts(values)
        levels = _levels(counts) if _needs_level(counts) else [None]
        found += [
            Contrast(name, level) for level in levels if not _obstacle(_counts(_against(values, level)))
        ]
    return found


def set_axis(
    walker_set: WalkerSet,
    contrast: Contrast,
    information: Information = "full",
    method: Method = DEFAULT_METHOD,
    components: int = PAPER_COMPONENTS,
) -> SetAxis:
    columns = attribute_columns(walker_set)
    name = find_attribute(list(columns), contrast.attribute)
    level = _level(name, _counts(columns[name]), contrast.level)
    values = _against(columns[name], level)
    if obstacle := _obstacle(_counts(values)):
        raise ConflictError(f"{name!r} gives no axis: {obstacle}.", field="attribute")
    fitted = attribute_axis(rated_space(walker_set, _CONDITIONS[information]), values, method, components)
    low, high = (fitted.level_labels or ["low", "high"]) if level is None else [f"not {level}", level]
    return SetAxis(name, information, low, high, fitted)


def _counts(values: list[Value | None]) -> Counter[Value]:
    return Counter(value for value in values if value is not None)


def _needs_level(counts: Counter[Value]) -> bool:
    return len(counts) > 2 and any(isinstance(value, str) for value in counts)


def _levels(counts: Counter[Value]) -> list[str | None]:
    return [*sorted(str(value) for value, _ in counts.most_common(MAX_LEVELS_OFFERED))]


def _level(name: str, counts: Counter[Value], wanted: str | None) -> str | None:
    if wanted is None and not _needs_level(counts):
        return None
    for value in counts:
        if wanted is not None and isinstance(value, str) and fold(value) == fold(wanted):
            return value
    known = ", ".join(repr(value) for value, _ in counts.most_common(8) if isinstance(value, str))
    raise InvalidInputError(
        f"Choose the level of {name!r} to set against the others (--level), such as {known}."
        if known
        else f"{name!r} holds numbers, so it has no levels.",
        field="level",
    )


def _against(values: list[Value | None], level: str | None) -> list[Value | None]:
    return values if level is None else [None if value is None else float(value == level) for value in values]


def _obstacle(counts: Counter[Value]) -> str | None:
    if counts.total() < MIN_WALKERS_KNOWN:
        return f"it is known for {counts.total()} of the walkers, and {MIN_WALKERS_KNOWN} are needed"
    if len(counts) < 2:
        return "all walkers have the same value"
    if len(counts) == 2 and min(counts.values()) < MIN_WALKERS_A_GROUP:
        return f"each of the two groups needs at least {MIN_WALKERS_A_GROUP} walkers"
    return None
