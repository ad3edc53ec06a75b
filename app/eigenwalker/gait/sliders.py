"""Axes with a name: what is known of a set's walkers, what is measured on them, and the Eigenwalkers."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from typing import Any, Literal, Self

from eigenwalker.arrays import Floats
from eigenwalker.errors import ConflictError, EigenwalkerError, InvalidInputError, NotFoundError
from eigenwalker.gait.attribute_axis import AttributeAxis, attribute_axis
from eigenwalker.gait.axis import DEFAULT_METHOD, PAPER_COMPONENTS, Axis, GivenAxis, Method
from eigenwalker.gait.conditions import Condition, rated_space
from eigenwalker.gait.measures import measure
from eigenwalker.gait.walker import body_size
from eigenwalker.gait.walker_set import WalkerSet, values_by_attribute
from eigenwalker.gait.wording import WORDINGS
from eigenwalker.i18n import Message, Rounded, _
from eigenwalker.spreadsheet.table import column_key

MaybeValue = str | float | None

EIGENWALKERS = tuple(f"eigenwalker{number}" for number in range(1, 11))
MIN_KNOWN = 5
MIN_IN_GROUP = 2  # Leaving out the only walker of a group leaves nothing to learn that group from.
MAX_LEVELS, MAX_TESTED, MAX_OFFERED = 20, 40, 20
# An attribute's label, its low and its high end, and its unit.
WORDS: dict[str, tuple[str, str, str, str]] = {
    "sex": (_("Sex"), "", "", ""),
    "age": (_("Age"), _("younger"), _("older"), ""),
    "bmi": (_("Body mass index"), _("lighter"), _("heavier"), _("kg/m²")),
    "size": (_("Size"), _("smaller"), _("larger"), _("mm")),
    "speed": (_("Walking speed"), _("slower"), _("faster"), _("m/s")),
    "height_m": (_("Body height"), _("shorter"), _("taller"), _("m")),
    "mass_kg": (_("Body mass"), _("lighter"), _("heavier"), _("kg")),
}
LEVEL_WORDS: dict[str, str] = {"female": _("female"), "male": _("male")}
_UNIT = re.compile(r"\s*\(([^()]*)\)$")


@dataclass(frozen=True, eq=False, kw_only=True)
class Slider(GivenAxis):
    name: str
    kind: Literal["eigenwalker", "attribute", "trait", "file"]
    label: str
    low: str = "−"
    high: str = "+"
    axis: Axis | None = None
    has_evidence: bool = True
    n_raters: int | None = None
    fitted: AttributeAxis | None = None
    unit: str = ""
    measured: Callable[[Floats], Floats] | None = None
    """For what can be measured on any walker, such as its size."""

    @classmethod
    def of(cls, axis: Axis, **fields: Any) -> Self:
        return cls(axis.space, axis.step, axis=axis, **fields)

    def place(self, walkers: Floats) -> Floats:
        """Where walkers, shape (..., 226), lie on it, in standard deviations and up to a constant."""
        if self.measured:
            return self.measured(walkers) / float(self.measured(self.space.coefficients).std())
        return self.axis.place(walkers) if self.axis else super().place(walkers)

    @property
    def variance_share(self) -> float:
        """Of an Eigenwalker."""
        return float(self.space.variance_shares[EIGENWALKERS.index(self.name)])

    @property
    def values(self) -> dict[str, Any] | None:
        """Of a graded attribute: its value at α is about `mean + α × step`."""
        graded = self.fitted and self.fitted.trend
        return {"mean": graded[0], "step": graded[1], "unit": self.unit} if graded else None

    def summary(self) -> dict[str, Any]:
        labels = {"attribute": self.name, "low_label": self.low, "high_label": self.high}
        return labels | {"values": self.values} | (self.fitted.summary() if self.fitted else {})


@lru_cache(maxsize=8)
def _columns(walker_set: WalkerSet) -> dict[str, list[MaybeValue]]:
    """Each attribute's value for every walker. A set's own column wins over a derived one of its name."""
    walkers = walker_set.walkers
    own = values_by_attribute(walkers)
    derived: dict[str, list[MaybeValue]] = {
        "size": body_size(walker_set.coefficients).tolist(),
        "speed": [walker.speed_m_s for walker in walkers],
        "source": [walker.source or None for walker in walkers],
    }
    if "height_m" in own and "mass_kg" in own:
        derived["bmi"] = list(map(_body_mass_index, own["height_m"], own["mass_kg"]))
    known = derived | own
    return {name: known[name] for name in (*WORDS, *own, *derived) if name in known}


def _body_mass_index(height: MaybeValue, mass: MaybeValue) -> float | None:
    if isinstance(height, int | float) and isinstance(mass, int | float) and height > 0:
        return mass / height**2
    return None


def axis_names(walker_set: WalkerSet) -> Iterator[str]:
    """Of each axis that the attributes allow. `NAME=LEVEL` sets one category against the rest."""
    for name, values in _columns(walker_set).items():
        for level in _levels(values) or [None]:
            if not _obstacle(_against(values, level)):
                yield name if level is None else f"{name}={level}"


@lru_cache(maxsize=8)
def measured(walker_set: WalkerSet) -> list[Slider]:
    """The attributes' axes that the evidence supports."""
    found = []
    for name in islice(axis_names(walker_set), MAX_TESTED):
        with suppress(ConflictError):
            found.append(named_axis(walker_set, name))
    return [slider for slider in found if slider.has_evidence][:MAX_OFFERED]


def eigenwalkers(walker_set: WalkerSet) -> list[Slider]:
    found = []
    with suppress(ConflictError):
        for name in EIGENWALKERS:
            found.append(named_axis(walker_set, name))
    return found


