"""The figures of a form study. Each has a panel, or rows, for every group given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from eigenwalker.form.images import UNCORRECTED_Z
from eigenwalker.form.plan import RATIOS, Experiment
from eigenwalker.form.results import FigureGroup
from eigenwalker.form.staircase import STAIRCASE_TRIALS
from eigenwalker.render.figures import AMBER, BLUE, GREY, Drawing
from eigenwalker.tasks.form.images import MAX_Z, Threshold, animation, colours, level, paint
from eigenwalker.tasks.form.study import FormStudy
from eigenwalker.tasks.form.tables import lab_tables
from eigenwalker.tasks.task import Downloads

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PANEL_INCHES = (4.0, 3.1)
POSTURES_SHOWN = 5
CONTEXT_LABELS = {
    "surround": ("Random noise", "Noise with position", "Noise against position"),
    "crowd": ("No crowd", "Crowd with position", "Crowd against position"),
}


def _panels(figure: Figure, groups: Sequence[FigureGroup]) -> list[tuple[Axes, FigureGroup]]:
    figure.set_size_inches(PANEL_INCHES[0] * len(groups), PANEL_INCHES[1])
    return list(zip(figure.subplots(1, len(groups), sharey=True, squeeze=False)[0], groups, strict=True))


def draw_staircases(groups: Sequence[FigureGroup], figure: Figure) -> None:
    for axes, group in _panels(figure, groups):
        runs = [run for run in group.runs if run.answers]
        for run in runs:
            trials = np.arange(len(run.levels)) + 1
            axes.plot(trials, run.levels, color=BLUE, linewidth=1, alpha=max(len(runs) ** -0.5, 0.12))
        if points := group.points_of_equality:
            axes.plot([STAIRCASE_TRIALS + 2] * len(points), points, "<", color=AMBER, alpha=0.6, markersize=4)
            median = float(np.median(points))
            axes.axhline(median, color=AMBER, linestyle="--", label=f"Median point of equality {median:.2f}")
            axes.legend(loc="upper left")
        axes.set(xlim=(0, STAIRCASE_TRIALS + 3), xlabel="Trial", ylabel="Spatial frequency (cycles a degree)")
        axes.set_title(f"{group.figure.name.capitalize()}, n = {len(runs)}")
    highest = max((max(run.levels, default=0) for group in groups for run in group.runs), default=0)
    figure.axes[0].set_ylim(0, 1.2 * max(highest, 0.5))


def draw_conditions(experiment: Experiment, groups: Sequence[FigureGroup], figure: Figure) -> None:
    """The paper's figures 4 and 5: people as symbols with standard errors, and the model as dashed lines."""
    places = np.arange(len(RATIOS))
    for axes, group in _panels(figure, groups):
        title = f"{group.figure.name.capitalize()}, n = {group.n_analysed}"
        axes.axhline(0.5, color=GREY, linewidth=0.4)
        if found := group.conditions:
            title += f": prior {found.fit.prior:.4f}, RMSE {found.fit.rmse:.3f}"
            styles = zip(CONTEXT_LABELS[experiment], (GREY, AMBER, BLUE), "o^v", strict=True)
            for column, (label, colour, marker) in enumerate(styles):
                x, errors = places + (0, -0.04, 0.04)[column], found.standard_error[:, column]
                axes.errorbar(x, found.mean[:, column], errors, fmt=marker, color=colour, label=label)
                axes.plot(x, found.fit.predicted[:, column], "--", color=colour, linewidth=1)
            axes.plot([], [], "--", color="black", linewidth=1, label="Model")
            axes.legend(fontsize=7.5)
        axes.set_xticks(places, [f"× {ratio:g}" for ratio in RATIOS])
        axes.set(xlim=(-0.3, 2.3), ylim=(-0.03, 1.03), ylabel="Share that followed position")
        axes.set_xlabel("Spatial frequency, relative to the point of equality")
        axes.set_title(title, size=9.5)


def draw_images(threshold: Threshold, groups: Sequence[FigureGroup], figure: Figure) -> None:
    """The paper's figure 3: a few postures of people's image, with the model's below."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap, Normalize

    rows = [(g.figure, *item) for g in groups if g.images for item in g.images.by_source.items()]
    figure.set_size_inches(8.5, 0.4 + 1.5 * len(rows))
    grid = figure.subplots(len(rows), POSTURES_SHOWN, squeeze=False)
    for row, (shape, source, image) in zip(grid, rows, strict=True):
        pictures = paint(shape, image, threshold)
        for axes, posture in zip(row, range(1, len(pictures), len(pictures) // POSTURES_SHOWN), strict=True):
            axes.imshow(pictures[posture])
            axes.set(xticks=[], yticks=[], frame_on=False)
            axes.set_xlabel(f"Frame {posture}", size=7, color=GREY)
        row[0].set_ylabel(f"{source.capitalize()}\n|z| > {level(image, threshold):.2f}")
    ramp = ListedColormap(colours(np.linspace(-MAX_Z, MAX_Z, 256), UNCORRECTED_Z) / 255)
    scale = ScalarMappable(Normalize(-MAX_Z, MAX_Z), ramp)
    figure.colorbar(scale, ax=grid, label="orientation ← z → position", aspect=30, shrink=0.8)


def lab_downloads(study: FormStudy, threshold: Threshold) -> Downloads:
    def of_all(draw: Callable[[Sequence[FigureGroup], Figure], None]) -> Drawing:
        return lambda figure: draw(study.results.groups, figure)

    tables, figures = lab_tables(study), {"staircases": of_all(draw_staircases)}
    if (experiment := study.plan.experiment) != "images":
        return Downloads(tables, figures | {"conditions": of_all(partial(draw_conditions, experiment))})
    film = {"images": lambda: animation(study.results, threshold, simulated=study.cohort.simulated)}
    return Downloads(tables, figures | {"images": of_all(partial(draw_images, threshold))}, film)
