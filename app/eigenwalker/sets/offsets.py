"""Decides whether the offset between sources may be removed, and removes it.

Labs place markers differently, and that difference would lead the walker space. But the same step erases any
real difference between the sources' people, so it is taken only where nothing known tells those apart.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from eigenwalker.arrays import Bools, Floats
from eigenwalker.gait.fit import in_phase, on_floor, rounded
from eigenwalker.gait.sources import MIN_WALKERS_PER_SOURCE, remove_source_offsets
from eigenwalker.gait.walker import body_size
from eigenwalker.gait.walker_set import Walker, values_by_attribute
from eigenwalker.sets.attributes import Value

# Two groups differ if their means are this many standard deviations and standard errors apart.
LARGE_DIFFERENCE = 0.8
STANDARD_ERRORS_APART = 2.4
SMALLEST_GROUP = 3

ValuesByName = Mapping[str, Sequence[Value | None]]


def between_sources(walkers: Sequence[Walker]) -> tuple[list[Walker], list[str]]:
    """The walkers with their sources brought to one mean, and notes on what was done."""
    sources = np.array([walker.source for walker in walkers])
    names, counts = np.unique(sources, return_counts=True)
    large = names[counts >= MIN_WALKERS_PER_SOURCE].tolist()
    if len(large) < 2:
        return [*walkers], [
            f"No offset was removed: that needs two sources of at least {MIN_WALKERS_PER_SOURCE} walkers, "
            "named in a column 'source'."
        ]
    columns = values_by_attribute(walkers)
    for name in large:
        if differences := _differences(columns, sources == name, np.isin(sources, large) & (sources != name)):
            return [*walkers], [
                f"No offset was removed, because the people of {name!r} differ from the others in "
                f"{differences}, and removing it would erase that difference."
            ]
    notes = [f"The offsets between {', '.join(map(repr, large))} were removed."]
    notes += [
        f"{name!r} keeps its offset: it has too few walkers." for name in names.tolist() if name not in large
    ]
    return [*remove_source_offsets(walkers)], notes


def onto(base: Sequence[Walker], new: Sequence[Walker], what: str) -> tuple[list[Walker], str]:
    """The `new` walkers, all moved by one step to the mean of `base`, and a note that calls them `what`."""
    if len(new) < MIN_WALKERS_PER_SOURCE:
        return [*new], (
            f"{what} keep their offset from the built-in set: fewer than {MIN_WALKERS_PER_SOURCE} walkers "
            "are too few to estimate it."
        )
    both = [*base, *new]
    stack = np.stack([walker.coefficients for walker in both])
    is_new = np.arange(len(both)) >= len(base)
    # Children and patients show in these two even where no attribute says who they are.
    measured = {"body size": body_size(stack).tolist(), "speed": [walker.speed_m_s for walker in both]}
    if differences := _differences({**values_by_attribute(both), **measured}, is_new, ~is_new):
        return [*new], (
            f"{what} keep their offset from the built-in set, because they differ from it in {differences}, "
            "and removing the offset would erase that difference."
        )
    step = stack[~is_new].mean(axis=0) - stack[is_new].mean(axis=0)
    step[-1] = 0
    moved = [
        replace(each, coefficients=rounded(on_floor(in_phase(each.coefficients + step)))) for each in new
    ]
    return moved, (
        f"{what} were moved together onto the built-in set's mean. Differences among them are intact, but "
        "do not compare them with the built-in walkers."
    )


def _differences(columns: ValuesByName, one: Bools, other: Bools) -> str:
    return " and ".join(
        name
        for name, values in columns.items()
        if any(_differs(numbers[one], numbers[other]) for numbers in _as_numbers(values))
    )


def _as_numbers(values: Sequence[Value | None]) -> Iterator[Floats]:
    """The values themselves, or for text one column of 0 and 1 a level. Unknown is NaN."""
    if not any(isinstance(value, str) for value in values):
        yield np.array(values, dtype=float)
        return
    texts = np.array(values, dtype=object)
    unknown = np.array([value is None for value in values])
    for level, count in Counter(values).items():
        if level is not None and count >= SMALLEST_GROUP:
            yield np.where(unknown, np.nan, texts == level)


def _differs(one: Floats, other: Floats) -> bool:
    one, other = one[~np.isnan(one)], other[~np.isnan(other)]
    if not (len(one) and len(other)):
        return False
    threshold = max(LARGE_DIFFERENCE, STANDARD_ERRORS_APART * np.sqrt(1 / len(one) + 1 / len(other)))
    return bool(abs(one.mean() - other.mean()) > threshold * np.concatenate([one, other]).std() + 1e-9)