def named_axis(
    walker_set: WalkerSet,
    name: str,
    condition: Condition = "full",
    method: Method = DEFAULT_METHOD,
    components: int = PAPER_COMPONENTS,
) -> Slider:
    """The axis of an attribute, `size`, `speed`, one of the twelve measures, or `eigenwalker1` to 10."""
    return _named_axis(walker_set, name, condition, method, components)


@lru_cache(maxsize=256)
def _named_axis(
    walker_set: WalkerSet, name: str, condition: Condition, method: Method, components: int
) -> Slider:
    if name in EIGENWALKERS:
        space, index = rated_space(walker_set, condition), EIGENWALKERS.index(name)
        if index >= len(space.variances):
            raise ConflictError(f"This set has only {len(space.variances)} Eigenwalkers.", field="axis")
        title = _("Eigenwalker {n}", n=index + 1)
        return Slider(space, space.eigenwalkers[index], name=name, kind="eigenwalker", label=title)

    name, level, values, gauge = _find(walker_set, name)
    if obstacle := _obstacle(values):
        raise ConflictError(f"{name!r} gives no axis: {obstacle}.", field="attribute")
    fitted = attribute_axis(rated_space(walker_set, condition), values, method, components)
    label, low, high, unit = WORDS.get(name) or _plain_words(name, is_measure=gauge is not None)
    if level is not None:
        name, label, low, high = f"{name}={level}", f"{label}: {level}", _("not {level}", level=level), level
    elif fitted.trend is None:
        low, high = (LEVEL_WORDS.get(each, each) for each in fitted.level_labels)
    elif not low:
        ends = (fitted.trend[0] + alpha * fitted.trend[1] for alpha in fitted.axis.alpha_range)
        low, high = (_amount(float(f"{end:.3g}"), unit) for end in ends)
    return Slider.of(
        fitted.axis, name=name, kind="attribute", label=label, low=low, high=high, unit=unit,
        fitted=fitted, measured=gauge, has_evidence=fitted.axis.has_evidence,
    )  # fmt: skip


def is_of_the_set(walker_set: WalkerSet, name: str) -> bool:
    """Whether the set has an axis of exactly this name, which then wins over a trait's."""
    try:
        return named_axis(walker_set, name).name == name
    except EigenwalkerError:
        return False


def _amount(value: float, unit: str) -> str:
    number = Rounded(value, 9)
    return (
        _("{number} {unit}", number=number, unit=unit) if unit else Message(("{number}",), {"number": number})
    )


def _plain_words(name: str, *, is_measure: bool) -> tuple[str, str, str, str]:
    if is_measure:
        return WORDINGS[name].title, "", "", WORDINGS[name].unit
    unit = _UNIT.search(name)
    return _UNIT.sub("", name) or name, "", "", unit[1] if unit else ""


def _find(
    walker_set: WalkerSet, wanted: str
) -> tuple[str, str | None, list[MaybeValue], Callable[[Floats], Floats] | None]:
    """The name and the level as the set spells them, one value a walker, and what measures it on any."""
    columns: dict[str, list[MaybeValue]] = {"speed_m_s": [walker.speed_m_s for walker in walker_set.walkers]}
    columns |= _columns(walker_set)
    name, level = (wanted, None) if wanted in columns or "=" not in wanted else wanted.split("=", 1)
    spellings = {column_key(form): each for each in columns for form in (_UNIT.sub("", each), each)}
    name = name if name in columns else spellings.get(column_key(name), name)
    if name not in columns:
        if wanted not in WORDINGS:
            allowed = ", ".join([*axis_names(walker_set), *WORDINGS, "eigenwalker1 to 10"])
            raise NotFoundError(f"There is no axis {wanted!r}; this set has {allowed}.", field="axis")
        gauge = partial(_one_measure, wanted)
        return wanted, None, gauge(walker_set.coefficients).tolist(), gauge
    values = columns[name]
    if level is None and not _levels(values):
        is_size = name == "size" and not any(name in walker.attributes for walker in walker_set.walkers)
        return name, None, values, body_size if is_size else None
    texts = list(dict.fromkeys(value for value in values if isinstance(value, str)))
    for text in sorted(texts, key=lambda text: text != level):
        if level is not None and column_key(text) == column_key(level):
            return name, text, _against(values, text), None
    raise InvalidInputError(
        f"Choose the level of {name!r} to set against the others, such as {', '.join(map(repr, texts[:8]))}."
        if texts
        else f"{name!r} holds numbers, so it has no levels.",
        field="level",
    )


def _one_measure(name: str, walkers: Floats) -> Floats:
    return measure(walkers)[name]


def _counts(values: list[MaybeValue]) -> Counter[MaybeValue]:
    return Counter(value for value in values if value not in (None, ""))


def _levels(values: list[MaybeValue]) -> list[str | None]:
    """The commonest of three or more categories."""
    counts = _counts(values)
    common = [value for value, _n in counts.most_common(MAX_LEVELS) if isinstance(value, str)]
    return [*sorted(common)] if len(counts) > 2 else []


def _against(values: list[MaybeValue], level: str | None) -> list[MaybeValue]:
    return values if level is None else [None if value is None else float(value == level) for value in values]


def _obstacle(values: list[MaybeValue]) -> str | None:
    counts = _counts(values)
    if counts.total() < MIN_KNOWN:
        return f"it is known for {counts.total()} of the walkers, and {MIN_KNOWN} are needed"
    if len(counts) < 2:
        return "all walkers have the same value"
    if len(counts) == 2 and min(counts.values()) < MIN_IN_GROUP:
        return f"each of the two groups needs at least {MIN_IN_GROUP} walkers"
    return None
