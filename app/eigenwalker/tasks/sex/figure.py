"""A study's version of figures 12.1 and 12.2 in Troje (2008)."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from eigenwalker.tasks.sex.errors import ClassifierErrors, PeopleErrors
from eigenwalker.text import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

METHOD_NAMES = {"paper": "first 4 Eigenwalkers", "bayes": "ridge on all"}

# By series and then by group: a percentage and its standard error.
Bars = dict[str, dict[str, tuple[float | None, float | None]]]


def _draw_bars(axes: Axes, title: str, bars: Bars) -> None:
    groups = list(dict.fromkeys(group for series in bars.values() for group in series))
    width = 0.8 / max(len(bars), 1)
    for place, (name, series) in enumerate(bars.items()):
        percents, errors = np.array(list(series.values()), float).T
        at = np.array([groups.index(group) for group in series]) + (place + 0.5) * width - 0.4
        axes.bar(at, percents, width, yerr=errors, label=name)
    axes.axhline(50, color="grey", linestyle=":", linewidth=1, label="guessing")
    axes.set_xticks(range(len(groups)), groups)
    axes.set(title=title, ylabel="Errors (%)")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=2)


def draw_errors(people: list[PeopleErrors], classifier: list[ClassifierErrors], figure: Figure) -> None:
    by_people: Bars = defaultdict(dict)
    for bar in people:
        size = max(each.n_people for each in people if each.condition == bar.condition)
        name = f"{bar.condition.replace('_', ' ')} ({counted(size, 'person', 'people')})"
        by_people[name][f"{bar.view}°"] = bar.percent, bar.standard_error
    by_classifier: Bars = defaultdict(dict)
    for each in classifier:
        by_classifier[METHOD_NAMES[each.method]][each.condition.replace("_", "\n")] = each.percent, None
    figure.set_size_inches(10, 4.4)
    left, right = figure.subplots(1, 2, sharey=True)
    _draw_bars(left, "People, by view (mean and standard error)", by_people)
    _draw_bars(right, "Linear classifier, leaving one walker out", by_classifier)
