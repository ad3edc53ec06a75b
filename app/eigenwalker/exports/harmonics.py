"""Amplitude and phase of each joint and harmonic along an axis, as a table and a figure."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait.harmonics import DIRECTIONS, harmonics
from eigenwalker.gait.walker import JOINTS
from eigenwalker.render.figures import AMBER, BLUE, GREY, shorten
from eigenwalker.tabular.table import Column, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Every axis reaches ±2.
PLACES = {"minus_2": -2, "minus_1": -1, "average": 0, "plus_1": 1, "plus_2": 2}
COLUMNS = (
    Column("joint", "text", "The joint."),
    Column("direction", "text", "forward, sideways or vertical."),
    Column("harmonic", "integer", "1 repeats once a gait cycle, and 2 once a step."),
    Column("change_mm", "number", "The amplitude's change in a step: half of that from α = −1 to +1."),
    *(Column(f"amplitude_{name}", "number", f"Millimetres, at α = {at}.") for name, at in PLACES.items()),
    *(
        Column(f"phase_{name}", "number", f"Degrees ahead of the sine, at α = {at}.")
        for name, at in PLACES.items()
    ),
)


def harmonics_table(mean: Floats, step: Floats, *, simulated: bool = False) -> Table:
    amplitudes, phases = harmonics(mean + np.outer(list(PLACES.values()), step))
    numbers = np.concatenate([[(amplitudes[3] - amplitudes[1]) / 2], amplitudes, phases]).round(3)
    rows = [
        (JOINTS[joint], DIRECTIONS[direction], harmonic + 1, *numbers[:, harmonic, joint, direction].tolist())
        for joint, direction, harmonic in np.ndindex(len(JOINTS), len(DIRECTIONS), 2)
    ]
    description = "Equation 3 of Troje (2008) along an axis: one row a joint, direction and harmonic."
    return Table("harmonics", description, COLUMNS, lambda: rows, simulated=simulated)


def draw_harmonics(mean: Floats, step: Floats, labels: tuple[str, str, str], figure: Figure) -> None:
    """`labels` are the axis's title, and its low and its high end."""
    title, low, high = map(shorten, labels)
    marks = [
        (-2, BLUE, "<", f"{low} (α = −2)"),
        (0, GREY, "|", "average"),
        (2, AMBER, ">", f"{high} (α = +2)"),
    ]
    figure.set_size_inches(11, 9.5)
    panels = figure.subplots(len(DIRECTIONS), 4, sharey=True)
    rows = np.arange(len(JOINTS))
    for alpha, colour, marker, label in marks:
        both = harmonics(mean + alpha * step)
        for direction, harmonic, kind in np.ndindex(len(DIRECTIONS), 2, 2):
            values = both[kind][harmonic, :, direction]
            panel = panels[direction, 2 * harmonic + kind]
            panel.plot(values, rows, marker, color=colour, markersize=5, label=label, clip_on=False)
    for direction, harmonic, kind in np.ndindex(len(DIRECTIONS), 2, 2):
        panel = panels[direction, 2 * harmonic + kind]
        panel.set_title(f"{DIRECTIONS[direction].capitalize()}, harmonic {harmonic + 1}", size=9)
        panel.set_xlabel("Phase (°)" if kind else "Amplitude (mm)")
        panel.grid(axis="y", alpha=0.25)
        if kind:
            panel.set(xlim=(-180, 180), xticks=range(-180, 181, 90))
        else:
            panel.set_xlim(left=0)
    panels[0, 0].set_yticks(rows, [joint.replace("_", " ") for joint in JOINTS])
    panels[0, 0].invert_yaxis()
    figure.legend(
        *panels[0, 0].get_legend_handles_labels(),
        loc="outside upper left",
        ncols=3,
        title=title,
        alignment="left",
    )
